"""Hidden and naked singles, the only techniques that write a digit.

Hidden single: in the first box,             Naked single: * sees
1 fits only at *.                            every digit but 6.

    * 2 3 | . . .                                * . . | 1 2 3
    . . . | 1 . .                                . 4 5 | . . .
"""

from puzzlefarm.games.sudoku.marks import EMPTY, MARK_SLOTS, Marks, seen_by_any, unit_at, with_candidates
from puzzlefarm.kit.bits import nothing, several, size
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import slots

CONTRADICTION = -1


@kernel
def write_singles(side: int, marks: Marks, hidden: bool) -> int:
    """Write all the hidden singles that show, or all the naked ones. Return how many, or `CONTRADICTION`."""
    no_candidates, naked, _, _ = with_candidates(side, marks)
    if no_candidates:
        return CONTRADICTION
    forced, filled = slots(MARK_SLOTS, naked), nothing()
    for digit in range(1, side + 1):
        places = marks[digit]
        singles = nothing() if hidden else places & naked
        if hidden and size(places & ~marks[EMPTY]) < side:
            for unit in range(3 * side):
                room = places & unit_at(side, unit)
                if not room:
                    return CONTRADICTION
                singles |= nothing() if several(room) else room
        forced[digit] = singles & marks[EMPTY]
        if forced[digit] & filled:
            return CONTRADICTION
        filled |= forced[digit]
    if not filled:
        return 0
    for digit in range(1, side + 1):
        seen = seen_by_any(side, forced[digit])
        if seen & forced[digit]:
            return CONTRADICTION
        marks[digit] = (marks[digit] & ~filled & ~seen) | forced[digit]
    marks[EMPTY] ^= filled
    return size(filled)
