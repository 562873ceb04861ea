"""Singles, the only techniques that write a digit, and forcing chains, which are made of them.

Hidden single: the 1s leave the first box    Naked single: the square sees
one square for its own.                      every digit but 6.

    * 2 3 | . . .                                * . . | 1 2 3
    . . . | 1 . .                                . 4 5 | . . .
"""

from puzzlefarm.games.sudoku.geometry import MOST_PLACES
from puzzlefarm.games.sudoku.marks import (
    EMPTY,
    MARK_SLOTS,
    Marks,
    copy_marks,
    seen_by_any,
    unit_at,
    with_candidates,
    write,
)
from puzzlefarm.kit.bits import members, nothing, only, several, size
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
