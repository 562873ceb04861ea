"""Prunes the counter's search with two global tests, chessboard parity and connectivity.

Both use breadth-first search over the open links of a fully propagated state.
"""

from puzzlefarm.games.trail.links import (
    JOINED,
    MATE,
    NEAREST,
    NEEDS,
    NO_CONFLICT,
    NUMBERS,
    OPEN,
    PLACES,
    State,
    cut,
    neighbour,
)
from puzzlefarm.games.trail.model import MOST_LINKS, MOST_PLACES
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import first_of, less_first
from puzzlefarm.kit.slots import Slots, slots

_NUMBER_SLOTS = MOST_PLACES + 2
_QUEUE_SLOTS = MOST_PLACES + 1
_ENTRY_SLOTS = MOST_LINKS + 1
_NO_REGION = -1


@kernel
def parity_conflict(state: State, ends: Slots[int], count: int) -> int:
    """Return a square of a connected group whose colours do not balance, or `NO_CONFLICT`.

    A link joins a dark square of a chessboard to a light one. So in a group connected by open links, the dark
    squares must need as many links as the light ones.

        1 · ·
        · 2 ·    Both ends are dark, so the dark squares need four links and the light ones six.
    """
    colours, queue = slots(MOST_PLACES, count), slots(_QUEUE_SLOTS, count)
    for place in range(state[PLACES]):
        colours[place] = 0
    for index in range(count):
        first = ends[index]
        if colours[first]:
            continue
        queue[0], colours[first], done, queued, balance = first, 1, 0, 1, 0
        while done < queued:
            place, done = queue[done], done + 1
            ways, colour = state[OPEN + place], colours[place]
            balance += colour * state[NEEDS + place]
            while ways:
                other, ways = neighbour(state, place, first_of(ways)), less_first(ways)
                queue[queued] = other
                queued += colours[other] == 0
                colours[other] = -colour
        if balance:
            return first
    return NO_CONFLICT


@kernel
def region_conflict(state: State, ends: Slots[int], count: int, numbers: Slots[int]) -> int:
    """Cut the entries to regions that the path cannot use, and return a conflict's place or `NO_CONFLICT`.

    A region is a connected group of segments without numbers, and its entries are its open links to numbered
    segments. The path enters a region from one number and leaves it for the next. So an entry is cut unless
    the region also touches the number before or after, and those two are not joined yet.

        2 · · 3
          · ·
          6        The region touches no 5 or 7, so the entry from 6 is cut.

    A conflict is a region with no entry left, or a number that can reach the next neither directly nor
    through a region.
    """
    seen, queue, entries = slots(MOST_PLACES, count), slots(_QUEUE_SLOTS, count), slots(_ENTRY_SLOTS, count)
    region_at, can_go_on = slots(_NUMBER_SLOTS, count), slots(_NUMBER_SLOTS, count)
    last = state[NUMBERS]
    for place in range(state[PLACES]):
        seen[place] = state[NEAREST + place]
    for number in range(last + 2):
        region_at[number], can_go_on[number] = _NO_REGION, 0
    for index in range(count):
        first = ends[index]
        if state[NEAREST + first]:
            can_go_on[state[NEAREST + first]] |= _touches_next(state, first)
        if seen[first]:
            continue
        queue[0], seen[first], done, queued, found = first, 1, 0, 1, 0
        while done < queued:
            place, done = queue[done], done + 1
            ways, mate = state[OPEN + place], state[MATE + place]
            queue[queued] = mate
            queued += seen[mate] == 0
            seen[mate] = 1
            while ways:
                way, ways = first_of(ways), less_first(ways)
                other = neighbour(state, place, way)
                number = state[NEAREST + other]
                # Always write, and advance the count only if needed, to avoid unpredictable branches.
                queue[queued], entries[found] = other, place << 2 | way
                queued += seen[other] == 0
                found += number != 0
                seen[other], region_at[number] = 1, first
        region_at[0], kept = _NO_REGION, 0
        for entry in range(found):
            place, way = entries[entry] >> 2, entries[entry] & 3
            number = state[NEAREST + neighbour(state, place, way)]
            onwards = region_at[number + 1] == first and not state[JOINED + number]
            can_go_on[number] |= onwards
            if onwards or (region_at[number - 1] == first and not state[JOINED + number - 1]):
                kept += 1
            else:
                cut(state, place, way)
        if not kept:
            return first
    for number in range(1, last):
        if not (can_go_on[number] | state[JOINED + number]):
            return numbers[number - 1]
    return NO_CONFLICT


@kernel
def _touches_next(state: State, end: int) -> bool:
    ways, touches = state[OPEN + end], False
    while ways:
        other, ways = neighbour(state, end, first_of(ways)), less_first(ways)
        touches |= state[NEAREST + other] == state[NEAREST + end] + 1
    return touches
