"""The counter's search state, and constraint propagation on it, with an undo log for backtracking.

A link between two neighbouring squares is laid (on the path), cut (not on it) or open (undecided). Laid links
join squares into segments. Only a segment's two ends matter: each records the other end, its mate, and the
nearest number along the segment. A link stays open only while laying it would break no rule.

    a─·─3─4─·─b    MATE[a] = b    NEAREST[a] = 3    JOINED[3] = 1
                   MATE[b] = a    NEAREST[b] = 4

The whole state is one array of integers:

    | OPEN | LAID | NEEDS | MATE | NEAREST | JOINED | pending places | undo log | strides | counts |
"""

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.trail.model import MOST_LINKS, MOST_PLACES
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import count_of, first_of, less_first
from puzzlefarm.kit.slots import Slots

Places = NDArray[np.uint8]

UP, LEFT, RIGHT, DOWN = range(4)
"""The ways, or directions, out of a square. A set of them is a bit mask."""

State = Slots[int]
"""The array drawn above. The constants below are offsets into it."""
OPEN, LAID, NEEDS, MATE, NEAREST, JOINED, _PENDING = (table * MOST_PLACES for table in range(7))
"""`OPEN` and `LAID` hold each place's ways, and `NEEDS` counts the links that it lacks.

`JOINED` is indexed by number, and says whether that number is already connected to the next.
"""
_LOG = _PENDING + MOST_PLACES + 2 * MOST_LINKS
_STRIDES = _LOG + 2 * MOST_LINKS + 9 * MOST_PLACES
PLACES, NUMBERS, LOGGED, _PENDING_COUNT, STATE_SLOTS = range(_STRIDES + 4, _STRIDES + 9)

NO_CONFLICT = -1
"""Returned instead of the place of a conflict when there is none."""

_SLOT_BITS = STATE_SLOTS.bit_length()


@kernel
def opposite(way: int) -> int:
    return DOWN - way


@kernel
def way_between(place: int, other: int) -> int:
    """Return the direction from a square to one beside it."""
    if other < place:
        return LEFT if other == place - 1 else UP
    return RIGHT if other == place + 1 else DOWN


@kernel
def stride_of(way: int, width: int) -> int:
    """Return what a step in this direction adds to a place."""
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
def begin(state: State, height: int, width: int, exits: Slots[int], numbers: Slots[int], last: int) -> None:
    """Reset the state so that no link is laid. `numbers` holds the places of 1 to `last`."""
    places = height * width
    state[PLACES], state[NUMBERS], state[LOGGED], state[_PENDING_COUNT] = places, last, 0, places
    for way in range(4):
        state[_STRIDES + way] = stride_of(way, width)
    for place in range(places):
        state[OPEN + place], state[NEEDS + place] = exits[place], 2
        state[MATE + place] = state[_PENDING + place] = place
        state[LAID + place] = state[NEAREST + place] = state[JOINED + place] = 0
    state[NEEDS + numbers[0]] = state[NEEDS + numbers[last - 1]] = 1
    for index in range(last):
        state[NEAREST + numbers[index]] = index + 1
    for index in range(last):
        _cut_illegal(state, numbers[index])


@kernel
def neighbour(state: State, place: int, way: int) -> int:
    return place + state[_STRIDES + way]


@kernel
def _change(state: State, slot: int, value: int) -> None:
    """Set a slot, and log its index and old value for `undo`."""
    logged = state[LOGGED]
    state[_LOG + logged] = state[slot] << _SLOT_BITS | slot
    state[LOGGED], state[slot] = logged + 1, value


@kernel
def undo(state: State, logged: int) -> None:
    """Restore the fully propagated state whose log had `logged` entries."""
    for index in range(state[LOGGED] - 1, logged - 1, -1):
        entry = state[_LOG + index]
        state[entry & ((1 << _SLOT_BITS) - 1)] = entry >> _SLOT_BITS
    state[LOGGED], state[_PENDING_COUNT] = logged, 0


@kernel
def cut(state: State, place: int, way: int) -> None:
    """Close an open link, and queue both its squares for propagation."""
    other, pending = neighbour(state, place, way), state[_PENDING_COUNT]
    _change(state, OPEN + place, state[OPEN + place] ^ 1 << way)
    _change(state, OPEN + other, state[OPEN + other] ^ 1 << opposite(way))
    state[_PENDING + pending], state[_PENDING + pending + 1] = place, other
    state[_PENDING_COUNT] = pending + 2


@kernel
def lay(state: State, place: int, way: int) -> None:
    """Make an open link part of the path, which joins two segments."""
    other = neighbour(state, place, way)
    end, other_end = state[MATE + place], state[MATE + other]
    number, other_number = state[NEAREST + place], state[NEAREST + other]
    cut(state, place, way)
    _attach(state, place, way)
    _attach(state, other, opposite(way))
    _change(state, MATE + end, other_end)
    _change(state, MATE + other_end, end)
    if number and other_number:
        _change(state, JOINED + min(number, other_number), 1)
    elif number:
        _change(state, NEAREST + other_end, number)
    elif other_number:
        _change(state, NEAREST + end, other_number)
    _cut_illegal(state, end)
    _cut_illegal(state, other_end)


@kernel
def _attach(state: State, place: int, way: int) -> None:
    _change(state, LAID + place, state[LAID + place] | 1 << way)
    _change(state, NEEDS + place, state[NEEDS + place] - 1)
    while state[OPEN + place] and not state[NEEDS + place]:
        cut(state, place, first_of(state[OPEN + place]))


@kernel
def _cut_illegal(state: State, end: int) -> None:
    """Cut the links from a segment's end that would close a loop or join numbers that are not consecutive.

    In both of these, the link from a to b is cut:

        ┌─a        3─a b─5
        └─b
    """
    ways, mate, number = state[OPEN + end], state[MATE + end], state[NEAREST + end]
    while ways:
        way, ways = first_of(ways), less_first(ways)
        other = neighbour(state, end, way)
        other_number = state[NEAREST + other]
        if (other == mate) | ((number * other_number != 0) & (abs(number - other_number) != 1)):
            cut(state, end, way)


@kernel
def is_propagated(state: State) -> bool:
    return state[_PENDING_COUNT] == 0


@kernel
def propagate(state: State) -> int:
    """Lay the links of every pending square that has only as many open links as it needs.

    Returns a square that has too few, or `NO_CONFLICT`.
    """
    while not is_propagated(state):
        state[_PENDING_COUNT] -= 1
        place = state[_PENDING + state[_PENDING_COUNT]]
        ways = state[OPEN + place]
        spare = count_of(ways) - state[NEEDS + place]
        if spare < 0:
            return place
        if ways and not spare:
            lay(state, place, first_of(ways))
    return NO_CONFLICT
