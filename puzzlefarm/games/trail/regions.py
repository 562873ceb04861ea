"""What the counter learns by looking at the whole of a settled sketch."""

from puzzlefarm.games.trail.links import (
    JOINED,
    MATE,
    NEAREST,
    NEEDS,
    NUMBERS,
    OPEN,
    PLACES,
    SOUND,
    Sketch,
    cut,
    neighbour,
)
from puzzlefarm.games.trail.model import MOST_LINKS, MOST_PLACES
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import first_of, less_first
from puzzlefarm.kit.slots import Slots, slots

_NUMBER_SLOTS = MOST_PLACES + 2
_QUEUE_SLOTS = MOST_PLACES + 1
_DOOR_SLOTS = MOST_LINKS + 1
_NO_REGION = -1


@kernel
def unbalanced(sketch: Sketch, ends: Slots[int], count: int) -> int:
    """A link joins a dark square of a chessboard to a light one. So where open links hold squares together,
    the dark ones need as many as the light ones. Gives a square of a group in which they do not.

    1 · ·
    · 2 ·    Both ends are dark, so the dark squares need four links and the light ones six.
    """
    shades, queue = slots(MOST_PLACES, count), slots(_QUEUE_SLOTS, count)
    for place in range(sketch[PLACES]):
        shades[place] = 0
    for index in range(count):
        first = ends[index]
        if shades[first]:
            continue
        queue[0], shades[first], done, queued, balance = first, 1, 0, 1, 0
        while done < queued:
            place, done = queue[done], done + 1
            ways, shade = sketch[OPEN + place], shades[place]
            balance += shade * sketch[NEEDS + place]
            while ways:
                other, ways = neighbour(sketch, place, first_of(ways)), less_first(ways)
                queue[queued] = other
                queued += shades[other] == 0
                shades[other] = -shade
        if balance:
            return first
    return SOUND


@kernel
def cut_off(sketch: Sketch, ends: Slots[int], count: int, numbers: Slots[int]) -> int:
    """A region is a connected group of pieces without numbers, and its doors are its open links to the rest.

    The path goes into one from a number and comes out at the next, so a door is cut unless its number has
    such a partner at another. Gives a square of a region with no door left, or a number that can reach the
    next neither through a region nor at once.

    2 · · 3
      · ·
      6        The 6 has no 5 or 7 here, so it keeps out.
    """
    seen, queue, doors = slots(MOST_PLACES, count), slots(_QUEUE_SLOTS, count), slots(_DOOR_SLOTS, count)
    region_at, can_go_on = slots(_NUMBER_SLOTS, count), slots(_NUMBER_SLOTS, count)
    last = sketch[NUMBERS]
    for place in range(sketch[PLACES]):
        seen[place] = sketch[NEAREST + place]
    for number in range(last + 2):
        region_at[number], can_go_on[number] = _NO_REGION, 0
    for index in range(count):
        first = ends[index]
        if sketch[NEAREST + first]:
            can_go_on[sketch[NEAREST + first]] |= _touches_next(sketch, first)
        if seen[first]:
            continue
        queue[0], seen[first], done, queued, found = first, 1, 0, 1, 0
        while done < queued:
            place, done = queue[done], done + 1
            ways, mate = sketch[OPEN + place], sketch[MATE + place]
            queue[queued] = mate
            queued += seen[mate] == 0
            seen[mate] = 1
            while ways:
                way, ways = first_of(ways), less_first(ways)
                other = neighbour(sketch, place, way)
                number = sketch[NEAREST + other]
                # Written first and counted only if wanted, which spares branches that cannot be predicted.
                queue[queued], doors[found] = other, place << 2 | way
                queued += seen[other] == 0
                found += number != 0
                seen[other], region_at[number] = 1, first
        region_at[0], kept = _NO_REGION, 0
        for door in range(found):
            place, way = doors[door] >> 2, doors[door] & 3
            number = sketch[NEAREST + neighbour(sketch, place, way)]
            onwards = region_at[number + 1] == first and not sketch[JOINED + number]
            can_go_on[number] |= onwards
            if onwards or (region_at[number - 1] == first and not sketch[JOINED + number - 1]):
                kept += 1
            else:
                cut(sketch, place, way)
        if not kept:
            return first
    for number in range(1, last):
        if not (can_go_on[number] | sketch[JOINED + number]):
            return numbers[number - 1]
    return SOUND


@kernel
def _touches_next(sketch: Sketch, end: int) -> bool:
    ways, touches = sketch[OPEN + end], False
    while ways:
        other, ways = neighbour(sketch, end, first_of(ways)), less_first(ways)
        touches |= sketch[NEAREST + other] == sketch[NEAREST + end] + 1
    return touches
