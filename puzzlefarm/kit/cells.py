"""Cells of a rectangular board. A cell is (row, column), counted from 0 at the top left.

Example:
    >>> all_cells(2, 2)
    [(0, 0), (0, 1), (1, 0), (1, 1)]
    >>> steps_between((0, 0), (2, 3))
    5
    >>> beside((0, 0))
    ((-1, 0), (0, -1), (0, 1), (1, 0))
"""

from collections.abc import Iterable

from puzzlefarm.errors import quoted
from puzzlefarm.geometry import Cell as Cell


def all_cells(height: int, width: int) -> list[Cell]:
    """Return every cell of a board of `height` rows and `width` columns, in reading order."""
    return [(row, column) for row in range(height) for column in range(width)]


def steps_between(a: Cell, b: Cell) -> int:
    """Return the Manhattan distance between the cells `a` and `b`."""
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def beside(cell: Cell) -> tuple[Cell, ...]:
    """Return the cells above, left of, right of and below `cell`, even those that are off the board."""
    row, column = cell
    return (row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)


def check_cells(cells: Iterable[Cell], height: int, width: int) -> None:
    """Check that all `cells` are on a board of `height` rows and `width` columns.

    Raises:
        ValueError: A cell is off the board. The message is worded for a model's validator.
    """
    for row, column in cells:
        if not (0 <= row < height and 0 <= column < width):
            board = f"{height} rows and {width} columns"
            raise ValueError(f"the cell {quoted([row, column])} is off the board of {board}")
