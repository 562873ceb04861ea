"""Locked candidates, XY-Wings, XYZ-Wings and simple colouring.

Each shows that a digit must be in one of a few squares, and removes it from their common peers.
"""

from puzzlefarm.games.sudoku.geometry import MOST_PLACES
from puzzlefarm.games.sudoku.marks import (
    EMPTY,
    Marks,
    Pattern,
    digits_at,
    peers_at,
    seen_by_all,
    seen_by_any,
    strike,
    unit_at,
    with_candidates,
)
from puzzlefarm.kit.bits import less_lowest, members, nothing, only, several, size
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import count_of, first_of
from puzzlefarm.kit.slots import slots


@kernel
def locked_candidates(side: int, marks: Marks) -> Pattern:
    """Find a digit that is confined to one line within a box, or to one box within a line.

    x x . | * * *    The box has the digit only at x,
    . . . | . . .    so it is removed from each *.
    """
    for unit in range(3 * side):
        empty = unit_at(side, unit) & marks[EMPTY]
        for digit in range(1, side + 1):
            room = marks[digit] & empty
            if several(room) and size(room) <= 3 and strike(marks, digit, seen_by_all(side, room)):
                return Pattern(room, 1 << digit, 1 << unit)
    return Pattern(nothing(), 0, 0)


@kernel
def wing(side: int, marks: Marks, pivot_has_it: bool) -> Pattern:
    """Find a pivot xy that sees squares xz and yz, one of which must then be z.

    In an XYZ-Wing (`pivot_has_it`) the pivot may be z too.

        12  .  . | 13     Whichever digit the pivot 12 holds, 13 or 23 is a 3,
        .   23 . | *      so 3 is removed from *.
    """
    _, _, twos, threes = with_candidates(side, marks)
    digits_of = slots(MOST_PLACES, side)
    for place in members(twos | threes):
        digits_of[place] = digits_at(side, marks, place)
    for pivot in members(threes if pivot_has_it else twos):
        wings = twos & peers_at(side, pivot)
        for one in members(wings):
            wings ^= only(one)
            for other in members(wings):
                shared, either = digits_of[one] & digits_of[other], digits_of[one] | digits_of[other]
                if count_of(shared) == 1 and digits_of[pivot] == (
                    either if pivot_has_it else either ^ shared
                ):
                    places, digit = only(pivot) | only(one) | only(other), first_of(shared)
                    if strike(marks, digit, seen_by_all(side, places & marks[digit])):
                        return Pattern(places, shared, 0)
    return Pattern(nothing(), 0, 0)


@kernel
def simple_colouring(side: int, marks: Marks) -> Pattern:
    """Give opposite colours to a digit's only two squares in a unit. Exactly one colour holds the digit.

    A . . B .    The digit is removed from *, which sees both colours.
    . . . . .    It would also be removed from all of a colour that saw itself.
    * . . A .
    """
    partners = slots(MOST_PLACES, nothing())
    for digit in range(1, side + 1):
        room, linked, units = marks[digit] & marks[EMPTY], nothing(), 0
        for place in members(room):
            partners[place] = nothing()
        for unit in range(3 * side):
            link = room & unit_at(side, unit)
            if size(link) == 2:
                linked |= link
                units |= 1 << unit
                for place in members(link):
                    partners[place] |= link ^ only(place)
        while linked:
            newest = linked ^ less_lowest(linked)
            colour, opposite = newest, nothing()
            while newest:
                reached = nothing()
                for place in members(newest):
                    reached |= partners[place]
                newest = reached & ~opposite
                colour, opposite = opposite | newest, colour
            linked &= ~(colour | opposite)
            seen, seen_opposite = seen_by_any(side, colour), seen_by_any(side, opposite)
            false = (colour if colour & seen else nothing()) | (
                opposite if opposite & seen_opposite else nothing()
            )
            if strike(marks, digit, false if false else seen & seen_opposite):
                return Pattern(colour | opposite, 1 << digit, units)
    return Pattern(nothing(), 0, 0)
