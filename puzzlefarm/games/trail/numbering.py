"""Which squares of a path get numbers. Here a square is known by its index along the path."""

from typing import NamedTuple

from puzzlefarm.games.trail.counter import KEPT_SLOTS, Layout, count_solutions
from puzzlefarm.games.trail.model import MOST_PLACES
from puzzlefarm.kit.draws import Draws, below, between
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import Slots, slots

_UNIQUE, _RIVALLED, _UNPROVED = range(3)
_CHANCE = 256


class Draft(NamedTuple):
    layout: Layout
    length: int
    path: Slots[int]
    numbered: Slots[bool]
    """By index. Both ends always are."""
    steps: int
    """For each search."""


@kernel
def list_numbers(draft: Draft, numbers: Slots[int]) -> int:
    """Write out their places in order, and give how many there are."""
    count = 0
    for index in range(draft.length):
        numbers[count] = draft.path[index]
        count += draft.numbered[index]
    return count


@kernel
def longest_run(draft: Draft) -> int:
    longest = run = 0
    for index in range(draft.length):
        run = run + 1 if draft.numbered[index] else 0
        longest = max(longest, run)
    return longest


@kernel
def space_out(draft: Draft, count: int, draws: Draws) -> None:
    """Start afresh with up to `count` numbers, each near its even share of the way."""
    last, legs = draft.length - 1, count - 1
    play = last // legs // 2
    for index in range(draft.length):
        draft.numbered[index] = index == 0 or index == last
    for leg in range(1, legs):
        draft.numbered[leg * last // legs + between(draws, -play, play)] = True


@kernel
def add_until_unique(draft: Draft, most: int) -> bool:
    """Add numbers until no rival is left. False if that would take more than `most` in all."""
    rival = slots(MOST_PLACES, most)
    for _ in range(list_numbers(draft, rival), most):
        verdict = _seek_rival(draft, rival)
        if verdict == _UNIQUE:
            return True
        draft.numbered[_against(draft, rival) if verdict == _RIVALLED else _loneliest(draft)] = True
    return _seek_rival(draft, rival) == _UNIQUE


@kernel
def thin(draft: Draft, draws: Draws) -> None:
    """Take out each number that the path stays unique without, the most crowded first."""
    rival, tried = slots(MOST_PLACES, draft.length), slots(MOST_PLACES, True)
    for index in range(draft.length):
        tried[index] = not draft.numbered[index]
    while True:
        chosen, least = 0, MOST_PLACES * _CHANCE
        for index in range(1, draft.length - 1):
            if not tried[index]:
                room = _room(draft, index) * _CHANCE + below(draws, _CHANCE)
                if room < least:
                    chosen, least = index, room
        if not chosen:
            return
        tried[chosen], draft.numbered[chosen] = True, False
        draft.numbered[chosen] = _seek_rival(draft, rival) != _UNIQUE


@kernel
def _seek_rival(draft: Draft, rival: Slots[int]) -> int:
    numbers, kept = slots(MOST_PLACES, draft.length), slots(KEPT_SLOTS, draft.length)
    last = list_numbers(draft, numbers)
    counted = count_solutions(draft.layout, numbers, last, 2, draft.steps, kept)
    if counted.found < 2:
        return _UNPROVED if counted.gave_up else _UNIQUE
    # The true path's ways are favoured, so it is the first to be found.
    for index in range(draft.length):
        rival[index] = kept[MOST_PLACES + index]
    return _RIVALLED


@kernel
def _against(draft: Draft, rival: Slots[int]) -> int:
    """The first unnumbered square from where the rival leaves the path.

    Read from the other end it leaves at another square. One that rules the rival out is better, and so is
    one that has room.
    """
    best, chosen = -1, 0
    for stride in range(-1, 2, 2):
        index = 0 if stride > 0 else draft.length - 1
        while rival[index] == draft.path[index]:
            index += stride
        # Were all the rest numbered, the rival could not have left.
        while draft.numbered[index]:
            index += stride
        room = _room(draft, index)
        merit = room + MOST_PLACES * (2 * (room > 1) + _rules_out(draft, rival, index))
        if merit > best:
            best, chosen = merit, index
    return chosen


@kernel
def _rules_out(draft: Draft, rival: Slots[int], index: int) -> bool:
    """Whether the rival comes to this square between two other numbers than the path does."""
    before, after = index - _gap(draft, index, -1), index + _gap(draft, index, 1)
    inside = False
    for step in range(draft.length):
        if rival[step] == draft.path[index]:
            break
        inside ^= rival[step] == draft.path[before] or rival[step] == draft.path[after]
    return not inside


@kernel
def _loneliest(draft: Draft) -> int:
    """The unnumbered square with most room."""
    best = 0
    for index in range(1, draft.length - 1):
        if not draft.numbered[index]:
            best = max(best, _room(draft, index) * MOST_PLACES + index)
    return best % MOST_PLACES


@kernel
def _room(draft: Draft, index: int) -> int:
    """The steps from a square that is not an end to the nearest other number."""
    return min(_gap(draft, index, -1), _gap(draft, index, 1))


@kernel
def _gap(draft: Draft, index: int, stride: int) -> int:
    gap = 1
    while not draft.numbered[index + gap * stride]:
        gap += 1
    return gap
