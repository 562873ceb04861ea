"""Cells of a rectangular board."""

from collections.abc import Iterable

from puzzlefarm.errors import quoted

Cell = tuple[int, int]
"""(row, column), from 0 at the top left."""


def all_cells(height: int, width: int) -> list[Cell]:
    """In reading order."""
    return [(row, column) for row in range(height) for column in range(width)]


def steps_between(a: Cell, b: Cell) -> int:
    """The distance along rows and columns."""
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def beside(cell: Cell) -> tuple[Cell, ...]:
    """The four cells that share an edge with it, on the board or not."""
    row, column = cell
    return (row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)


def check_cells(cells: Iterable[Cell], height: int, width: int) -> None:
    """Raises `ValueError`, for a model to report, at the first cell that is off the board."""
    for row, column in cells:
        if not (0 <= row < height and 0 <= column < width):
            board = f"{height} rows and {width} columns"
            raise ValueError(f"the cell {quoted([row, column])} is off the board of {board}")
