"""Forcing chains (proof by contradiction): assume a candidate, and write singles until the grid fails."""

from puzzlefarm.games.sudoku.geometry import MOST_PLACES
from puzzlefarm.games.sudoku.marks import EMPTY, MARK_SLOTS, Marks, copy_marks, write
from puzzlefarm.games.sudoku.singles import CONTRADICTION, HIDDEN, NAKED, write_singles
from puzzlefarm.kit.bits import members, nothing, only
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import slots


@kernel
def _chain_length(side: int, marks: Marks, place: int, digit: int, longest: int) -> int:
    """Return how many rounds of singles turn this candidate into a contradiction.

    The result is 0 if there is no contradiction within `longest` rounds.
    """
    supposed = slots(MARK_SLOTS, nothing())
    copy_marks(side, supposed, marks)
    write(side, supposed, place, digit)
    for length in range(1, longest + 1):
        written = write_singles(side, supposed, NAKED | HIDDEN)
        if written <= 0:
            return length if written == CONTRADICTION else 0
    return 0


@kernel
def forcing_chains(side: int, marks: Marks, shortest: bool) -> int:
    """Remove every candidate with the shortest chain or, unless `shortest`, the first with any chain.

    Returns the chain's length, or 0. Here a 1 at the top left forces 3 beside it and 4 below, which leaves
    the fourth square with no candidate:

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
