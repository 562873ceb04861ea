"""Keeps collections in memory, so that a player's request never waits for the database."""

import logging
import threading
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from math import inf

from puzzlefarm.errors import BadInput, PuzzlefarmError
from puzzlefarm_publishing.names import LONGEST_NAME
from puzzlefarm_service.playable import Playable
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import folded_name, read_collection, read_revisions

log = logging.getLogger(__name__)

_REFRESH_SECONDS = 0.25
_SILENT_SECONDS = 5


class Mirror:
    """Copies of the open collections, and of the others that a caller with a token has read.

    One thread refreshes them, and replaces the whole mapping, so that readers need no lock.
    Raises `BadInput` if one of the names is unknown.
    """

    def __init__(self, bank: Bank, open_names: Iterable[str]) -> None:
        self._bank = bank
        opened = (Playable(read_collection(bank, name)) for name in open_names)
        self._copies: Mapping[str, Playable] = {folded_name(one.name): one for one in opened}
        self._open = self._followed = frozenset(self._copies)
        self._refreshed_at = time.monotonic()

    @property
    def is_current(self) -> bool:
        """Whether the database answered when it was last asked, and that was lately."""
        return time.monotonic() - self._refreshed_at < _SILENT_SECONDS

    def copies(self, private_too: bool = False) -> list[Playable]:
        return [one for key, one in self._copies.items() if private_too or key in self._open]

    def named(self, name: str, private_too: bool = False) -> Playable | None:
        # Folding can take quadratic time, so it is skipped for a name that is far too long.
        key = folded_name(name) if len(name) <= 10 * LONGEST_NAME else name
        return self._copies.get(key) if private_too or key in self._open else None

    def follow(self, name: str) -> None:
        """Keep a copy of this collection too, without opening it."""
        self._followed |= {folded_name(name)}

    def refresh(self) -> None:
        """Read again each collection whose revision has changed, and forget those that were dropped."""
        copies = {}
        for name, revision in read_revisions(self._bank).items():
            if (key := folded_name(name)) in self._followed:
                known = self._copies.get(key)
                # An outage may have ended with a restored backup, in which a revision means something else.
                is_same = known is not None and known.revision == revision and self._refreshed_at > -inf
                # It may have been dropped since its revision was read.
                with suppress(BadInput):
                    copies[key] = known if known and is_same else Playable(read_collection(self._bank, name))
        self._copies, self._refreshed_at = copies, time.monotonic()

    def keep_refreshing(self, stop: threading.Event) -> None:
        """Refresh until `stop` is set. No error ends this, or a veto would never be noticed again."""
        while not stop.wait(_REFRESH_SECONDS):
            was_failing = self._refreshed_at == -inf
            try:
                self.refresh()
            except Exception as error:
                self._refreshed_at = -inf
                if not was_failing:
                    is_fault = not isinstance(error, PuzzlefarmError)
                    log.warning("%s Serving what was read before.", error, exc_info=is_fault)
            else:
                if was_failing:
                    log.info("The database answers again.")
