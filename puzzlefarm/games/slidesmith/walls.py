"""Walls as bitboards, for kernels: which layouts are legal, and which taps they allow."""

from typing import NamedTuple

from puzzlefarm.games.slidesmith.boards import BOTTOM_ROW, EVERY_CELL, LEFT_COLUMN, RIGHT_COLUMN, TOP_ROW
from puzzlefarm.games.slidesmith.model import AREA, SIDE
from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.masks import Mask, in_three
from puzzlefarm.kit.slots import Slots, slots

FAULTS = (
    "",
    "A bar branches.",
    "A cell is closed on three sides.",
    "There is a closed room, as a bar makes a loop or touches the rim twice.",
    "One cell is the only door to a part of the board.",
    "No bar touches the rim.",
)
LEGAL, _BRANCH, _DEAD_END, _CLOSED_ROOM, _ONE_DOOR, _OFF_THE_RIM = range(len(FAULTS))


Reach = Slots[Mask]
"""For each place of the gap, a mask of that cell and the cells that may be tapped."""


class Walls(NamedTuple):
    """The cells that have a wall on their east side, and those that have one on their south side."""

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
    """Return the cells, and their left and right neighbours that no wall cuts off."""
    doors = EVERY_CELL & ~(walls.east | RIGHT_COLUMN)
    return cells | (cells & doors) << 1 | cells >> 1 & doors


@kernel
def _along_columns(cells: Mask, walls: Walls) -> Mask:
    doors = EVERY_CELL & ~(walls.south | BOTTOM_ROW)
    return cells | (cells & doors) << SIDE | cells >> SIDE & doors


@inlined
def blank_reach() -> Reach:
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
    """Return whether the cells form one region that the walls do not divide, by flood fill."""
    reached, before = cells & -cells, 0
    while reached != before:
        before = reached
        reached = _along_columns(_along_rows(reached, walls) & cells, walls) & cells
    return reached == cells


@kernel
def wall_fault(walls: Walls) -> int:
    """Return the first rule that the walls break, as an index into `FAULTS`, or LEGAL."""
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
