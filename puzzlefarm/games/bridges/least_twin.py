"""Finds the least twin, the puzzle's canonical form, so that all twins are counted and graded alike."""

from typing import NamedTuple

from puzzlefarm.games.bridges.grids import ROW, Grid
from puzzlefarm.kit.kernels import kernel


class Traversal(NamedTuple):
    """An order of visiting a grid's places that reads a rotation or reflection of it row by row."""

    start: int
    next_row: int
    next_column: int


UPRIGHT = Traversal(0, ROW, 1)


@kernel
def least_twin(grid: Grid) -> Traversal:
    """Return the traversal that gives the lexicographically least text. All twins share that text."""
    least = UPRIGHT
    for motion in range(1, 8 if grid.height == grid.width else 4):
        start, down, across = 0, ROW, 1
        if motion & 1:
            start, across = grid.width - 1, -1
        if motion & 2:
            start, down = start + ROW * (grid.height - 1), -ROW
        traversal = Traversal(start, across, down) if motion & 4 else Traversal(start, down, across)
        if _comes_before(grid, traversal, least):
            least = traversal
    return least


@kernel
def place_in(traversal: Traversal, row: int, column: int) -> int:
    return traversal.start + row * traversal.next_row + column * traversal.next_column


@kernel
def _comes_before(grid: Grid, one: Traversal, other: Traversal) -> bool:
    for row in range(grid.height):
        for column in range(grid.width):
            gap = grid.numbers[place_in(one, row, column)] - grid.numbers[place_in(other, row, column)]
            if gap:
                return gap < 0
    return False
