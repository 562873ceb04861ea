"""Grids and bridges on their way into kernels and out, and the order in which a grid is read."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.bridges.model import LONGEST_SIDE, SQUARES, Bridge, Puzzle, Solution
from puzzlefarm.kit.kernels import Slots, kernel

ROW = 32
"""A square's place is `ROW` × its row + its column."""
PLACES = ROW * LONGEST_SIDE

Codes = NDArray[np.int64]
"""One number for each pair of joined islands, from `code_of`. Codes sort as their bridges do."""

_AS_NUMBERS = bytes.maketrans(SQUARES.encode(), bytes(range(len(SQUARES))))


class Grid(NamedTuple):
    height: int
    width: int
    numbers: Slots[int]
    """By place. Water is 0."""


class Reading(NamedTuple):
    """A motion, as the walk over a grid that reads the moved grid row by row."""

    start: int
    next_row: int
    next_column: int


def packed(puzzle: Puzzle) -> tuple[int, int, bytes]:
    grid = puzzle.grid
    return len(grid), len(grid[0]), "".join(grid).encode().translate(_AS_NUMBERS)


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


@kernel
def least_twin(grid: Grid) -> Reading:
    """The reading that gives the least text, which is the same text for all twins."""
    least = Reading(0, ROW, 1)
    for motion in range(1, 8 if grid.height == grid.width else 4):
        start, down, across = 0, ROW, 1
        if motion & 1:
            start, across = grid.width - 1, -1
        if motion & 2:
            start, down = start + ROW * (grid.height - 1), -ROW
        reading = Reading(start, across, down) if motion & 4 else Reading(start, down, across)
        if _comes_before(grid, reading, least):
            least = reading
    return least


@kernel
def place_in(reading: Reading, row: int, column: int) -> int:
    return reading.start + row * reading.next_row + column * reading.next_column


@kernel
def _comes_before(grid: Grid, one: Reading, other: Reading) -> bool:
    for row in range(grid.height):
        for column in range(grid.width):
            gap = grid.numbers[place_in(one, row, column)] - grid.numbers[place_in(other, row, column)]
            if gap:
                return gap < 0
    return False
