"""The set of puzzles that a new level or date must differ from.

Unlike the bank's live set, it supports removal, which the search for a ladder needs.
"""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np

from puzzlefarm.engine.dedupe import admit
from puzzlefarm.engine.outcomes import ACCEPTED
from puzzlefarm.engine.recheck import VETOED
from puzzlefarm.game import AnyGame, Lookalikes
from puzzlefarm.models import Model


class Keyed(Protocol):
    """Anything with the keys by which duplicates and lookalikes are found."""

    @property
    def duplicate_key(self) -> str: ...

    @property
    def traits(self) -> str | None: ...


class Keys(NamedTuple):
    duplicate_key: str
    traits: str | None


class _LinearIndex:
    """Finds lookalikes by comparing with every puzzle, which is fast enough for collections."""

    def __init__(self, lookalikes: Lookalikes[Model, Model, Model], rules: Model) -> None:
        self._lookalikes, self._rules = lookalikes, rules
        self._packed = bytearray()

    def add(self, traits: bytes) -> None:
        self._packed += traits

    def add_unless_alike(self, traits: bytes) -> bool:
        if self._packed and self._any_alike(traits):
            return False
        self.add(traits)
        return True

    def _any_alike(self, traits: bytes) -> bool:
        others = np.frombuffer(self._packed, np.uint8).reshape(-1, len(traits))
        return self._lookalikes.any_alike(traits, others, self._rules)

    def remove(self, traits: bytes) -> None:
        starts = range(len(self._packed) - len(traits), -1, -len(traits))
        start = next(start for start in starts if self._packed.startswith(traits, start))
        del self._packed[start : start + len(traits)]


class UniqueSet:
    """Refuses vetoed puzzles, and duplicates and lookalikes of its members."""

    def __init__(self, game: AnyGame, rules: Model, members: Iterable[Keyed], vetoed: Iterable[str]) -> None:
        lookalikes = game.lookalikes()
        self._index = None if lookalikes is None else _LinearIndex(lookalikes, rules)
        self._keys: set[str] = set()
        self._vetoed = set(vetoed)
        for member in members:
            self.add(member)

    def add(self, puzzle: Keyed) -> None:
        """Add a puzzle without checking it."""
        self._keys.add(puzzle.duplicate_key)
        if self._index and puzzle.traits:
            self._index.add(bytes.fromhex(puzzle.traits))

    def refuse(self, duplicate_keys: Iterable[str]) -> None:
        """Treat these puzzles as vetoed too."""
        self._vetoed.update(duplicate_keys)

    def admit(self, puzzle: Keyed) -> str:
        """Add the puzzle if it is acceptable, and return its outcome."""
        if puzzle.duplicate_key in self._vetoed:
            return VETOED
        return admit(puzzle.duplicate_key, puzzle.traits, self._keys, self._index)

    def remove(self, puzzle: Keyed) -> None:
        self._keys.remove(puzzle.duplicate_key)
        if self._index and puzzle.traits:
            self._index.remove(bytes.fromhex(puzzle.traits))

    def would_admit(self, puzzle: Keyed) -> bool:
        if is_new := self.admit(puzzle) == ACCEPTED:
            self.remove(puzzle)
        return is_new
