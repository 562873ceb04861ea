"""The built-in shapes, at any size.

Each shape is a predicate on the centre of a square. `x` and `y` go from `-r` at the left and top edges of the
rectangle to `r` at the right and bottom, in a unit that makes all three integers.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Literal, get_args

from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.rows import Rows

INSIDE, OUTSIDE = ".", "#"

ShapeName = Literal["rectangle", "disc", "diamond", "heart", "ring", "cross", "hourglass", "house"]
SHAPE_NAMES: tuple[ShapeName, ...] = get_args(ShapeName)


def _disc(x: int, y: int, r: int) -> bool:
    return x * x + y * y <= r * r


def _heart(x: int, y: int, r: int) -> bool:
    """Test for a heart: two round lobes over a wedge."""
    in_lobe = 25 * ((2 * abs(x) - r) ** 2 + (2 * y + r - r // 8) ** 2) <= 29 * r * r
    return in_lobe if 3 * y < -r else 10 * (abs(x) + y) <= 11 * r


def _house(x: int, y: int, r: int) -> bool:
    """Test for a house: a roof over walls with a door."""
    return 10 * (abs(x) - y) <= 11 * r and not (4 * abs(x) < r < 2 * y)


_TESTS: dict[ShapeName, Callable[[int, int, int], bool]] = {
    "rectangle": lambda x, y, r: True,
    "disc": _disc,
    "diamond": lambda x, y, r: 10 * (abs(x) + abs(y)) <= 11 * r,
    "heart": _heart,
    "ring": lambda x, y, r: _disc(x, y, r) and not _disc(8 * x, 8 * y, 3 * r),
    "cross": lambda x, y, r: 2 * min(abs(x), abs(y)) < r,
    "hourglass": lambda x, y, r: 10 * (abs(x) - abs(y)) <= 3 * r,
    "house": _house,
}


@lru_cache(maxsize=256)
def shape_of(name: ShapeName, height: int, width: int) -> Rows:
    holds, r = _TESTS[name], height * width
    xs = [(2 * column + 1 - width) * height for column in range(width)]
    ys = [(2 * row + 1 - height) * width for row in range(height)]
    return tuple("".join(INSIDE if holds(x, y, r) else OUTSIDE for x in xs) for y in ys)


@lru_cache(maxsize=64)
def squares_of(shape: Rows) -> frozenset[Cell]:
    return frozenset(
        (row, column)
        for row, squares in enumerate(shape)
        for column, square in enumerate(squares)
        if square == INSIDE
    )
