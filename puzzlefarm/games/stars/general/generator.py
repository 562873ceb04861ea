"""Runs one seed's tries. A try grows a board (`growing.py`), and then edits it (`reshaping.py`)."""

import numpy as np

from puzzlefarm.games.stars.boards import Bytes, blank_board, write_regions, write_stars
from puzzlefarm.games.stars.constants import MADE, STEP_LIMIT, STUCK, TOO_EASY
from puzzlefarm.games.stars.general.growing import grow_regions, scatter_stars
from puzzlefarm.games.stars.general.reshaping import make_harder, make_solvable
from puzzlefarm.games.stars.solver import possible_stars
from puzzlefarm.kit.draws import draws_for_try
from puzzlefarm.kit.kernels import entry_kernel
from puzzlefarm.kit.levels import EASY, MEDIUM
from puzzlefarm.kit.rejections import Tally

_Setting = tuple[int, int, int, int, int]
"""The stars in each unit, the lowest and the highest tier, the largest region's size, and the most tries."""


@entry_kernel
def run_tries(
    key: np.uint64, side: int, setting: _Setting, tally: Tally, letters: Bytes, columns: Bytes
) -> bool:
    """Return whether a try made a puzzle, and if so write it to `letters` and its solution to `columns`.

    Rejected tries are counted in `tally`.
    """
    count, lowest, highest, largest, max_tries = setting
    board = blank_board(side, count)
    for number in range(max_tries):
        draws = draws_for_try(key, number)
        stars = scatter_stars(board, draws)
        outcome = grow_regions(board, stars, largest, draws) if stars else STEP_LIMIT
        # The higher tiers are slow on a board that is far from solvable, so they are left for hardening.
        if outcome == MADE and not make_solvable(board, stars, min(highest, MEDIUM), largest, draws):
            outcome = STUCK
        if outcome == MADE and lowest > EASY and not make_harder(board, stars, highest, largest, draws):
            outcome = TOO_EASY
        # The one-star solver also knows groups whose lines are not side by side.
        if outcome == MADE and count == 1 and possible_stars(board, True) == stars:
            outcome = TOO_EASY
        if outcome == MADE:
            write_regions(board, letters)
            write_stars(stars, columns)
            return True
        tally[outcome] += 1
    return False
