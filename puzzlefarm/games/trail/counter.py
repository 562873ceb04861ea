"""Counts the paths of a board, by guessing links and following each guess as far as reasoning goes."""

from typing import NamedTuple

from puzzlefarm.games.trail.constants import FIRST_RESTART
from puzzlefarm.games.trail.links import (
    LAID,
    LOGGED,
    NEAREST,
    NEEDS,
    OPEN,
    PLACES,
    SKETCH_SLOTS,
    SOUND,
    Sketch,
    begin,
    cut,
    is_settled,
    lay,
    neighbour,
    opposite,
    settle,
    undo,
)
from puzzlefarm.games.trail.model import MOST_PLACES
from puzzlefarm.games.trail.regions import cut_off, unbalanced
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import count_of, first_of
from puzzlefarm.kit.slots import Slots, slots

KEPT_SLOTS = 2 * MOST_PLACES
"""Room for the first two paths. The second starts at `MOST_PLACES`."""


class Layout(NamedTuple):
    """A board without its numbers."""

    height: int
    width: int
    exits: Slots[int]
    """By place: the ways out that meet no wall."""
    favoured: Slots[int]
    """By place: the ways to guess first."""


class Counted(NamedTuple):
    found: int
    gave_up: bool
    guesses: int
    unsure: int
    """The squares that still lacked a link when the first guess was made."""


@kernel
def count_solutions(
    layout: Layout, numbers: Slots[int], last: int, most: int, steps: int, kept: Slots[int]
) -> Counted:
    """Count up to `most`. `numbers` holds the places of 1 to `last`."""
    sketch, ends, trouble = slots(SKETCH_SLOTS, last), slots(MOST_PLACES, last), slots(MOST_PLACES, last)
    # Each guess lays a link, so fewer are held at once than there are squares.
    guessed, logged = slots(MOST_PLACES, last), slots(MOST_PLACES, last)
    begin(sketch, layout.height, layout.width, layout.exits, numbers, last)
    for place in range(sketch[PLACES]):
        trouble[place] = 1
    found = held = guesses = unsure = 0
    restart = FIRST_RESTART
    for step in range(steps):
        if step == restart and found < 2:
            # An early guess may have been a bad one. Begin again, knowing now where the trouble lies.
            begin(sketch, layout.height, layout.width, layout.exits, numbers, last)
            found, held, restart = 0, 0, restart + restart // 2
        broken, count = _reason(sketch, ends, numbers)
        if broken == SOUND and count:
            place = _most_pressing(sketch, ends, count, trouble)
            ways = sketch[OPEN + place]
            way = first_of(ways & layout.favoured[place] or ways)
            guessed[held], logged[held] = place << 2 | way, sketch[LOGGED]
            held, guesses, unsure = held + 1, guesses + 1, max(unsure, count)
            lay(sketch, place, way)
            continue
        if broken == SOUND:
            if found < 2:
                _trace(sketch, numbers[0], kept, found * MOST_PLACES)
            found += 1
        if found == most or not held:
            return Counted(found, False, guesses, unsure)
        held -= 1
        place, way = guessed[held] >> 2, guessed[held] & 3
        if broken != SOUND:
            trouble[broken] += 1
            trouble[place] += 1
        undo(sketch, logged[held])
        cut(sketch, place, way)
    return Counted(found, True, guesses, unsure)


@kernel
def _reason(sketch: Sketch, ends: Slots[int], numbers: Slots[int]) -> tuple[int, int]:
    """Gives where the sketch broke down, and how many squares lack a link. Lists those in `ends`."""
    while True:
        broken, count = settle(sketch), 0
        if broken != SOUND:
            return broken, count
        for place in range(sketch[PLACES]):
            ends[count] = place
            count += sketch[NEEDS + place] != 0
        broken = cut_off(sketch, ends, count, numbers)
        if broken != SOUND:
            return broken, count
        if is_settled(sketch):
            return unbalanced(sketch, ends, count), count


@kernel
def _most_pressing(sketch: Sketch, ends: Slots[int], count: int, trouble: Slots[int]) -> int:
    """Where to guess: at a square that has often broken down, has few ways out, and leads from a number."""
    best = 0
    for index in range(count):
        place = ends[index]
        doublings = 4 - count_of(sketch[OPEN + place]) + (sketch[NEAREST + place] != 0)
        urgency = trouble[place] << doublings
        best = max(best, urgency * MOST_PLACES + place)
    return best % MOST_PLACES


@kernel
def _trace(sketch: Sketch, place: int, kept: Slots[int], start: int) -> None:
    """Write out a finished path, from its first place."""
    kept[start], behind = place, 0
    for index in range(1, sketch[PLACES]):
        way = first_of(sketch[LAID + place] & ~behind)
        place, behind = neighbour(sketch, place, way), 1 << opposite(way)
        kept[start + index] = place
