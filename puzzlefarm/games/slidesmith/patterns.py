"""Finds a round's pattern by generate-and-test, with candidates from random walks.

A pattern is fair if it costs the same from every board that the previous round can leave.
"""

from typing import NamedTuple

from puzzlefarm.games.slidesmith.boards import (
    Board,
    Pattern,
    around,
    cut_out,
    filled,
    gap_of,
    line_between,
    matches,
    slide,
)
from puzzlefarm.games.slidesmith.constants import MADE, NO_PATTERN, STEP_LIMIT, WRONG_FINISH
from puzzlefarm.games.slidesmith.solver import Search, clear_finishes, cost_from, keep_finishes
from puzzlefarm.games.slidesmith.walls import Reach
from puzzlefarm.kit.budget import is_spent, spend
from puzzlefarm.kit.draws import Draws, below
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import any_of

_CANDIDATES = 100
"""The number of patterns to test for one round before the try is rejected."""
_STEPS_A_CANDIDATE = 20


class TryState(NamedTuple):
    """The state that the rounds of one try share."""

    walled: Reach
    open: Reach
    """The legal taps with the walls taken out. `walled` has them with the walls in place."""
    draws: Draws
    fair: int


@kernel
def find_pattern(search: Search, state: TryState, round_: int, tiles: int, cost: int) -> tuple[int, Pattern]:
    """Return an outcome and, if that is MADE, a pattern. Its finishes are then the next frontier."""
    start, end = search.starts[round_], search.starts[round_ + 1]
    outcome, pattern = NO_PATTERN, Pattern(Board(0, 0, 0), 0)
    for _ in range(_CANDIDATES):
        spend(search.budget, _STEPS_A_CANDIDATE + end)
        source = start + below(state.draws, end - start)
        pattern = _candidate(search.boards[source], state, tiles, cost)
        if _is_fresh(search, pattern, end) and _none_shorter(search, state, source, pattern, cost):
            outcome = MADE if _costs_the_same(search, state, round_, source, pattern, cost) else WRONG_FINISH
        if is_spent(search.budget):
            return STEP_LIMIT, pattern
        if outcome == MADE:
            break
    return outcome, pattern


@kernel
def _candidate(board: Board, state: TryState, tiles: int, cost: int) -> Pattern:
    """Return a pattern that costs at most `cost`: tap at random, then grow a shape from the last tile tapped.

    A shorter last tap would not move that tile, so the pattern has few finishes. That keeps the next frontier
    small, and the next round easier to make fair.
    """
    gap, tapped = gap_of(board), 0
    taps = state.walled[gap] ^ 1 << gap
    for _ in range(cost):
        if not taps:
            break
        tap = any_of(state.draws, taps)
        board, tapped = slide(board, gap, tap), line_between(gap, tap) & around(1 << tap)
        gap, taps = tap, state.walled[tap] & ~state.walled[gap]
    shape = tapped
    for _ in range(tiles - 1):
        shape |= 1 << any_of(state.draws, around(shape) & filled(board) & ~shape)
    return cut_out(board, shape)


@kernel
def _is_fresh(search: Search, pattern: Pattern, end: int) -> bool:
    """Return whether the pattern matches no board of any frontier so far.

    This also rules out repeats, because an earlier pattern matches the frontier that it left.
    """
    index = end - 1
    while index >= 0 and not matches(search.boards[index], pattern):
        index -= 1
    return index < 0


@kernel
def _none_shorter(search: Search, state: TryState, source: int, pattern: Pattern, cost: int) -> bool:
    """Return whether no finish is shorter than `cost` without the walls, and therefore none with them."""
    return cost_from(search, source, pattern, state.open, cost - 1) == cost


@kernel
def _costs_the_same(
    search: Search, state: TryState, round_: int, source: int, pattern: Pattern, cost: int
) -> bool:
    """Return whether the pattern costs `cost` from every frontier board, and build the next frontier.

    If the recipe turns fairness off, a board may cost more, but never less.
    """
    clear_finishes(search, round_)
    for index in range(search.starts[round_], search.starts[round_ + 1]):
        if index != source and not _none_shorter(search, state, index, pattern, cost):
            return False
        if not keep_finishes(search, round_, index, pattern, state.walled, cost) and state.fair:
            return False
    return True
