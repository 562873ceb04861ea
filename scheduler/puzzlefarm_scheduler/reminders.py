"""Limits how often a message is repeated while the bank shows that nobody has acted on it."""

import time
from collections.abc import Hashable


class Reminders:
    """Remembers when each message was last sent, by a key that says what it asks for."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._due_at: dict[Hashable, float] = {}
        self._asked: set[Hashable] = set()

    def is_new(self, key: Hashable) -> bool:
        return key not in self._due_at

    def is_due(self, key: Hashable) -> bool:
        """Return True for a new key, and after that at most once every `seconds`."""
        now = time.monotonic()
        self._asked.add(key)
        if now < self._due_at.get(key, now):
            return False
        self._due_at[key] = now + self.seconds
        return True

    def forget_unused(self) -> None:
        """Forget the keys that `is_due` has not been asked about since the last call."""
        self._due_at = {key: self._due_at[key] for key in self._asked}
        self._asked = set()
