"""Chooses which squares of a path get numbers, by counterexample-guided refinement.

Numbers start about evenly spaced. While the counter finds a rival (a second solution), a number is added
where the rival leaves the path. Thinning then greedily removes redundant numbers, if the recipe asks. In this
module a square is identified by its index along the path.
"""

from typing import NamedTuple

from puzzlefarm.games.trail.counter import KEPT_SLOTS, Layout, count_solutions
from puzzlefarm.games.trail.model import MOST_PLACES
from puzzlefarm.kit.draws import Draws, below, between
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import Slots, slots

_UNIQUE, _RIVALLED, _UNPROVED = range(3)
_NOISE = 256
"""The range of the random number that breaks ties."""


class Draft(NamedTuple):
    """A board that is being numbered, with its intended path."""

    layout: Layout
    length: int
    path: Slots[int]
    numbered: Slots[bool]
    """Whether each index along the path has a number. Both ends always do."""
    steps: int
    """The limit for each search for a rival."""


@kernel
def list_numbers(draft: Draft, numbers: Slots[int]) -> int:
    """Write the places of the numbers in order, and return how many there are."""
    count = 0
    for index in range(draft.length):
        numbers[count] = draft.path[index]
        count += draft.numbered[index]
    return count


@kernel
def longest_run(draft: Draft) -> int:
    """Return the most numbered squares that are consecutive along the path."""
    longest = run = 0
    for index in range(draft.length):
        run = run + 1 if draft.numbered[index] else 0
        longest = max(longest, run)
    return longest


@kernel
def longest_leg(draft: Draft) -> int:
    """Return the most steps from one number to the next."""
    longest = start = 0
    for index in range(draft.length):
        if draft.numbered[index]:
            longest, start = max(longest, index - start), index
    return longest


@kernel
def space_out(draft: Draft, count: int, draws: Draws) -> None:
    """Replace the numbers with up to `count` new ones, about evenly spaced along the path."""
    last, legs = draft.length - 1, count - 1
    jitter = last // legs // 2
    for index in range(draft.length):
        draft.numbered[index] = index == 0 or index == last
    for leg in range(1, legs):
        draft.numbered[leg * last // legs + between(draws, -jitter, jitter)] = True


@kernel
def add_until_unique(draft: Draft, most: int) -> bool:
    """Add numbers until no rival is left. Return False if that would take more than `most` in all."""
    rival = slots(MOST_PLACES, most)
    for _ in range(list_numbers(draft, rival), most):
        verdict = _seek_rival(draft, rival)
        if verdict == _UNIQUE:
            return True
        draft.numbered[_index_against(draft, rival) if verdict == _RIVALLED else _most_isolated(draft)] = True
    return _seek_rival(draft, rival) == _UNIQUE


@kernel
def thin(draft: Draft, draws: Draws) -> None:
    """Remove each number without which the path is still proved unique, the most crowded first."""
    rival, tried = slots(MOST_PLACES, draft.length), slots(MOST_PLACES, True)
    for index in range(draft.length):
        tried[index] = not draft.numbered[index]
    while True:
        chosen, least = 0, MOST_PLACES * _NOISE
        for index in range(1, draft.length - 1):
            if not tried[index]:
                clearance = _clearance(draft, index) * _NOISE + below(draws, _NOISE)
                if clearance < least:
                    chosen, least = index, clearance
        if not chosen:
            return
        tried[chosen], draft.numbered[chosen] = True, False
        draft.numbered[chosen] = _seek_rival(draft, rival) != _UNIQUE


@kernel
def _seek_rival(draft: Draft, rival: Slots[int]) -> int:
    """Return `_UNIQUE`, `_UNPROVED` if the steps ran out, or `_RIVALLED` with the other path in `rival`."""
    numbers, kept = slots(MOST_PLACES, draft.length), slots(KEPT_SLOTS, draft.length)
    last = list_numbers(draft, numbers)
    counted = count_solutions(draft.layout, numbers, last, 2, draft.steps, kept)
    if counted.found < 2:
        return _UNPROVED if counted.gave_up else _UNIQUE
    # The search guesses the true path's links first, so the rival is the second path found.
    for index in range(draft.length):
        rival[index] = kept[MOST_PLACES + index]
    return _RIVALLED


@kernel
def _index_against(draft: Draft, rival: Slots[int]) -> int:
    """Choose the square to number: the first unnumbered one from where the rival leaves the path.

    Each end of the path gives one such square. Prefer one that is not next to a number, then one that rules
    the rival out, then the one with more clearance.
    """
    best, chosen = -1, 0
    for stride in range(-1, 2, 2):
        index = 0 if stride > 0 else draft.length - 1
        while rival[index] == draft.path[index]:
            index += stride
        # An unnumbered square lies ahead, or else the rival could not have left the path.
        while draft.numbered[index]:
            index += stride
        clearance = _clearance(draft, index)
        merit = clearance + MOST_PLACES * (2 * (clearance > 1) + _rules_out(draft, rival, index))
        if merit > best:
            best, chosen = merit, index
    return chosen


@kernel
def _rules_out(draft: Draft, rival: Slots[int], index: int) -> bool:
    """Return whether the rival reaches this square between a different pair of numbers than the path does."""
    before, after = index - _gap(draft, index, -1), index + _gap(draft, index, 1)
    inside = False
    for step in range(draft.length):
        if rival[step] == draft.path[index]:
            break
        inside ^= rival[step] == draft.path[before] or rival[step] == draft.path[after]
    return not inside


@kernel
def _most_isolated(draft: Draft) -> int:
    """Return the unnumbered square that is furthest along the path from any number."""
    best = 0
    for index in range(1, draft.length - 1):
        if not draft.numbered[index]:
            best = max(best, _clearance(draft, index) * MOST_PLACES + index)
    return best % MOST_PLACES


@kernel
def _clearance(draft: Draft, index: int) -> int:
    """Return the steps along the path from a square to the nearest other number. It must not be an end."""
    return min(_gap(draft, index, -1), _gap(draft, index, 1))


@kernel
def _gap(draft: Draft, index: int, stride: int) -> int:
    gap = 1
    while not draft.numbered[index + gap * stride]:
        gap += 1
    return gap
