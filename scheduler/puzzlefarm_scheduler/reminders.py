"""Spaces out messages that are repeated until the bank shows that they were acted on."""

import time
from collections.abc import Hashable


class Reminders:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._due_at: dict[Hashable, float] = {}
        self._raised: set[Hashable] = set()

    def is_due(self, matter: Hashable, at_once: bool = False) -> bool:
        now = time.monotonic()
        self._raised.add(matter)
        if now < self._due_at.setdefault(matter, now if at_once else now + self.seconds):
            return False
        self._due_at[matter] = now + self.seconds
        return True

    def forget_the_rest(self) -> None:
        """Drop the matters that were not raised since the last call."""
        self._due_at = {matter: self._due_at[matter] for matter in self._raised}
        self._raised = set()
