"""Finds shortest finishes by iterative-deepening depth-first search, pruned by a lower bound.

A *finish* is a sequence of taps that makes a round's pattern, and the round's *cost* is the length of the
shortest. A *frontier* holds every board that shortest finishes can leave at the start of a round. The
frontiers of a run share one array:

    boards    a | b c d | e f | ...      Round 0 is played from a, and round 1 from b, c and d.
    starts    0   1       4     6
    parents   -   0 0 0   1 3            e was reached from b, and f from d.

Two taps along one line do no more than one tap would, so a shortest finish turns at every tap. A tile that
has just moved is then in neither of the next two lines, so it moves at most once in three taps. That gives
the lower bound.
"""

from collections.abc import Iterable
from operator import mul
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
_START_SLOTS = ROUNDS + 2


class Search(NamedTuple):
    """The frontiers of one run, and the stack of the depth-first search (`line`, `gaps` and `untried`)."""

    boards: Slots[Board]
    starts: Slots[int]
    """Round n, counted from 0, is played from `boards[starts[n] : starts[n + 1]]`."""
    parents: Slots[int]
    routes: Slots[np.uint8]
    """For each board, `DEEPEST` slots that hold the taps from its parent."""
    line: Slots[Board]
    gaps: Slots[int]
    """The gap's place at each depth.

    A tap leaves the gap where it fell, so from index 1 these are the taps.
    """
    untried: Slots[Mask]
    budget: Budget


@inlined
def blank_search(budget: Budget) -> Search:
    return Search(
        slots(MOST_BOARDS, Board(0, 0, 0)),
        slots(_START_SLOTS, 0),
        slots(MOST_BOARDS, 0),
        slots(_ROUTE_SLOTS, np.uint8(0)),
        slots(_LEVELS, Board(0, 0, 0)),
        slots(_LEVELS, 0),
        slots(_LEVELS, 0),
        budget,
    )


@kernel
def start_search(search: Search, board: Board) -> None:
    """Make `board` the only board of the first frontier."""
    search.boards[0] = board
    search.starts[0], search.starts[1] = 0, 1


@kernel
def clear_finishes(search: Search, round_: int) -> None:
    """Empty the frontier that this round leaves."""
    search.starts[round_ + 2] = search.starts[round_ + 1]


@kernel
def give_up(search: Search) -> None:
    """Spend the rest of the budget, so that callers stop as they do at the step limit."""
    spend(search.budget, max(0, steps_left(search.budget) + 1))


@kernel
def cost_from(search: Search, source: int, pattern: Pattern, reach: Reach, most: int) -> int:
    """Return the fewest taps that finish from the board at index `source`, or `most + 1` if none is found."""
    for cost in range(most + 1):
        if _finishes(search, source, pattern, reach, cost, -1):
            return cost
    return most + 1


@kernel
def keep_finishes(
    search: Search, round_: int, source: int, pattern: Pattern, reach: Reach, cost: int
) -> bool:
    """Add the board left by each finish of `cost` taps to the next frontier. Return whether there was any.

    The caller must know that no finish is shorter.
    """
    return _finishes(search, source, pattern, reach, cost, round_)


@kernel
def _finishes(search: Search, source: int, pattern: Pattern, reach: Reach, cost: int, round_: int) -> bool:
    """Search for finishes of exactly `cost` taps, and return whether there is any.

    If `round_` is -1, it stops at the first finish and leaves its taps in `gaps`. Otherwise it adds every
    finish to the frontier that the round leaves.
    """
    line, gaps, untried = search.line, search.gaps, search.untried
    board = search.boards[source]
    spend(search.budget, 1)
    if cost == 0:
        found = matches(board, pattern)
        if found and round_ >= 0:
            _add_to_frontier(search, round_, source, board, cost)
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
                _add_to_frontier(search, round_, source, board, cost)
        elif _may_finish(board, pattern, turns, left):
            depth += 1
            line[depth], untried[depth] = board, turns
    return found


@kernel
def _may_finish(board: Board, pattern: Pattern, turns: Mask, taps: int) -> bool:
    """Return False only if `taps` taps cannot make the pattern. A last tap moves only tiles in `turns`."""
    steps = (taps + 2) // 3
    # In three steps some tile of each colour can reach almost any cell, so the test would seldom prune.
    return steps > 2 or nearly_matches(board, pattern, turns if taps == 1 else EVERY_CELL, steps)


@kernel
def _add_to_frontier(search: Search, round_: int, source: int, board: Board, cost: int) -> None:
    """Add a board and its taps to the next frontier, unless it is there already.

    Gives up if there is no room.
    """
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


@kernel
def width_after(search: Search, round_: int) -> int:
    """Return the number of boards in the frontier that this round leaves."""
    return search.starts[round_ + 2] - search.starts[round_ + 1]


def score_of(costs: Iterable[int], tiles: Iterable[int]) -> int:
    """Return the score of a run, given each round's cost and the number of tiles in its pattern."""
    return sum(map(mul, costs, tiles))


def solution_of(costs: list[int], places: Places) -> Solution:
    """Split the taps in `places` into rounds, and return them as a solution."""
    cells, taps, start = tuple([CELLS[place] for place in places[: sum(costs)].tolist()]), [], 0
    for cost in costs:
        taps.append(cells[start : start + cost])
        start += cost
    return Solution(taps=tuple(taps))
