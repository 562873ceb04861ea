"""Walls in kernels: their rules, what they let slide, and drawing them at random."""

from typing import NamedTuple

from puzzlefarm.games.slidesmith.boards import BOTTOM_ROW, EVERY_CELL, LEFT_COLUMN, RIGHT_COLUMN, TOP_ROW
from puzzlefarm.games.slidesmith.model import AREA, SIDE
from puzzlefarm.kit.draws import Draws, below
from puzzlefarm.kit.kernels import Slots, inlined, kernel, slots
from puzzlefarm.kit.masks import Mask, any_of, in_three

FAULTS = (
    "",
    "A bar branches.",
    "A cell is closed on three sides.",
    "There is a closed room, as a bar makes a loop or touches the rim twice.",
    "One cell is the only door to a part of the board.",
    "No bar touches the rim.",
)
LEGAL, _BRANCH, _DEAD_END, _CLOSED_ROOM, _ONE_DOOR, _OFF_THE_RIM = range(len(FAULTS))

BAR_ATTEMPTS = 64

# Bars are drawn through grid points, which have masks of their own with one more row and column.
_ACROSS = SIDE + 1
_INNER_POINTS = sum(1 << row * _ACROSS + column for row in range(1, SIDE) for column in range(1, SIDE))
_RIM_POINTS = (
    _INNER_POINTS << 1 | _INNER_POINTS >> 1 | _INNER_POINTS << _ACROSS | _INNER_POINTS >> _ACROSS
) & ~_INNER_POINTS

Reach = Slots[Mask]
"""For each place of the gap, that cell and those that may be tapped."""


class Walls(NamedTuple):
    """The cells that have a wall on that side."""

    east: Mask
    south: Mask


@kernel
def from_bits(bits: int) -> Walls:
    return Walls(bits & EVERY_CELL, bits >> AREA)


@kernel
def as_bits(walls: Walls) -> int:
    return walls.east | walls.south << AREA


@kernel
def _along_rows(cells: Mask, walls: Walls) -> Mask:
    doors = EVERY_CELL & ~(walls.east | RIGHT_COLUMN)
    return cells | (cells & doors) << 1 | cells >> 1 & doors


@kernel
def _along_columns(cells: Mask, walls: Walls) -> Mask:
    doors = EVERY_CELL & ~(walls.south | BOTTOM_ROW)
    return cells | (cells & doors) << SIDE | cells >> SIDE & doors


@inlined
def new_reach() -> Reach:
    return slots(AREA, 0)


@kernel
def fill_reach(reach: Reach, walls: Walls) -> None:
    for gap in range(AREA):
        row = column = 1 << gap
        for _ in range(SIDE - 1):
            row, column = _along_rows(row, walls), _along_columns(column, walls)
        reach[gap] = row | column


@kernel
def _connected(cells: Mask, walls: Walls) -> bool:
    reached, before = cells & -cells, 0
    while reached != before:
        before = reached
        reached = _along_columns(_along_rows(reached, walls) & cells, walls) & cells
    return reached == cells


@kernel
def wall_fault(walls: Walls) -> int:
    east, south = walls
    # The four walls that can meet at a cell's bottom right corner.
    if in_three(east, east >> SIDE, south, south >> 1):
        return _BRANCH
    if in_three(east | RIGHT_COLUMN, east << 1 | LEFT_COLUMN, south | BOTTOM_ROW, south << SIDE | TOP_ROW):
        return _DEAD_END
    if not _connected(EVERY_CELL, walls):
        return _CLOSED_ROOM
    for place in range(AREA):
        if not _connected(EVERY_CELL ^ 1 << place, walls):
            return _ONE_DOOR
    on_the_rim = east & (TOP_ROW | BOTTOM_ROW) | south & (LEFT_COLUMN | RIGHT_COLUMN)
    return LEGAL if on_the_rim else _OFF_THE_RIM


@kernel
def draw_walls(draws: Draws, bars: int, shortest: int, longest: int) -> tuple[bool, Walls]:
    """Whether there was room for that many legal bars, and their walls. The first starts on the rim."""
    walls, free = Walls(0, 0), _INNER_POINTS | _RIM_POINTS
    for bar in range(bars):
        length = shortest + below(draws, longest - shortest + 1)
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
    """Walk from a point through free inner ones. Gives the points passed, or none if it got stuck."""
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
