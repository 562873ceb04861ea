"""Grids and bridges on their way into kernels and out."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.bridges.model import LONGEST_SIDE, SQUARES, Bridge, Puzzle, Solution
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.rows import Alphabet
from puzzlefarm.kit.slots import Slots

ROW = 32
"""A square's place is `ROW` × its row + its column."""
PLACES = ROW * LONGEST_SIDE

Codes = NDArray[np.int64]
"""One number for each pair of joined islands, from `code_of`. Codes sort as their bridges do."""

_ALPHABET = Alphabet(SQUARES)


class Grid(NamedTuple):
    height: int
    width: int
    numbers: Slots[int]
    """By place. Water is 0."""


def packed(puzzle: Puzzle) -> tuple[int, int, bytes]:
    grid = puzzle.grid
    return len(grid), len(grid[0]), _ALPHABET.numbers_of(grid)


@kernel
def unpack(squares: bytes, grid: Grid) -> None:
    for row in range(grid.height):
        for column in range(grid.width):
            grid.numbers[ROW * row + column] = squares[grid.width * row + column]


@kernel
def code_of(place: int, other_place: int, count: int) -> int:
    return (min(place, other_place) * PLACES + max(place, other_place)) * 3 + count


@cache
def bridge_of(code: int) -> Bridge:
    ends, count = divmod(code, 3)
    return divmod(ends // PLACES, ROW), divmod(ends % PLACES, ROW), count


def bridges_of(codes: Codes) -> tuple[Bridge, ...]:
    return tuple(map(bridge_of, sorted(codes.tolist())))


def solution_of(codes: Codes) -> Solution:
    """The bridges come in the model's own order, so they are not validated again."""
    return Solution.model_construct(bridges=bridges_of(codes))
