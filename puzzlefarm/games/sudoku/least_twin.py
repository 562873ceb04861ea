"""The twin that stands for them all in kernels, so that every twin is counted and graded alike."""

import numpy as np

from puzzlefarm.games.sudoku.geometry import BOXES, LONGEST_SIDE, MOST_PLACES, shuffles_of
from puzzlefarm.games.sudoku.marks import MARK_SLOTS
from puzzlefarm.games.sudoku.squares import Squares
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import Slots, slots

_MOTIONS = len(shuffles_of(LONGEST_SIDE))
SOURCES = np.zeros((LONGEST_SIDE + 1, _MOTIONS, MOST_PLACES), np.uint8)
"""By side and motion. A grid with only four motions has each twice."""
for _side in BOXES:
    SOURCES[_side, :, : _side**2] = np.resize(shuffles_of(_side), (_MOTIONS, _side**2))


@kernel
def least_twin(side: int, squares: Squares, least: Slots[int], names: Slots[int]) -> int:
    """Writes it to `least`, and the grid's own name for each of its digits to `names`. Gives its motion."""
    best, renamed = 0, slots(MARK_SLOTS, side)
    for motion in range(_MOTIONS):
        for digit in range(side + 1):
            renamed[digit] = 0
        named, is_less = 0, motion == 0
        for place in range(side * side):
            digit = squares[SOURCES[side, motion, place]]
            if digit and not renamed[digit]:
                named += 1
                renamed[digit] = named
            if is_less or renamed[digit] < least[place]:
                is_less, least[place] = True, renamed[digit]
            elif renamed[digit] > least[place]:
                break
        if is_less:
            best = motion
            for digit in range(1, side + 1):
                if not renamed[digit]:
                    named += 1
                    renamed[digit] = named
                names[renamed[digit]] = digit
    return best
