"""The puzzles that a new level or date must differ from. Unlike the bank's, they can also leave."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np

from puzzlefarm.engine.dedupe import admit
from puzzlefarm.engine.outcomes import ACCEPTED
from puzzlefarm.engine.recheck import VETOED
from puzzlefarm.game import AnyGame, Lookalikes
from puzzlefarm.models import Model


class Keyed(Protocol):
    @property
    def duplicate_key(self) -> str: ...

    @property
    def traits(self) -> str | None: ...


class Keys(NamedTuple):
    duplicate_key: str
    traits: str | None


class _Traits:
    """Collections are small, so each puzzle is compared with all."""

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
    def __init__(self, game: AnyGame, rules: Model, members: Iterable[Keyed], vetoed: Iterable[str]) -> None:
        lookalikes = game.lookalikes()
        self._index = None if lookalikes is None else _Traits(lookalikes, rules)
        self._keys: set[str] = set()
        self._vetoed = set(vetoed)
        for member in members:
            self.add(member)

    def add(self, puzzle: Keyed) -> None:
        """Whether it is like another or not."""
        self._keys.add(puzzle.duplicate_key)
        if self._index and puzzle.traits:
            self._index.add(bytes.fromhex(puzzle.traits))

    def admit(self, puzzle: Keyed) -> str:
        """Its outcome. An accepted one has joined."""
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
