"""Finds a grid's canonical form: the lexicographically least of its twins.

Each motion is tried, with the digits renamed in order of first appearance.
"""

import numpy as np

from puzzlefarm.games.sudoku.geometry import BOXES, LONGEST_SIDE, MOST_PLACES, motion_sources
from puzzlefarm.games.sudoku.marks import MARK_SLOTS
from puzzlefarm.games.sudoku.squares import Squares
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import Slots, slots

_MOTIONS = len(motion_sources(LONGEST_SIDE))
SOURCES = np.zeros((LONGEST_SIDE + 1, _MOTIONS, MOST_PLACES), np.uint8)
"""Where each place comes from, by side and motion. A grid with only four motions lists each twice."""
for _side in BOXES:
    SOURCES[_side, :, : _side**2] = np.resize(motion_sources(_side), (_MOTIONS, _side**2))


@kernel
def least_twin(side: int, squares: Squares, least: Slots[int], names: Slots[int]) -> int:
    """Write the least twin to `least`, and return its motion.

    `names` receives the original digit for each digit of the twin.
    """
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
