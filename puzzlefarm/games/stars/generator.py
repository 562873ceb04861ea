"""Generates boards by random region growing, followed by hill climbing.

A try places the stars, grows a region round each (`growing.py`), and then moves squares between regions until
the solver can finish (`reshaping.py`).
"""

import numpy as np

from puzzlefarm.game import Made
from puzzlefarm.games.stars.boards import FIRST_NAME, Bytes, blank_board, solution_of
from puzzlefarm.games.stars.bounds import largest_region
from puzzlefarm.games.stars.constants import MADE, OUTCOME_NAMES, STEP_LIMIT, STUCK, TOO_EASY
from puzzlefarm.games.stars.growing import grow_regions, scatter_stars
from puzzlefarm.games.stars.model import Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.stars.reshaping import reshape
from puzzlefarm.games.stars.solver import possible_stars
from puzzlefarm.kit.draws import below, draws_for_try
from puzzlefarm.kit.kernels import entry_kernel
from puzzlefarm.kit.rejections import Tally, blank_tally, rejections_in
from puzzlefarm.kit.rows import rows_of
from puzzlefarm.kit.stream import Stream
from puzzlefarm.kit.vectors import STRIDE, places

_Setting = tuple[bool, bool, bool, int, int]
"""Whether groups are allowed, whether they are needed, whether a region may be a single square, the largest
region's size, and the most tries.
"""


def generate(recipe: Recipe, rules: Rules, stream: Stream) -> Made[Puzzle, Solution]:
    """Run one seed's tries until one makes a puzzle or the recipe's `max_tries` is reached."""
    side, groups = recipe.size, recipe.groups
    setting = (
        groups != "never",
        groups == "needed",
        recipe.single_square,
        largest_region(recipe),
        recipe.max_tries,
    )
    tally = blank_tally(OUTCOME_NAMES)
    letters, columns = np.empty(side * side, np.uint8), np.empty(side, np.uint8)
    made = _run_tries(np.uint64(stream.key), side, setting, tally, letters, columns)
    rejections = rejections_in(tally, OUTCOME_NAMES)
    if not made:
        return Made(rejections)
    return Made(rejections, Puzzle(regions=rows_of(letters.tobytes().decode(), side)), solution_of(columns))


@entry_kernel
def _run_tries(
    key: np.uint64, side: int, setting: _Setting, tally: Tally, letters: Bytes, columns: Bytes
) -> bool:
    """Return whether a try made a puzzle, and if so write it to `letters` and its solution to `columns`.

    Rejected tries are counted in `tally`.
    """
    with_groups, needs_groups, single_square, largest, max_tries = setting
    board = blank_board(side)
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
            for place in places(stars):
                columns[place // STRIDE] = place % STRIDE
            for row in range(side):
                for column in range(side):
                    letters[row * side + column] = FIRST_NAME + board.owners[row * STRIDE + column]
            return True
        tally[outcome] += 1
    return False
