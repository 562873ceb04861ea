"""Finds a board's canonical form: the lexicographically least of its twins.

Each motion is tried, with the regions renamed in order of first appearance.
"""

from puzzlefarm.games.stars.boards import FIRST_NAME, Bytes
from puzzlefarm.games.stars.model import LONGEST_SIDE
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import STRIDE

_MOTIONS = 8
_TRANSPOSES, _FLIPS_ROWS, _FLIPS_COLUMNS = 1, 2, 4
"""The bits of a motion's number."""
_UNNAMED = -1


@kernel
def source_of(side: int, motion: int, row: int, column: int) -> tuple[int, int]:
    """Return the cell of the puzzle that a motion brings to this cell of its twin."""
    if motion & _TRANSPOSES:
        row, column = column, row
    return (
        side - 1 - row if motion & _FLIPS_ROWS else row,
        side - 1 - column if motion & _FLIPS_COLUMNS else column,
    )


@kernel
def least_twin(side: int, letters: Bytes, least: Slots[int]) -> int:
    """Write the region of each of the least twin's places to `least`, and return the twin's motion."""
    best, renamed = 0, slots(LONGEST_SIDE, side)
    for motion in range(_MOTIONS):
        for name in range(side):
            renamed[name] = _UNNAMED
        named, is_less = 0, motion == 0
        for index in range(side * side):
            row, column = index // side, index % side
            place = row * STRIDE + column
            row, column = source_of(side, motion, row, column)
            name = letters[row * side + column] - FIRST_NAME
            if renamed[name] == _UNNAMED:
                renamed[name], named = named, named + 1
            if is_less or renamed[name] < least[place]:
                is_less, least[place] = True, renamed[name]
            elif renamed[name] > least[place]:
                break
        if is_less:
            best = motion
    return best
