"""Generates boards by random region growing, followed by hill climbing.

A try places the stars, grows a region round each (`growing.py`), and then moves squares between regions until
the solver can finish (`reshaping.py`). `general/` has the tries for more stars or harder reasoning.
"""

import numpy as np

from puzzlefarm.game import Made
from puzzlefarm.games.stars.boards import Bytes, blank_board, stars_of, write_regions, write_stars
from puzzlefarm.games.stars.bounds import largest_region, tiers
from puzzlefarm.games.stars.constants import MADE, OUTCOME_NAMES, STEP_LIMIT, STUCK, TOO_EASY
from puzzlefarm.games.stars.general import generator as general
from puzzlefarm.games.stars.growing import grow_regions, scatter_stars
from puzzlefarm.games.stars.model import Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.stars.reshaping import reshape
from puzzlefarm.games.stars.solver import possible_stars
from puzzlefarm.kit.draws import below, draws_for_try
from puzzlefarm.kit.kernels import entry_kernel
from puzzlefarm.kit.levels import MEDIUM
from puzzlefarm.kit.rejections import Tally, blank_tally, rejections_in
from puzzlefarm.kit.rows import rows_of
from puzzlefarm.stream import Stream

_Setting = tuple[bool, bool, bool, int, int]
"""Whether groups are allowed, whether they are needed, whether a region may be a single square, the largest
region's size, and the most tries.
"""


def generate(recipe: Recipe, rules: Rules, stream: Stream) -> Made[Puzzle, Solution]:
    """Run one seed's tries until one makes a puzzle or the recipe's `max_tries` is reached."""
    side, (lowest, highest) = recipe.size, tiers(recipe)
    key, tally, largest = np.uint64(stream.key), blank_tally(OUTCOME_NAMES), largest_region(recipe)
    letters, columns = np.empty(side * side, np.uint8), np.empty(side * recipe.stars, np.uint8)
    if recipe.stars == 1 and highest <= MEDIUM:
        setting = highest == MEDIUM, lowest == MEDIUM, recipe.single_square, largest, recipe.max_tries
        made = _run_tries(key, side, setting, tally, letters, columns)
    else:
        general_setting = recipe.stars, lowest, highest, largest, recipe.max_tries
        made = general.run_tries(key, side, general_setting, tally, letters, columns)
    rejections = rejections_in(tally, OUTCOME_NAMES)
    if not made:
        return Made(rejections)
    puzzle = Puzzle(regions=rows_of(letters.tobytes().decode(), side), stars=recipe.stars)
    return Made(rejections, puzzle, Solution(stars=stars_of(side, columns)))


@entry_kernel
def _run_tries(
    key: np.uint64, side: int, setting: _Setting, tally: Tally, letters: Bytes, columns: Bytes
) -> bool:
    """Return whether a try made a puzzle, and if so write it to `letters` and its solution to `columns`.

    Rejected tries are counted in `tally`.
    """
    with_groups, needs_groups, single_square, largest, max_tries = setting
    board = blank_board(side, 1)
    for number in range(max_tries):
        draws = draws_for_try(key, number)
        with_single = single_square and below(draws, 2) == 0
        stars = scatter_stars(board, draws)
        outcome = grow_regions(board, stars, with_single, largest, draws) if stars else STEP_LIMIT
        if outcome == MADE and not reshape(board, stars, with_groups, with_single, largest, draws):
            outcome = STUCK
        if outcome == MADE and needs_groups and possible_stars(board, False) == stars:
            outcome = TOO_EASY
        if outcome == MADE:
            write_stars(stars, columns)
            write_regions(board, letters)
            return True
        tally[outcome] += 1
    return False
