"""Walls between cells. A wall is the pair of neighbouring cells that it separates.

Example:
    >>> walls_in_order([((1, 0), (0, 0)), ((0, 0), (0, 1))], 2, 2)
    (((0, 0), (0, 1)), ((0, 0), (1, 0)))
    >>> ends_of(((0, 0), (0, 1)))
    ((0, 1), (1, 1))
"""

from collections.abc import Iterable

from puzzlefarm.errors import quoted
from puzzlefarm.geometry import Wall as Wall
from puzzlefarm.kit.cells import steps_between

Corner = tuple[int, int]
"""A point where grid lines cross. It has the coordinates of the cell whose top left corner it is."""


def walls_in_order(walls: Iterable[Wall], height: int, width: int) -> tuple[Wall, ...]:
    """Validate `walls` for a board of `height` by `width`, and sort them and their cells.

    Raises:
        ValueError: A wall is repeated, off the board, or not between neighbours. The message is worded for
            a model's validator.
    """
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
    """Return the two corners that `wall` joins, with the top or left one first."""
    row, column = max(wall)
    upright = wall[0][0] == wall[1][0]
    return (row, column), (row + 1, column) if upright else (row, column + 1)
