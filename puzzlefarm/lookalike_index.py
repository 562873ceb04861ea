"""Finds whether a puzzle is too like any that were added, without comparing it with them all."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.game import Lookalikes
from puzzlefarm.kit.key_chains import NONE, add_row, chain_again, gather
from puzzlefarm.models import Model

_FIRST_SIZE = 1 << 10

ItemT = TypeVar("ItemT", bound=np.generic)


class LookalikeIndex:
    def __init__(self, lookalikes: Lookalikes[Any, Any, Any], rules: Model) -> None:
        self._lookalikes = lookalikes
        self._rules = rules
        self._links = np.empty((_FIRST_SIZE, 3), np.int32)
        self._entries = 0
        self._make_heads(_FIRST_SIZE)
        # Shaped by the first puzzle, whose traits are as wide as all others.
        self._traits = self._found = np.empty((0, 0), np.uint8)
        self._rows = 0

    def add(self, traits: bytes) -> None:
        self._add(traits, self._lookalikes.keys(traits, self._rules))

    def add_unless_alike(self, traits: bytes) -> bool:
        keys = self._lookalikes.keys(traits, self._rules)
        if self._any_alike(traits, keys):
            return False
        self._add(traits, keys)
        return True

    def _any_alike(self, traits: bytes, keys: NDArray[np.int64]) -> bool:
        count = gather(self._heads, self._links, keys, self._traits, self._found)
        if count > len(self._found):
            self._found = _with_room(self._found, count)
            gather(self._heads, self._links, keys, self._traits, self._found)
        return count > 0 and self._lookalikes.any_alike(traits, self._found[:count], self._rules)

    def _add(self, traits: bytes, keys: NDArray[np.int64]) -> None:
        if not self._rows:
            self._traits, self._found = (np.empty((_FIRST_SIZE, len(traits)), np.uint8) for _ in range(2))
        self._traits = _with_room(self._traits, self._rows + 1)
        self._traits[self._rows] = np.frombuffer(traits, np.uint8)
        self._links = _with_room(self._links, self._entries + len(keys))
        add_row(self._heads, self._links, self._entries, keys, self._rows)
        self._rows += 1
        self._entries += len(keys)
        if self._entries > 2 * len(self._heads):
            self._make_heads(1 << self._entries.bit_length() - 1)

    def _make_heads(self, size: int) -> None:
        self._heads = np.full(size, NONE, np.int32)
        chain_again(self._heads, self._links, self._entries)


def _with_room(array: NDArray[ItemT], rows: int) -> NDArray[ItemT]:
    if rows <= len(array):
        return array
    larger = np.empty((rows + rows // 2, array.shape[1]), array.dtype)
    larger[: len(array)] = array
    return larger
