"""The generator's search: randomized backtracking, which writes all singles after each guess.

It works on the vectors drawn in `lanes.py`. Its guesses draw from the try's random numbers, so a search that
guessed more, less or elsewhere would change the puzzle of every seed.
"""

from puzzlefarm.games.sudoku.geometry import MOST_PLACES
from puzzlefarm.games.sudoku.lanes import (
    Lanes,
    digits_in,
    first_lane,
    in_lane,
    less_lowest_digits,
    no_candidates,
)
from puzzlefarm.games.sudoku.waves import lone_digits, propagated
from puzzlefarm.kit.budget import Budget, is_spent, spend
from puzzlefarm.kit.draws import Draws
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import any_of
from puzzlefarm.kit.slots import slots


@kernel
def completed(side: int, grid: Lanes, draws: Draws, budget: Budget) -> Lanes:
    """Return the grid filled at random, or no candidates if nothing fits or the steps run out."""
    saved, guesses = slots(MOST_PLACES, grid), 0
    while not is_spent(budget):
        spend(budget, 1)
        grid = propagated(side, grid)
        if not grid:
            if not guesses:
                break
            guesses -= 1
            grid = saved[guesses]
        elif less_lowest_digits(grid):
            lane = _lane_to_guess(grid)
            digits = digits_in(grid, lane)
            guess = 1 << any_of(draws, digits)
            saved[guesses] = grid ^ in_lane(lane, guess)
            guesses += 1
            grid ^= in_lane(lane, digits ^ guess)
        else:
            return grid
    return no_candidates()


@kernel
def _lane_to_guess(grid: Lanes) -> int:
    """Return the first square with two candidates, or else with three, or else with more."""
    past_one = less_lowest_digits(grid)
    twos, threes = lone_digits(past_one), lone_digits(less_lowest_digits(past_one))
    return first_lane(twos if twos else threes if threes else past_one)
