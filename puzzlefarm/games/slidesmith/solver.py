"""Shortest finishes, and the frontiers that they leave.

Two taps along one line do what one tap or none would, so a shortest finish turns at every tap.
A tile that has just moved is then in neither of the next two lines: it moves at most once in three taps.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.slidesmith.boards import (
    EVERY_CELL,
    Board,
    Pattern,
    filled,
    gap_of,
    matches,
    nearly_matches,
    same,
    slide,
)
from puzzlefarm.games.slidesmith.constants import DEEPEST, MOST_BOARDS
from puzzlefarm.games.slidesmith.model import CELLS, ROUNDS, Solution
from puzzlefarm.games.slidesmith.walls import Reach
from puzzlefarm.kit.budget import Budget, is_spent, spend, steps_left
from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.masks import Mask, count_of, first_of, less_first
from puzzlefarm.kit.slots import Slots, slots

Places = NDArray[np.uint8]
"""The taps of a whole run, one round after another."""

MOST_PLACES = ROUNDS * DEEPEST
_LEVELS = DEEPEST + 1
_ROUTE_SLOTS = MOST_BOARDS * DEEPEST
_MARKS = ROUNDS + 2


class Search(NamedTuple):
    """The frontiers of one run, each after the one before, and the line of taps being tried."""

    boards: Slots[Board]
    starts: Slots[int]
    """Round n, from 0, is played from the boards `starts[n]` up to `starts[n + 1]`."""
    parents: Slots[int]
    routes: Slots[np.uint8]
    """For each board, `DEEPEST` slots that hold the taps from its parent."""
    line: Slots[Board]
    gaps: Slots[int]
    """Along the line. A tap leaves the gap where it fell, so from 1 on these are the taps."""
    untried: Slots[Mask]
    budget: Budget


@inlined
def blank_search(budget: Budget) -> Search:
    return Search(
        slots(MOST_BOARDS, Board(0, 0, 0)),
        slots(_MARKS, 0),
        slots(MOST_BOARDS, 0),
        slots(_ROUTE_SLOTS, np.uint8(0)),
        slots(_LEVELS, Board(0, 0, 0)),
        slots(_LEVELS, 0),
        slots(_LEVELS, 0),
        budget,
    )


@kernel
def begin(search: Search, board: Board) -> None:
    search.boards[0] = board
    search.starts[0], search.starts[1] = 0, 1


@kernel
def forget_finishes(search: Search, round_: int) -> None:
    """Empty the frontier that this round leaves."""
    search.starts[round_ + 2] = search.starts[round_ + 1]


@kernel
def give_up(search: Search) -> None:
    spend(search.budget, max(0, steps_left(search.budget) + 1))


@kernel
def cost_from(search: Search, source: int, pattern: Pattern, reach: Reach, most: int) -> int:
    """The fewest taps from a frontier's board, or one more than `most` if that is too few."""
    for cost in range(most + 1):
        if _finishes(search, source, pattern, reach, cost, -1):
            return cost
    return most + 1


@kernel
def keep_finishes(
    search: Search, round_: int, source: int, pattern: Pattern, reach: Reach, cost: int
) -> bool:
    """Add what each finish of that cost leaves to the next frontier, and say if there was any.

    No finish may be shorter.
    """
    return _finishes(search, source, pattern, reach, cost, round_)


@kernel
def _finishes(search: Search, source: int, pattern: Pattern, reach: Reach, cost: int, round_: int) -> bool:
    """With no round to keep them for, it stops at the first finish, whose taps stay in `gaps`."""
    line, gaps, untried = search.line, search.gaps, search.untried
    board = search.boards[source]
    spend(search.budget, 1)
    if cost == 0:
        found = matches(board, pattern)
        if found and round_ >= 0:
            _keep(search, round_, source, board, cost)
        return found
    gap = gap_of(board)
    line[0], gaps[0], untried[0] = board, gap, reach[gap] ^ 1 << gap
    found, depth, steps_a_board = False, 0, (count_of(filled(pattern.tiles)) + 3) // 4
    while depth >= 0 and not is_spent(search.budget):
        if not untried[depth]:
            depth -= 1
            continue
        gap, tap = gaps[depth], first_of(untried[depth])
        untried[depth], gaps[depth + 1] = less_first(untried[depth]), tap
        board, turns, left = slide(line[depth], gap, tap), reach[tap] & ~reach[gap], cost - depth - 1
        spend(search.budget, steps_a_board)
        if left == 0:
            if matches(board, pattern):
                if round_ < 0:
                    return True
                found = True
                _keep(search, round_, source, board, cost)
        elif _within_reach(board, pattern, turns, left):
            depth += 1
            line[depth], untried[depth] = board, turns
    return found


@kernel
def _within_reach(board: Board, pattern: Pattern, turns: Mask, taps: int) -> bool:
    """False only if that many taps are too few. The last tap moves no tile outside `turns`."""
    steps = (taps + 2) // 3
    # Three steps take some tile of each colour almost anywhere, so the test would seldom pay.
    return steps > 2 or nearly_matches(board, pattern, turns if taps == 1 else EVERY_CELL, steps)


@kernel
def _keep(search: Search, round_: int, source: int, board: Board, cost: int) -> None:
    start, end = search.starts[round_ + 1], search.starts[round_ + 2]
    spend(search.budget, (end - start) // 8)
    for index in range(start, end):
        if same(search.boards[index], board):
            return
    if end == MOST_BOARDS:
        give_up(search)
        return
    search.boards[end], search.parents[end] = board, source
    for tap in range(cost):
        search.routes[end * DEEPEST + tap] = np.uint8(search.gaps[tap + 1])
    search.starts[round_ + 2] = end + 1


@kernel
def trace(search: Search, costs: NDArray[np.int64], places: Places) -> None:
    """Write the taps that lead to the first board of the last frontier."""
    index, end = search.starts[ROUNDS], 0
    for round_ in range(ROUNDS):
        end += costs[round_]
    for round_ in range(ROUNDS - 1, -1, -1):
        end -= costs[round_]
        for tap in range(costs[round_]):
            places[end + tap] = search.routes[index * DEEPEST + tap]
        index = search.parents[index]


def solution_of(costs: list[int], places: Places) -> Solution:
    cells, taps, start = tuple([CELLS[place] for place in places[: sum(costs)].tolist()]), [], 0
    for cost in costs:
        taps.append(cells[start : start + cost])
        start += cost
    return Solution(taps=tuple(taps))
