"""Walls on the lines between cells."""

from collections.abc import Iterable

from puzzlefarm.errors import quoted
from puzzlefarm.kit.cells import Cell, steps_between

Wall = tuple[Cell, Cell]
"""The two cells that it parts."""
Corner = tuple[int, int]
"""A grid point, named as the cell whose top left corner it is."""


def walls_in_order(walls: Iterable[Wall], height: int, width: int) -> tuple[Wall, ...]:
    """In reading order, each with its first cell first. Raises `ValueError` for a model to report."""
    ordered = sorted([(a, b) if a < b else (b, a) for a, b in walls])
    for place, (a, b) in enumerate(ordered):
        if steps_between(a, b) != 1:
            fault = "is not between two neighbouring cells"
        elif a[0] < 0 or a[1] < 0 or b[0] >= height or b[1] >= width:
            fault = f"is not inside the board, which has {height} rows and {width} columns"
        elif place and ordered[place - 1] == (a, b):
            fault = "is given twice"
        else:
            continue
        raise ValueError(f"the wall {quoted([list(a), list(b)])} {fault}")
    return tuple(ordered)


def ends_of(wall: Wall) -> tuple[Corner, Corner]:
    """The top or left end, then the other."""
    row, column = max(wall)
    upright = wall[0][0] == wall[1][0]
    return (row, column), (row + 1, column) if upright else (row, column + 1)
