"""Draws legal walls at random, by rejection sampling of self-avoiding walks.

A bar is a chain of walls that meet at grid points. Each bar is one walk, and is redrawn until it is legal.
"""

from puzzlefarm.games.slidesmith.model import SIDE
from puzzlefarm.games.slidesmith.walls import LEGAL, Walls, wall_fault
from puzzlefarm.kit.draws import Draws, between
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import Mask, any_of

BAR_ATTEMPTS = 64

# Masks of grid points have one more row and one more column than masks of cells.
_ACROSS = SIDE + 1
_INNER_POINTS = sum(1 << row * _ACROSS + column for row in range(1, SIDE) for column in range(1, SIDE))
_RIM_POINTS = (
    _INNER_POINTS << 1 | _INNER_POINTS >> 1 | _INNER_POINTS << _ACROSS | _INNER_POINTS >> _ACROSS
) & ~_INNER_POINTS


@kernel
def draw_walls(draws: Draws, bars: int, shortest: int, longest: int) -> tuple[bool, Walls]:
    """Return whether `bars` legal bars could be drawn, and their walls. The first bar starts on the rim."""
    walls, free = Walls(0, 0), _INNER_POINTS | _RIM_POINTS
    for bar in range(bars):
        length = between(draws, shortest, longest)
        for _ in range(BAR_ATTEMPTS):
            points, more = _with_bar(walls, draws, any_of(draws, free if bar else _RIM_POINTS), length, free)
            if points and wall_fault(more) == LEGAL:
                walls, free = more, free & ~points
                break
        else:
            return False, walls
    return True, walls


@kernel
def _with_bar(walls: Walls, draws: Draws, point: int, length: int, free: Mask) -> tuple[Mask, Walls]:
    """Add a bar by walking from `point` through free inner grid points.

    Returns the points visited and the new walls. If the walk gets stuck, returns no points and the old walls.
    """
    (east, south), passed = walls, 1 << point
    for _ in range(length):
        here = 1 << point
        ways = (here << 1 | here >> 1 | here << _ACROSS | here >> _ACROSS) & _INNER_POINTS & free & ~passed
        if not ways:
            return 0, walls
        onward = any_of(draws, ways)
        row, column = divmod(min(point, onward), _ACROSS)
        if abs(onward - point) == 1:
            south |= 1 << (row - 1) * SIDE + column
        else:
            east |= 1 << row * SIDE + column - 1
        point = onward
        passed |= 1 << point
    return passed, Walls(east, south)
