"""Generates grids by digging holes: fill a grid by randomized backtracking, then remove clues at random.

For a recipe that needs only singles, clues are removed down to a target while singles still solve the grid.
For a harder tier, clues are removed until the puzzle is minimal. Some are then restored, up to the target, as
long as the tier below still cannot solve it.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from puzzlefarm.game import Made
from puzzlefarm.games.sudoku.bounds import clue_range
from puzzlefarm.games.sudoku.constants import (
    MADE,
    OUTCOME_NAMES,
    STEP_LIMIT,
    TOO_EASY,
    TOO_FEW_CLUES,
    TOO_HARD,
    TOO_MANY_CLUES,
    TRY_STEPS,
)
from puzzlefarm.games.sudoku.geometry import MOST_PLACES
from puzzlefarm.games.sudoku.grades import CEILINGS, TIERS
from puzzlefarm.games.sudoku.marks import (
    EMPTY,
    MARK_SLOTS,
    Marks,
    digits_at,
    every_place,
    mark_clues,
    with_candidates,
    write,
)
from puzzlefarm.games.sudoku.model import Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.sudoku.singles import propagate_singles
from puzzlefarm.games.sudoku.solver import solve
from puzzlefarm.games.sudoku.squares import Squares, as_rows
from puzzlefarm.kit.bits import Bits, lowest, members, nothing, only, size
from puzzlefarm.kit.budget import Budget, budget_of, is_spent, spend
from puzzlefarm.kit.draws import Draws, any_member, between, draws_for_try
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.masks import any_of, first_of
from puzzlefarm.kit.rejections import Tally, blank_tally, rejections_in
from puzzlefarm.kit.slots import slots
from puzzlefarm.kit.stream import Stream

_NO_TIER = -1
_SAVED_SLOTS = MOST_PLACES * MARK_SLOTS

_Setting = tuple[int, int, int, int, int]
"""A `_Wanted` as a plain tuple, which enters a kernel faster."""


class _Wanted(NamedTuple):
    too_weak: int
    """The techniques up to this one must not finish the grid."""
    enough: int
    """The techniques up to this one must finish it."""
    fewest: int
    most: int
    max_tries: int


def generate(recipe: Recipe, rules: Rules, stream: Stream) -> Made[Puzzle, Solution]:
    """Run one seed's tries until one makes a puzzle or the recipe's `max_tries` is reached."""
    side = recipe.size
    tally, grids = blank_tally(OUTCOME_NAMES), np.empty((2, side * side), np.uint8)
    clues = _run_tries(np.uint64(stream.key), side, _setting(recipe), tally, grids)
    rejections = rejections_in(tally, OUTCOME_NAMES)
    if not clues:
        return Made(rejections)
    rows = as_rows(grids, side)
    return Made(rejections, Puzzle(grid=rows[:side]), Solution(grid=rows[side:]), known={"clues": clues})


@lru_cache(maxsize=64)
def _setting(recipe: Recipe) -> _Setting:
    tier = TIERS.index(recipe.needs)
    return CEILINGS[tier - 1] if tier else _NO_TIER, CEILINGS[tier], *clue_range(recipe), recipe.max_tries


@entry_kernel
def _run_tries(key: np.uint64, side: int, setting: _Setting, tally: Tally, grids: Squares) -> int:
    """Return how many clues the puzzle has, or 0 if no try made one.

    The puzzle and its solution go to the rows of `grids`. Rejected tries are counted in `tally`.
    """
    wanted, solution = _Wanted(*setting), slots(MARK_SLOTS, nothing())
    by_singles = wanted.too_weak == _NO_TIER
    for number in range(wanted.max_tries):
        draws, budget = draws_for_try(key, number), budget_of(TRY_STEPS)
        target = between(draws, wanted.fewest, max(wanted.fewest, wanted.most))
        for index in range(side + 1):
            solution[index] = every_place(side)
        _complete(side, solution, draws, budget)
        clues = _remove_clues(side, solution, target if by_singles else 0, by_singles, draws, budget)
        outcome = STEP_LIMIT if is_spent(budget) else TOO_MANY_CLUES if size(clues) > wanted.most else MADE
        if outcome == MADE and not by_singles:
            outcome, clues = _restore_clues(side, solution, clues, wanted, target, draws)
        if outcome == MADE:
            for digit in range(1, side + 1):
                for place in members(solution[digit]):
                    grids[0, place], grids[1, place] = digit if clues & only(place) else 0, digit
            return size(clues)
        tally[outcome] += 1
    return 0


@kernel
def _remove_clues(
    side: int, solution: Marks, target: int, by_singles: bool, draws: Draws, budget: Budget
) -> Bits:
    """Remove clues in random order, down to `target`, and return those that remain.

    A clue is removed only if the solution stays unique or, with `by_singles`, if singles still solve the
    grid.
    """
    marks = slots(MARK_SLOTS, nothing())
    clues = untried = every_place(side)
    while untried and size(clues) > target and not is_spent(budget):
        place = any_member(draws, untried)
        untried ^= only(place)
        mark_clues(side, marks, solution, clues ^ only(place))
        digit = first_of(digits_at(side, solution, place))
        if digits_at(side, marks, place) == 1 << digit:
            is_redundant = True
        elif by_singles:
            is_redundant = propagate_singles(side, marks) and not marks[EMPTY]
        else:
            # The solution was unique with the clue, so any other solution differs in this square.
            marks[digit] ^= only(place)
            is_redundant = not _complete(side, marks, draws, budget)
        if is_redundant:
            clues ^= only(place)
    return clues


@kernel
def _restore_clues(
    side: int, solution: Marks, clues: Bits, wanted: _Wanted, target: int, draws: Draws
) -> tuple[int, Bits]:
    """Add random clues, up to `target`, while the tier below stays stuck. Return the outcome and clues."""
    if _finishes(side, solution, clues, wanted.too_weak):
        return TOO_EASY, clues
    untried = every_place(side) & ~clues
    while untried and size(clues) < target:
        clue = only(any_member(draws, untried))
        untried ^= clue
        if not _finishes(side, solution, clues | clue, wanted.too_weak):
            clues |= clue
    if size(clues) < wanted.fewest:
        return TOO_FEW_CLUES, clues
    return MADE if _finishes(side, solution, clues, wanted.enough) else TOO_HARD, clues


@kernel
def _finishes(side: int, solution: Marks, clues: Bits, ceiling: int) -> bool:
    marks = slots(MARK_SLOTS, nothing())
    mark_clues(side, marks, solution, clues)
    return solve(side, marks, ceiling, False).finished


@kernel
def _complete(side: int, marks: Marks, draws: Draws, budget: Budget) -> bool:
    """Fill the grid by randomized backtracking. Return False if nothing fits or the steps run out."""
    saved, guesses = slots(_SAVED_SLOTS, nothing()), 0
    while not is_spent(budget):
        spend(budget, 1)
        if not propagate_singles(side, marks):
            if not guesses:
                break
            guesses -= 1
            for index in range(side + 1):
                marks[index] = saved[guesses * MARK_SLOTS + index]
        elif marks[EMPTY]:
            _, _, twos, threes = with_candidates(side, marks)
            place = lowest(twos if twos else threes if threes else marks[EMPTY])
            digit = any_of(draws, digits_at(side, marks, place))
            for index in range(side + 1):
                saved[guesses * MARK_SLOTS + index] = marks[index]
            saved[guesses * MARK_SLOTS + digit] ^= only(place)
            guesses += 1
            write(side, marks, place, digit)
        else:
            return True
    return False
