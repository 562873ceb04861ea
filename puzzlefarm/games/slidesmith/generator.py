"""One seed's tries: shuffle a board, draw its walls, and find five patterns with no wrong finish."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.game import Made
from puzzlefarm.games.slidesmith import outcomes
from puzzlefarm.games.slidesmith.bars import BAR_ATTEMPTS, draw_walls
from puzzlefarm.games.slidesmith.boards import (
    EVERY_CELL,
    Board,
    Letters,
    Pattern,
    around,
    cut_out,
    filled,
    gap_of,
    line_between,
    matches,
    slide,
    with_tile,
    write_grid,
)
from puzzlefarm.games.slidesmith.grids import as_rows, walls_of
from puzzlefarm.games.slidesmith.limits import SEED_STEPS, TRY_STEPS
from puzzlefarm.games.slidesmith.model import AREA, ROUNDS, TILES_A_COLOUR, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.slidesmith.outcomes import MADE, NO_PATTERN, NO_ROOM, STEP_LIMIT, WRONG_FINISH
from puzzlefarm.games.slidesmith.search import (
    MOST_PLACES,
    Places,
    Search,
    begin,
    blank_search,
    cost_from,
    forget_finishes,
    keep_finishes,
    solution_of,
    trace,
)
from puzzlefarm.games.slidesmith.walls import Reach, Walls, as_bits, blank_reach, fill_reach
from puzzlefarm.kit.budget import budget_of, is_spent, spend, steps_left
from puzzlefarm.kit.draws import Draws, below, draws_for_try
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.masks import any_of
from puzzlefarm.kit.rejections import Tally, blank_tally, rejections_in
from puzzlefarm.kit.stream import Stream

_CANDIDATES = 100
"""Patterns to try for one round before the board is given up."""
_STEPS_A_CANDIDATE, _STEPS_A_BAR = 20, 10 * BAR_ATTEMPTS
_GRID_STARTS = range(0, (1 + ROUNDS) * AREA, AREA)

Table = NDArray[np.int64]
_TILES, _MIN_COST, _MAX_COST, _MIN_TOTAL, _MAX_TOTAL = range(5)
"""The columns of a recipe's table of rounds. A total is of the costs so far, and leaves par within reach."""


class _Wanted(NamedTuple):
    min_bars: int
    max_bars: int
    min_bar_length: int
    max_bar_length: int
    fair: int
    max_tries: int


class _Course(NamedTuple):
    """What the rounds of one try share."""

    walled: Reach
    open: Reach
    draws: Draws
    fair: int


def generate(recipe: Recipe, rules: Rules, stream: Stream) -> Made[Puzzle, Solution]:
    tally, costs = blank_tally(outcomes.NAMES), np.empty(ROUNDS, np.int64)
    letters, places = np.empty(_GRID_STARTS.stop, np.uint8), np.empty(MOST_PLACES, np.uint8)
    walls = _run_tries(np.uint64(stream.key), *_setting(recipe), tally, letters, costs, places)
    rejections = rejections_in(tally, outcomes.NAMES)
    if walls < 0:
        return Made(rejections)
    text, each_cost = letters.tobytes().decode(), costs.tolist()
    board, *patterns = [as_rows(text[start : start + AREA]) for start in _GRID_STARTS]
    run = Puzzle(board=board, walls=walls_of(walls), patterns=tuple(patterns), par=sum(each_cost))
    return Made(rejections, run, solution_of(each_cost, places))


@lru_cache(maxsize=64)
def _setting(recipe: Recipe) -> tuple[_Wanted, Table]:
    rounds = [
        (
            recipe.tiles[round_],
            recipe.min_costs[round_],
            recipe.max_costs[round_],
            recipe.min_par - sum(recipe.max_costs[round_ + 1 :]),
            recipe.max_par - sum(recipe.min_costs[round_ + 1 :]),
        )
        for round_ in range(ROUNDS)
    ]
    return _Wanted(*(int(getattr(recipe, key)) for key in _Wanted._fields)), np.array(rounds, np.int64)


@entry_kernel
def _run_tries(
    key: np.uint64,
    wanted: _Wanted,
    rounds: Table,
    tally: Tally,
    letters: Letters,
    costs: NDArray[np.int64],
    places: Places,
) -> int:
    """The walls of the run that it wrote out, or -1 if no try made one. Counts rejections in `tally`."""
    walled, open_, seed_budget = blank_reach(), blank_reach(), budget_of(SEED_STEPS)
    fill_reach(open_, Walls(0, 0))
    for number in range(wanted.max_tries):
        draws, search = draws_for_try(key, number), blank_search(budget_of(TRY_STEPS))
        begin(search, _shuffled(draws))
        bars = _between(draws, wanted.min_bars, wanted.max_bars)
        fitted, walls = draw_walls(draws, bars, wanted.min_bar_length, wanted.max_bar_length)
        spend(search.budget, _STEPS_A_BAR * bars)
        outcome = NO_ROOM
        if fitted:
            fill_reach(walled, walls)
            outcome = _play_rounds(search, _Course(walled, open_, draws, wanted.fair), rounds, letters, costs)
        if outcome == MADE:
            write_grid(letters, 0, search.boards[0])
            trace(search, costs, places)
            return as_bits(walls)
        tally[outcome] += 1
        spend(seed_budget, TRY_STEPS - steps_left(search.budget))
        if is_spent(seed_budget):
            break
    return -1


@kernel
def _between(draws: Draws, least: int, most: int) -> int:
    return least + below(draws, max(0, most - least) + 1)


@kernel
def _shuffled(draws: Draws) -> Board:
    board = Board(0, 0, 0)
    for tile in range(AREA - 1):
        board = with_tile(board, any_of(draws, EVERY_CELL ^ filled(board)), 1 + tile // TILES_A_COLOUR)
    return board


@kernel
def _play_rounds(
    search: Search, course: _Course, rounds: Table, letters: Letters, costs: NDArray[np.int64]
) -> int:
    total = 0
    for round_ in range(ROUNDS):
        least = max(rounds[round_, _MIN_COST], rounds[round_, _MIN_TOTAL] - total)
        most = min(rounds[round_, _MAX_COST], rounds[round_, _MAX_TOTAL] - total)
        cost = _between(course.draws, least, most)
        outcome, pattern = _find_pattern(search, course, round_, rounds[round_, _TILES], cost)
        if outcome != MADE:
            return outcome
        write_grid(letters, 1 + round_, pattern.tiles)
        costs[round_] = cost
        total += cost
    return MADE


@kernel
def _find_pattern(search: Search, course: _Course, round_: int, tiles: int, cost: int) -> tuple[int, Pattern]:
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
def _candidate(board: Board, course: _Course, tiles: int, cost: int) -> Pattern:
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
def _none_shorter(search: Search, course: _Course, source: int, pattern: Pattern, cost: int) -> bool:
    """Even with the walls taken out, and so with them too."""
    return cost_from(search, source, pattern, course.open, cost - 1) == cost


@kernel
def _costs_the_same(
    search: Search, course: _Course, round_: int, source: int, pattern: Pattern, cost: int
) -> bool:
    """From every board of the frontier. Without the fairness rule, a board may be farther but not nearer."""
    forget_finishes(search, round_)
    for index in range(search.starts[round_], search.starts[round_ + 1]):
        if index != source and not _none_shorter(search, course, index, pattern, cost):
            return False
        if not keep_finishes(search, round_, index, pattern, course.walled, cost) and course.fair:
            return False
    return True
