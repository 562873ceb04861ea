"""Constraint propagation by hidden and naked singles, the only techniques that write a digit.

Hidden single: in the first box,             Naked single: * sees
1 fits only at *.                            every digit but 6.

    * 2 3 | . . .                                * . . | 1 2 3
    . . . | 1 . .                                . 4 5 | . . .
"""

from puzzlefarm.games.sudoku.marks import EMPTY, MARK_SLOTS, Marks, seen_by_any, unit_at, with_candidates
from puzzlefarm.kit.bits import nothing, several, size
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import slots

HIDDEN, NAKED = 1, 2
"""The kinds of single, as flags that combine with `|`."""
CONTRADICTION = -1


@kernel
def write_singles(side: int, marks: Marks, kinds: int) -> int:
    """Write all the current singles of these kinds in one round. Return how many, or `CONTRADICTION`."""
    no_candidates, naked, _, _ = with_candidates(side, marks)
    if no_candidates:
        return CONTRADICTION
    forced, filled = slots(MARK_SLOTS, naked), nothing()
    for digit in range(1, side + 1):
        places = marks[digit]
        singles = places & naked if kinds & NAKED else nothing()
        if kinds & HIDDEN and size(places & ~marks[EMPTY]) < side:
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


@kernel
def propagate_singles(side: int, marks: Marks) -> bool:
    """Write singles until none is left. Return False at a contradiction."""
    kinds = NAKED
    while marks[EMPTY]:
        written = write_singles(side, marks, kinds)
        if written == CONTRADICTION:
            return False
        if not written and kinds & HIDDEN:
            break
        # Hidden singles cost far more to find, so look for them only when the naked ones run out.
        kinds = NAKED if written else NAKED | HIDDEN
    return True
