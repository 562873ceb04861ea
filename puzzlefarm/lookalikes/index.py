"""Finds whether a puzzle is a lookalike of any in a set, without comparing it with them all."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.game import Lookalikes
from puzzlefarm.lookalikes.key_chains import NONE, Ints, Keys, Rows, enter, enter_and_gather
from puzzlefarm.models import Model

_FIRST_SIZE = 1 << 10

ItemT = TypeVar("ItemT", bound=np.generic)


class LookalikeIndex:
    """A growing set of puzzles' traits, indexed by the game's lookalike keys.

    A new puzzle is compared only with those that share a key with it. `key_chains` describes the arrays.
    """

    def __init__(self, lookalikes: Lookalikes[Any, Any, Any], rules: Model) -> None:
        self._lookalikes = lookalikes
        self._rules = rules
        self._heads = np.full(_FIRST_SIZE, NONE, np.int32)
        self._links = np.empty((_FIRST_SIZE, 3), np.int32)
        # These are allocated for the first puzzle, because only then is the width of the traits known.
        self._traits = self._found = np.empty((0, 0), np.uint8)
        self._rows = self._entries = self._chained = 0

    def add(self, traits: bytes) -> None:
        """Add a puzzle without comparing it with the others."""
        keys = self._lookalikes.keys(traits, self._rules)
        enter(*self._next_row(keys, traits))
        self._keep(keys)

    def add_unless_alike(self, traits: bytes) -> bool:
        """Add a puzzle unless it is a lookalike of one in the index. Return whether it was added."""
        keys = self._lookalikes.keys(traits, self._rules)
        if self._has_alike(traits, keys):
            return False
        self._keep(keys)
        return True

    def has_alike(self, traits: bytes) -> bool:
        """Return whether a puzzle is a lookalike of one in the index."""
        return self._has_alike(traits, self._lookalikes.keys(traits, self._rules))

    def _has_alike(self, traits: bytes, keys: Keys) -> bool:
        while (count := enter_and_gather(*self._next_row(keys, traits), self._found)) > len(self._found):
            self._found = _with_room(self._found, count)
        return count > 0 and self._lookalikes.any_alike(traits, self._found[:count], self._rules)

    def _next_row(self, keys: Keys, traits: bytes) -> tuple[Ints, Ints, int, int, Keys, Rows, int, bytes]:
        """Grow the arrays to fit one more puzzle, and return the arguments for `enter`."""
        entries, rows = self._entries, self._rows
        if not rows:
            self._traits, self._found = (np.empty((_FIRST_SIZE, len(traits)), np.uint8) for _ in range(2))
        if len(traits) != self._traits.shape[1]:
            raise ValueError(
                f"One puzzle's traits take {len(traits)} bytes, and another's {self._traits.shape[1]}."
            )
        if rows == len(self._traits) or entries + len(keys) > len(self._links):
            self._traits = _with_room(self._traits, rows + 1)
            self._links = _with_room(self._links, entries + len(keys))
        if entries > 2 * len(self._heads):
            self._heads, self._chained = np.full(1 << entries.bit_length() - 1, NONE, np.int32), 0
        chained, self._chained = self._chained, entries
        return self._heads, self._links, chained, entries, keys, self._traits, rows, traits

    def _keep(self, keys: Keys) -> None:
        """Count the row that was just written as in use. Otherwise the next puzzle overwrites it."""
        self._rows += 1
        self._entries += len(keys)


def _with_room(array: NDArray[ItemT], rows: int) -> NDArray[ItemT]:
    if rows <= len(array):
        return array
    larger = np.empty((rows + rows // 2, array.shape[1]), array.dtype)
    larger[: len(array)] = array
    return larger
