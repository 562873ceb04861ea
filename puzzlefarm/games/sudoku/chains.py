"""Forcing chains: suppose a digit, and write singles until the grid breaks."""

from puzzlefarm.games.sudoku.geometry import MOST_PLACES
from puzzlefarm.games.sudoku.marks import (
    EMPTY,
    MARK_SLOTS,
    Marks,
    copy_marks,
    write,
)
from puzzlefarm.games.sudoku.singles import BROKEN, HIDDEN, NAKED, wave
from puzzlefarm.kit.bits import members, nothing, only
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import slots


@kernel
def _chain_length(side: int, marks: Marks, place: int, digit: int, longest: int) -> int:
    """In which wave of singles the digit, if written there, breaks the grid. 0 if in none up to `longest`."""
    supposed = slots(MARK_SLOTS, nothing())
    copy_marks(side, supposed, marks)
    write(side, supposed, place, digit)
    for length in range(1, longest + 1):
        written = wave(side, supposed, NAKED | HIDDEN)
        if written <= 0:
            return length if written == BROKEN else 0
    return 0


@kernel
def forcing_chains(side: int, marks: Marks, shortest: bool) -> int:
    """Strike all the candidates that have the shortest chain, or else the first that has any.

    Gives the chain's length, or 0. Here a 1 at the top left forces 3 beside it and 4 below,
    which leaves the fourth square nothing:

        12  13
        14  34
    """
    false, least = slots(MARK_SLOTS, nothing()), MOST_PLACES
    found = False
    for digit in range(1, side + 1):
        false[digit] = nothing()
        for place in members(marks[digit] & marks[EMPTY]):
            length = _chain_length(side, marks, place, digit, least)
            if not length:
                continue
            if not shortest:
                marks[digit] ^= only(place)
                return length
            if length < least:
                for earlier in range(1, digit + 1):
                    false[earlier] = nothing()
            found, least = True, length
            false[digit] |= only(place)
    for digit in range(1, side + 1):
        marks[digit] ^= false[digit]
    return least if found else 0
