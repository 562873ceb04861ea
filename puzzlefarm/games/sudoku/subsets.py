"""Naked and hidden subsets (pairs and triples), and fish (X-Wing and Swordfish).

All use the pigeonhole principle: if k items have only k options between them, no other item can use those.
"""

from puzzlefarm.games.sudoku.geometry import COLUMN, MOST_PLACES, ROW
from puzzlefarm.games.sudoku.marks import EMPTY, MARK_SLOTS, Marks, Pattern, strike, unit_at
from puzzlefarm.kit.bits import Bits, members, nothing, only, size
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import Mask, count_of, first_of, less_first
from puzzlefarm.kit.slots import Slots, slots


@kernel
def _locked_set(options: Slots[Mask], items: int, count: int) -> tuple[Mask, Mask]:
    """Return `count` items (2 or 3) with only `count` options between them, and those options.

    A set is returned only if another item still has one of its options. Otherwise both masks are 0.
    """
    firsts = 0
    for item in range(items):
        if 2 <= count_of(options[item]) <= count:
            firsts |= 1 << item
    while firsts:
        first, firsts = first_of(firsts), less_first(firsts)
        seconds = firsts
        while seconds:
            second, seconds = first_of(seconds), less_first(seconds)
            thirds = seconds if count == 3 else 1 << second
            while thirds:
                third, thirds = first_of(thirds), less_first(thirds)
                used = options[first] | options[second] | options[third]
                if count_of(used) == count:
                    group = 1 << first | 1 << second | 1 << third
                    for other in range(items):
                        if options[other] & used and not group >> other & 1:
                            return group, used
    return 0, 0


@kernel
def _picked(places: Bits, ranks: Mask) -> Bits:
    """Return the members of `places` whose positions in order are in `ranks`."""
    picked = nothing()
    for place in members(places):
        if ranks & 1:
            picked |= only(place)
        ranks >>= 1
    return picked


@kernel
def subset(side: int, marks: Marks, count: int, hidden: bool) -> Pattern:
    """Find `count` squares of a unit with only `count` digits between them, or the reverse if `hidden`.

    Naked pair:   12   12   1234  134   ->  12  12  34   34
    Hidden pair:  123  124  345   345   ->  12  12  345  345
    """
    digits_of, options = slots(MOST_PLACES, side), slots(MARK_SLOTS, side)
    for place in members(marks[EMPTY]):
        digits_of[place] = 0
    for digit in range(1, side + 1):
        for place in members(marks[digit] & marks[EMPTY]):
            digits_of[place] |= 1 << digit
    for unit in range(3 * side):
        empty = unit_at(side, unit) & marks[EMPTY]
        if size(empty) <= count + 1:
            continue  # The one square left over would be a single.
        for item in range(MARK_SLOTS):
            options[item] = 0
        rank = 0
        for place in members(empty):
            if hidden:
                for digit in range(MARK_SLOTS):
                    options[digit] |= (digits_of[place] >> digit & 1) << rank
            else:
                options[rank] = digits_of[place]
            rank += 1  # noqa: SIM113 (kernels cannot enumerate members)
        group, used = _locked_set(options, side + 1, count)
        if group:
            places, digits = _picked(empty, used if hidden else group), group if hidden else used
            for digit in range(1, side + 1):
                strike(marks, digit, empty & ~places if digits >> digit & 1 else places)
            return Pattern(places, digits, 1 << unit)
    return Pattern(nothing(), 0, 0)


@kernel
def _lines(side: int, kind: int, numbers: Mask) -> Bits:
    places = nothing()
    while numbers:
        places |= unit_at(side, kind * side + first_of(numbers))
        numbers = less_first(numbers)
    return places


@kernel
def fish(side: int, marks: Marks, count: int) -> Pattern:
    """Find `count` rows in which a digit is confined to `count` columns, or the reverse.

    x . . x .    The first and last rows have the digit only at x.
    * . . * .    They use up both columns, so it is removed from each *.
    x . . x .
    """
    crossings = slots(MARK_SLOTS, side)
    for digit in range(1, side + 1):
        room = marks[digit] & marks[EMPTY]
        for kind in range(ROW, COLUMN + 1):
            for line in range(side):
                crossings[line] = 0
                for place in members(room & unit_at(side, kind * side + line)):
                    crossings[line] |= 1 << (place % side if kind == ROW else place // side)
            group, used = _locked_set(crossings, side, count)
            if group:
                base = _lines(side, kind, group)
                strike(marks, digit, _lines(side, ROW + COLUMN - kind, used) & ~base)
                return Pattern(room & base, 1 << digit, group << kind * side)
    return Pattern(nothing(), 0, 0)
