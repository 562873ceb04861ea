"""Singles, the only techniques that write a digit.

Hidden single: the 1s leave the first box    Naked single: the square sees
one square for its own.                      every digit but 6.

    * 2 3 | . . .                                * . . | 1 2 3
    . . . | 1 . .                                . 4 5 | . . .
"""

from puzzlefarm.games.sudoku.marks import (
    EMPTY,
    MARK_SLOTS,
    Marks,
    seen_by_any,
    unit_at,
    with_candidates,
)
from puzzlefarm.kit.bits import nothing, several, size
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import slots

HIDDEN, NAKED = 1, 2
"""Kinds of single, to be joined with `|`."""
BROKEN = -1


@kernel
def wave(side: int, marks: Marks, kinds: int) -> int:
    """Write at once all the singles that show now. Gives how many, or `BROKEN` at a contradiction."""
    starved, naked, _, _ = with_candidates(side, marks)
    if starved:
        return BROKEN
    forced, filled = slots(MARK_SLOTS, naked), nothing()
    for digit in range(1, side + 1):
        places = marks[digit]
        singles = places & naked if kinds & NAKED else nothing()
        if kinds & HIDDEN and size(places & ~marks[EMPTY]) < side:
            for unit in range(3 * side):
                room = places & unit_at(side, unit)
                if not room:
                    return BROKEN
                singles |= nothing() if several(room) else room
        forced[digit] = singles & marks[EMPTY]
        if forced[digit] & filled:
            return BROKEN
        filled |= forced[digit]
    if not filled:
        return 0
    for digit in range(1, side + 1):
        seen = seen_by_any(side, forced[digit])
        if seen & forced[digit]:
            return BROKEN
        marks[digit] = (marks[digit] & ~filled & ~seen) | forced[digit]
    marks[EMPTY] ^= filled
    return size(filled)


@kernel
def settle(side: int, marks: Marks) -> bool:
    """Write singles until there are none. False at a contradiction."""
    kinds = NAKED
    while marks[EMPTY]:
        written = wave(side, marks, kinds)
        if written == BROKEN:
            return False
        if not written and kinds & HIDDEN:
            break
        # Hidden singles cost far more to find, so they wait until the naked ones run out.
        kinds = NAKED if written else NAKED | HIDDEN
    return True
