"""Stores pencil marks as bitboards: for each digit, the set of places where it is written or may still go.

This is the first row of a 4×4 grid, with the candidates in brackets:

    row            3  (12) (124) (14)
    marks[EMPTY]   0    1     1    1
    marks[1]       0    1     1    1
    marks[2]       0    1     1    0
    marks[3]       1    0     0    0
    marks[4]       0    0     1    1
"""

from typing import NamedTuple

from puzzlefarm.games.sudoku.geometry import (
    BOXES,
    LONGEST_SIDE,
    MOST_PLACES,
    MOST_UNITS,
    Places,
    peers_of,
    units_of,
)
from puzzlefarm.kit.bits import Bits, Words, as_words, bits_at, members, nothing, only
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import Mask
from puzzlefarm.kit.slots import Slots

Marks = Slots[Bits]
"""One set of places for each digit, and at index `EMPTY` the squares with no digit written yet."""
EMPTY = 0
MARK_SLOTS = LONGEST_SIDE + 1


class Pattern(NamedTuple):
    """What a technique found. It has no places if the technique found nothing."""

    places: Bits
    digits: Mask
    units: Mask
    """The units in which the digits have nowhere else to go."""


def _table(sets_by_side: dict[int, tuple[Places, ...]], stride: int) -> Words:
    table = [0] * (LONGEST_SIDE + 1) * stride
    for side, sets in sets_by_side.items():
        for index, places in enumerate(sets):
            table[side * stride + index] = sum(1 << place for place in places)
    return as_words(table)


_UNITS = _table({side: units_of(side) for side in BOXES}, MOST_UNITS)
_PEERS = _table({side: peers_of(side) for side in BOXES}, MOST_PLACES)


@kernel
def unit_at(side: int, unit: int) -> Bits:
    return bits_at(_UNITS, side * MOST_UNITS + unit)


@kernel
def peers_at(side: int, place: int) -> Bits:
    return bits_at(_PEERS, side * MOST_PLACES + place)


@kernel
def seen_by_any(side: int, places: Bits) -> Bits:
    seen = nothing()
    for place in members(places):
        seen |= peers_at(side, place)
    return seen


@kernel
def seen_by_all(side: int, places: Bits) -> Bits:
    seen = ~nothing()
    for place in members(places):
        seen &= peers_at(side, place)
    return seen


@kernel
def every_place(side: int) -> Bits:
    places = nothing()
    for box in range(side):
        places |= unit_at(side, box)
    return places


@kernel
def mark_grid(side: int, marks: Marks, squares: Slots[int]) -> None:
    """Set `marks` from each square's digit, which is 0 if it is empty. The digits must not clash."""
    for digit in range(side + 1):
        marks[digit] = nothing()
    for place in range(side * side):
        marks[squares[place]] |= only(place)
    for digit in range(1, side + 1):
        marks[digit] |= marks[EMPTY] & ~seen_by_any(side, marks[digit])


@kernel
def copy_marks(side: int, marks: Marks, source: Marks) -> None:
    for index in range(side + 1):
        marks[index] = source[index]


@kernel
def digits_at(side: int, marks: Marks, place: int) -> Mask:
    """Return the candidates of a square, or the digit written in it."""
    digits = 0
    for digit in range(1, side + 1):
        if marks[digit] & only(place):
            digits |= 1 << digit
    return digits


@kernel
def with_candidates(side: int, marks: Marks) -> tuple[Bits, Bits, Bits, Bits]:
    """Return the empty squares that have no candidate, exactly one, exactly two and exactly three."""
    one = two = three = four = nothing()
    for digit in range(1, side + 1):
        four |= three & marks[digit]
        three |= two & marks[digit]
        two |= one & marks[digit]
        one |= marks[digit]
    empty = marks[EMPTY]
    return empty & ~one, empty & one & ~two, two & ~three, three & ~four


@kernel
def strike(marks: Marks, digit: int, places: Bits) -> bool:
    """Remove a candidate from these squares, and return whether any had it."""
    struck = marks[digit] & marks[EMPTY] & places
    marks[digit] ^= struck
    return bool(struck)
