"""Generates runs by rejection sampling, building each one forwards, round by round.

A try shuffles a board, draws its walls (bars.py), and then finds five patterns in turn (patterns.py). It is
rejected if the walls do not fit, some round finds no fair pattern, or its steps run out.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.game import Made
from puzzlefarm.games.slidesmith import constants
from puzzlefarm.games.slidesmith.bars import BAR_ATTEMPTS, draw_walls
from puzzlefarm.games.slidesmith.boards import EVERY_CELL, Board, Letters, filled, with_tile, write_grid
from puzzlefarm.games.slidesmith.constants import MADE, NO_ROOM, SEED_STEPS, TRY_STEPS
from puzzlefarm.games.slidesmith.grids import as_rows, walls_of
from puzzlefarm.games.slidesmith.model import AREA, ROUNDS, TILES_A_COLOUR, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.slidesmith.patterns import TryState, find_pattern
from puzzlefarm.games.slidesmith.solver import (
    MOST_PLACES,
    Places,
    Search,
    blank_search,
    score_of,
    solution_of,
    start_search,
    trace,
    width_after,
)
from puzzlefarm.games.slidesmith.walls import Walls, as_bits, blank_reach, fill_reach
from puzzlefarm.kit.budget import budget_of, is_spent, spend, steps_left
from puzzlefarm.kit.draws import Draws, below, draws_for_try
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.masks import any_of
from puzzlefarm.kit.rejections import Tally, blank_tally, rejections_in
from puzzlefarm.stream import Stream

_STEPS_A_BAR = 10 * BAR_ATTEMPTS
_GRID_STARTS = range(0, (1 + ROUNDS) * AREA, AREA)

Table = NDArray[np.int64]
_TILES, _MIN_COST, _MAX_COST, _MIN_TOTAL, _MAX_TOTAL = range(5)
"""The columns of a recipe's table, which has one row for each round.

The totals bound the sum of the costs up to that round, so that the recipe's par can still be reached.
"""


class _Wanted(NamedTuple):
    """The recipe's fields that apply to the whole run, as integers that a kernel can take."""

    min_bars: int
    max_bars: int
    min_bar_length: int
    max_bar_length: int
    fair: int
    max_tries: int


def generate(recipe: Recipe, rules: Rules, stream: Stream) -> Made[Puzzle, Solution]:
    """Run one seed's tries, and return its rejections, with the run and solution if one was made."""
    tally, costs = blank_tally(constants.OUTCOME_NAMES), np.empty(ROUNDS, np.int64)
    letters, places = np.empty(_GRID_STARTS.stop, np.uint8), np.empty(MOST_PLACES, np.uint8)
    walls, widest = _run_tries(np.uint64(stream.key), *_kernel_inputs(recipe), tally, letters, costs, places)
    rejections = rejections_in(tally, constants.OUTCOME_NAMES)
    if walls < 0:
        return Made(rejections)
    text, each_cost = letters.tobytes().decode(), costs.tolist()
    board, *patterns = [as_rows(text[start : start + AREA]) for start in _GRID_STARTS]
    run = Puzzle(board=board, walls=walls_of(walls), patterns=tuple(patterns), par=sum(each_cost))
    # An unfair recipe's frontiers hold only the luckiest finishes, so they may not be the check's.
    known = {"score": score_of(each_cost, recipe.tiles), "widest_frontier": widest} if recipe.fair else None
    return Made(rejections, run, solution_of(each_cost, places), known=known)


@lru_cache(maxsize=64)
def _kernel_inputs(recipe: Recipe) -> tuple[_Wanted, Table]:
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
) -> tuple[int, int]:
    """Run tries until one makes a run, and count the rejected ones in `tally`.

    Writes the board and patterns to `letters`, the rounds' costs to `costs` and a solution to `places`.
    Returns the walls' bits, or -1 if every try failed, and the number of boards in the widest frontier.
    """
    walled, open_, seed_budget = blank_reach(), blank_reach(), budget_of(SEED_STEPS)
    fill_reach(open_, Walls(0, 0))
    for number in range(wanted.max_tries):
        draws, search = draws_for_try(key, number), blank_search(budget_of(TRY_STEPS))
        start_search(search, _shuffled(draws))
        bars = _between(draws, wanted.min_bars, wanted.max_bars)
        fitted, walls = draw_walls(draws, bars, wanted.min_bar_length, wanted.max_bar_length)
        spend(search.budget, _STEPS_A_BAR * bars)
        outcome = NO_ROOM
        if fitted:
            fill_reach(walled, walls)
            outcome = _play_rounds(
                search, TryState(walled, open_, draws, wanted.fair), rounds, letters, costs
            )
        if outcome == MADE:
            write_grid(letters, 0, search.boards[0])
            trace(search, costs, places)
            widest = 1
            for round_ in range(ROUNDS):
                widest = max(widest, width_after(search, round_))
            return as_bits(walls), widest
        tally[outcome] += 1
        spend(seed_budget, TRY_STEPS - steps_left(search.budget))
        if is_spent(seed_budget):
            break
    return -1, 0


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
    search: Search, state: TryState, rounds: Table, letters: Letters, costs: NDArray[np.int64]
) -> int:
    """Choose a cost and find a pattern for each round in turn, and return the try's outcome."""
    total = 0
    for round_ in range(ROUNDS):
        least = max(rounds[round_, _MIN_COST], rounds[round_, _MIN_TOTAL] - total)
        most = min(rounds[round_, _MAX_COST], rounds[round_, _MAX_TOTAL] - total)
        cost = _between(state.draws, least, most)
        outcome, pattern = find_pattern(search, state, round_, rounds[round_, _TILES], cost)
        if outcome != MADE:
            return outcome
        write_grid(letters, 1 + round_, pattern.tiles)
        costs[round_] = cost
        total += cost
    return MADE
