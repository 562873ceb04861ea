"""Counts paths by backtracking search with constraint propagation.

The search guesses that a link is part of the path, deduces all it can (`links.py` and `regions.py`), and cuts
the link when it backtracks. It prefers to guess at squares where it has often failed, much like the dom/wdeg
heuristic, and restarts at geometrically growing intervals.
"""

from typing import NamedTuple

from puzzlefarm.games.trail.constants import FIRST_RESTART
from puzzlefarm.games.trail.links import (
    LAID,
    LOGGED,
    NEAREST,
    NEEDS,
    NO_CONFLICT,
    OPEN,
    PLACES,
    STATE_SLOTS,
    State,
    begin,
    cut,
    is_propagated,
    lay,
    neighbour,
    opposite,
    propagate,
    undo,
)
from puzzlefarm.games.trail.model import MOST_PLACES
from puzzlefarm.games.trail.regions import parity_conflict, region_conflict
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
    """For each place, the directions that are not blocked by a wall or the edge."""
    favoured: Slots[int]
    """For each place, the directions to guess first."""


class Counted(NamedTuple):
    """The result of a count, with the measures for the grade."""

    found: int
    gave_up: bool
    guesses: int
    unsure: int
    """How many squares still lacked a link when the first guess was made."""


@kernel
def count_solutions(
    layout: Layout, numbers: Slots[int], last: int, most: int, steps: int, kept: Slots[int]
) -> Counted:
    """Count up to `most` paths, writing the first two to `kept`. `numbers` has the places of 1 to `last`."""
    state, ends, failures = slots(STATE_SLOTS, last), slots(MOST_PLACES, last), slots(MOST_PLACES, last)
    # Each guess lays a link, so the search is never as deep as the number of squares.
    guessed, logged = slots(MOST_PLACES, last), slots(MOST_PLACES, last)
    begin(state, layout.height, layout.width, layout.exits, numbers, last)
    for place in range(state[PLACES]):
        failures[place] = 1
    found = depth = guesses = unsure = 0
    restart = FIRST_RESTART
    for step in range(steps):
        if step == restart and found < 2:
            # An early guess may have been a bad one. Restart, but keep the counts of failures.
            begin(state, layout.height, layout.width, layout.exits, numbers, last)
            found, depth, restart = 0, 0, restart + restart // 2
        conflict, count = _deduce(state, ends, numbers)
        if conflict == NO_CONFLICT and count:
            place = _place_to_guess(state, ends, count, failures)
            ways = state[OPEN + place]
            way = first_of(ways & layout.favoured[place] or ways)
            guessed[depth], logged[depth] = place << 2 | way, state[LOGGED]
            depth, guesses, unsure = depth + 1, guesses + 1, max(unsure, count)
            lay(state, place, way)
            continue
        if conflict == NO_CONFLICT:
            if found < 2:
                _trace(state, numbers[0], kept, found * MOST_PLACES)
            found += 1
        if found == most or not depth:
            return Counted(found, False, guesses, unsure)
        depth -= 1
        place, way = guessed[depth] >> 2, guessed[depth] & 3
        if conflict != NO_CONFLICT:
            failures[conflict] += 1
            failures[place] += 1
        undo(state, logged[depth])
        cut(state, place, way)
    return Counted(found, True, guesses, unsure)


@kernel
def _deduce(state: State, ends: Slots[int], numbers: Slots[int]) -> tuple[int, int]:
    """Apply every rule until none helps, and list in `ends` the squares that still lack a link.

    Returns the place of a conflict, or `NO_CONFLICT`, and the length of that list.
    """
    while True:
        conflict, count = propagate(state), 0
        if conflict != NO_CONFLICT:
            return conflict, count
        for place in range(state[PLACES]):
            ends[count] = place
            count += state[NEEDS + place] != 0
        conflict = region_conflict(state, ends, count, numbers)
        if conflict != NO_CONFLICT:
            return conflict, count
        if is_propagated(state):
            return parity_conflict(state, ends, count), count


@kernel
def _place_to_guess(state: State, ends: Slots[int], count: int, failures: Slots[int]) -> int:
    """Choose a square, preferring one that has often failed, has few open links, and leads from a number."""
    best = 0
    for index in range(count):
        place = ends[index]
        doublings = 4 - count_of(state[OPEN + place]) + (state[NEAREST + place] != 0)
        priority = failures[place] << doublings
        best = max(best, priority * MOST_PLACES + place)
    return best % MOST_PLACES


@kernel
def _trace(state: State, place: int, kept: Slots[int], start: int) -> None:
    """Write a finished path, which begins at `place`, to `kept` from index `start`."""
    kept[start], behind = place, 0
    for index in range(1, state[PLACES]):
        way = first_of(state[LAID + place] & ~behind)
        place, behind = neighbour(state, place, way), 1 << opposite(way)
        kept[start + index] = place
