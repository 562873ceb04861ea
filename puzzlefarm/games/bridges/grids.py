"""Packs grids and bridges into numbers for the kernels, and unpacks the results.

place of a square = 32 × row + column
code of a bridge  = (first place × PLACES + second place) × 3 + number of bridges
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.bridges.model import LONGEST_SIDE, SQUARES, Bridge, Puzzle, Solution
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.rows import Alphabet
from puzzlefarm.kit.slots import Slots

ROW = 32
PLACES = ROW * LONGEST_SIDE

Codes = NDArray[np.int64]
"""A code for each pair of joined islands. Codes sort in the same order as their bridges."""

_ALPHABET = Alphabet(SQUARES)


class Grid(NamedTuple):
    height: int
    width: int
    numbers: Slots[int]
    """The number at each place, or 0 for water."""


def packed(puzzle: Puzzle) -> tuple[int, int, bytes]:
    """Return the height, the width, and a byte for each square."""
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
    """Build a solution. The bridges are already in the model's order, so validation is skipped."""
    return Solution.model_construct(bridges=bridges_of(codes))
