"""The twin that stands for them all in kernels, so that every twin is counted and graded alike."""

from typing import NamedTuple

from puzzlefarm.games.bridges.grids import ROW, Grid
from puzzlefarm.kit.kernels import kernel


class Reading(NamedTuple):
    """A motion, as the walk over a grid that reads the moved grid row by row."""

    start: int
    next_row: int
    next_column: int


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
