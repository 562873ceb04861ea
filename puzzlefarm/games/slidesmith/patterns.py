"""Finds a round's pattern: one that costs the same from every board that the last round can leave."""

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
from puzzlefarm.games.slidesmith.solver import (
    Search,
    cost_from,
    forget_finishes,
    keep_finishes,
)
from puzzlefarm.games.slidesmith.walls import Reach
from puzzlefarm.kit.budget import is_spent, spend
from puzzlefarm.kit.draws import Draws, below
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import any_of

_CANDIDATES = 100
"""Patterns to try for one round before the board is given up."""
_STEPS_A_CANDIDATE = 20


class Course(NamedTuple):
    """What the rounds of one try share."""

    walled: Reach
    open: Reach
    draws: Draws
    fair: int


@kernel
def find_pattern(search: Search, course: Course, round_: int, tiles: int, cost: int) -> tuple[int, Pattern]:
    """A pattern for the round, whose finishes are then the next frontier. Or else why there is none."""
    start, end = search.starts[round_], search.starts[round_ + 1]
    outcome, pattern = NO_PATTERN, Pattern(Board(0, 0, 0), 0)
    for _ in range(_CANDIDATES):
        spend(search.budget, _STEPS_A_CANDIDATE + end)
        source = start + below(course.draws, end - start)
        pattern = _candidate(search.boards[source], course, tiles, cost)
        if _is_fresh(search, pattern, end) and _none_shorter(search, course, source, pattern, cost):
            outcome = MADE if _costs_the_same(search, course, round_, source, pattern, cost) else WRONG_FINISH
        if is_spent(search.budget):
            return STEP_LIMIT, pattern
        if outcome == MADE:
            break
    return outcome, pattern


@kernel
def _candidate(board: Board, course: Course, tiles: int, cost: int) -> Pattern:
    """Tap at random, and grow a shape from the last tile tapped. It costs `cost` at most.

    A shorter last tap would leave that tile behind, so such a pattern has few finishes to keep fair.
    """
    gap, tapped = gap_of(board), 0
    taps = course.walled[gap] ^ 1 << gap
    for _ in range(cost):
        if not taps:
            break
        tap = any_of(course.draws, taps)
        board, tapped = slide(board, gap, tap), line_between(gap, tap) & around(1 << tap)
        gap, taps = tap, course.walled[tap] & ~course.walled[gap]
    shape = tapped
    for _ in range(tiles - 1):
        shape |= 1 << any_of(course.draws, around(shape) & filled(board) & ~shape)
    return cut_out(board, shape)


@kernel
def _is_fresh(search: Search, pattern: Pattern, end: int) -> bool:
    """An earlier pattern matches on the frontier that it left, so a fresh one is no repeat either."""
    index = end - 1
    while index >= 0 and not matches(search.boards[index], pattern):
        index -= 1
    return index < 0


@kernel
def _none_shorter(search: Search, course: Course, source: int, pattern: Pattern, cost: int) -> bool:
    """Even with the walls taken out, and so with them too."""
    return cost_from(search, source, pattern, course.open, cost - 1) == cost


@kernel
def _costs_the_same(
    search: Search, course: Course, round_: int, source: int, pattern: Pattern, cost: int
) -> bool:
    """From every board of the frontier. Without the fairness rule, a board may be farther but not nearer."""
    forget_finishes(search, round_)
    for index in range(search.starts[round_], search.starts[round_ + 1]):
        if index != source and not _none_shorter(search, course, index, pattern, cost):
            return False
        if not keep_finishes(search, round_, index, pattern, course.walled, cost) and course.fair:
            return False
    return True
