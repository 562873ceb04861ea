"""The counter's sketch of a path: which links between neighbouring squares are laid, cut or still open.

Laid links join squares into pieces. Only a piece's two ends matter: each knows the other, its mate, and
the nearest number along the piece. A link stays open only while laying it would break no rule.
"""

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.trail.model import MOST_LINKS, MOST_PLACES
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import count_of, first_of, less_first
from puzzlefarm.kit.slots import Slots

Places = NDArray[np.uint8]

UP, LEFT, RIGHT, DOWN = range(4)
"""The ways out of a square. A set of them is a mask."""

Sketch = Slots[int]
"""Tables by place, which start at the offsets below, and then a log from which changes are undone."""
OPEN, LAID, NEEDS, MATE, NEAREST, JOINED, _UNSETTLED = (table * MOST_PLACES for table in range(7))
"""`NEEDS` counts the links that a square lacks. `JOINED` is by number: whether it is tied to the next."""
_LOG = _UNSETTLED + MOST_PLACES + 2 * MOST_LINKS
_STRIDES = _LOG + 2 * MOST_LINKS + 9 * MOST_PLACES
PLACES, NUMBERS, LOGGED, _WAITING, SKETCH_SLOTS = range(_STRIDES + 4, _STRIDES + 9)

SOUND = -1
"""In place of the square at which a sketch broke down."""

_SLOT_BITS = SKETCH_SLOTS.bit_length()


@kernel
def opposite(way: int) -> int:
    return DOWN - way


@kernel
def way_between(place: int, other: int) -> int:
    """From a square to one beside it."""
    if other < place:
        return LEFT if other == place - 1 else UP
    return RIGHT if other == place + 1 else DOWN


@kernel
def stride_of(way: int, width: int) -> int:
    return -width if way == UP else -1 if way == LEFT else 1 if way == RIGHT else width


@kernel
def clear_walls(exits: Slots[int], height: int, width: int) -> None:
    """Give each square all the ways out that stay on the board."""
    for row in range(height):
        for column in range(width):
            upright = (row > 0) << UP | (row < height - 1) << DOWN
            exits[row * width + column] = upright | (column > 0) << LEFT | (column < width - 1) << RIGHT


@kernel
def build_wall(exits: Slots[int], place: int, other: int) -> None:
    exits[place] &= ~(1 << way_between(place, other))
    exits[other] &= ~(1 << way_between(other, place))


@kernel
def begin(sketch: Sketch, height: int, width: int, exits: Slots[int], numbers: Slots[int], last: int) -> None:
    """Start with no link laid. `numbers` holds the places of 1 to `last`."""
    places = height * width
    sketch[PLACES], sketch[NUMBERS], sketch[LOGGED], sketch[_WAITING] = places, last, 0, places
    for way in range(4):
        sketch[_STRIDES + way] = stride_of(way, width)
    for place in range(places):
        sketch[OPEN + place], sketch[NEEDS + place] = exits[place], 2
        sketch[MATE + place] = sketch[_UNSETTLED + place] = place
        sketch[LAID + place] = sketch[NEAREST + place] = sketch[JOINED + place] = 0
    sketch[NEEDS + numbers[0]] = sketch[NEEDS + numbers[last - 1]] = 1
    for index in range(last):
        sketch[NEAREST + numbers[index]] = index + 1
    for index in range(last):
        _cut_unlawful(sketch, numbers[index])


@kernel
def neighbour(sketch: Sketch, place: int, way: int) -> int:
    return place + sketch[_STRIDES + way]


@kernel
def _change(sketch: Sketch, slot: int, value: int) -> None:
    logged = sketch[LOGGED]
    sketch[_LOG + logged] = sketch[slot] << _SLOT_BITS | slot
    sketch[LOGGED], sketch[slot] = logged + 1, value


@kernel
def undo(sketch: Sketch, logged: int) -> None:
    """Go back to a settled sketch, whose log was that long."""
    for index in range(sketch[LOGGED] - 1, logged - 1, -1):
        entry = sketch[_LOG + index]
        sketch[entry & ((1 << _SLOT_BITS) - 1)] = entry >> _SLOT_BITS
    sketch[LOGGED], sketch[_WAITING] = logged, 0


@kernel
def cut(sketch: Sketch, place: int, way: int) -> None:
    """Close an open link."""
    other, waiting = neighbour(sketch, place, way), sketch[_WAITING]
    _change(sketch, OPEN + place, sketch[OPEN + place] ^ 1 << way)
    _change(sketch, OPEN + other, sketch[OPEN + other] ^ 1 << opposite(way))
    sketch[_UNSETTLED + waiting], sketch[_UNSETTLED + waiting + 1] = place, other
    sketch[_WAITING] = waiting + 2


@kernel
def lay(sketch: Sketch, place: int, way: int) -> None:
    """Make an open link part of the path, which joins two pieces."""
    other = neighbour(sketch, place, way)
    end, other_end = sketch[MATE + place], sketch[MATE + other]
    number, other_number = sketch[NEAREST + place], sketch[NEAREST + other]
    cut(sketch, place, way)
    _attach(sketch, place, way)
    _attach(sketch, other, opposite(way))
    _change(sketch, MATE + end, other_end)
    _change(sketch, MATE + other_end, end)
    if number and other_number:
        _change(sketch, JOINED + min(number, other_number), 1)
    elif number:
        _change(sketch, NEAREST + other_end, number)
    elif other_number:
        _change(sketch, NEAREST + end, other_number)
    _cut_unlawful(sketch, end)
    _cut_unlawful(sketch, other_end)


@kernel
def _attach(sketch: Sketch, place: int, way: int) -> None:
    _change(sketch, LAID + place, sketch[LAID + place] | 1 << way)
    _change(sketch, NEEDS + place, sketch[NEEDS + place] - 1)
    while sketch[OPEN + place] and not sketch[NEEDS + place]:
        cut(sketch, place, first_of(sketch[OPEN + place]))


@kernel
def _cut_unlawful(sketch: Sketch, end: int) -> None:
    """An end may not meet its mate, nor a piece whose nearest number is not next to its own.

    ┌─a        3─a b─5
    └─b
    """
    ways, mate, number = sketch[OPEN + end], sketch[MATE + end], sketch[NEAREST + end]
    while ways:
        way, ways = first_of(ways), less_first(ways)
        other = neighbour(sketch, end, way)
        other_number = sketch[NEAREST + other]
        if (other == mate) | ((number * other_number != 0) & (abs(number - other_number) != 1)):
            cut(sketch, end, way)


@kernel
def is_settled(sketch: Sketch) -> bool:
    return sketch[_WAITING] == 0


@kernel
def settle(sketch: Sketch) -> int:
    """A square with only as many open links as it needs takes them. Gives one that has too few."""
    while not is_settled(sketch):
        sketch[_WAITING] -= 1
        place = sketch[_UNSETTLED + sketch[_WAITING]]
        ways = sketch[OPEN + place]
        spare = count_of(ways) - sketch[NEEDS + place]
        if spare < 0:
            return place
        if ways and not spare:
            lay(sketch, place, first_of(ways))
    return SOUND
