"""Generates grids by digging holes: fill a grid by randomized backtracking, then remove clues at random.

For a recipe that needs only singles, clues are removed down to a target while singles still solve the grid.
For a harder tier, clues are removed until the puzzle is minimal. Some are then restored, up to the target, as
long as the tier below still cannot solve it. Clues go and come back an orbit at a time, which keeps the
recipe's symmetry. With no symmetry, each square is an orbit by itself.

Symmetric digging gets stuck with more clues left, so a symmetric try goes on by local search: it drops one
orbit from its sparsest puzzle so far, fills the grid anew around the rest, and digs those clues last.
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
    SYMMETRIC_DIGS,
    TOO_EASY,
    TOO_FEW_CLUES,
    TOO_HARD,
    TOO_MANY_CLUES,
    TRY_STEPS,
)
from puzzlefarm.games.sudoku.geometry import MOST_PLACES
from puzzlefarm.games.sudoku.grades import CEILINGS, TIERS
from puzzlefarm.games.sudoku.lanes import (
    WHOLE_LANE,
    Lanes,
    all_candidates,
    digits_in,
    in_lane,
    lane_of,
    less_lowest_digits,
    no_candidates,
    whole_squares,
)
from puzzlefarm.games.sudoku.marks import MARK_SLOTS, every_place, mark_grid
from puzzlefarm.games.sudoku.model import Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.sudoku.search import completed
from puzzlefarm.games.sudoku.solver import solve
from puzzlefarm.games.sudoku.squares import Squares, as_rows
from puzzlefarm.games.sudoku.symmetry import orbits_of, symmetric_counts
from puzzlefarm.games.sudoku.waves import lone_digits, propagated, seen_from
from puzzlefarm.kit.bits import Bits, Words, as_words, bits_at, members, nothing, only, size
from puzzlefarm.kit.budget import Budget, budget_of, is_spent
from puzzlefarm.kit.draws import Draws, any_member, draws_for_try
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.masks import count_of, first_of
from puzzlefarm.kit.rejections import Tally, blank_tally, rejections_in
from puzzlefarm.kit.slots import slots
from puzzlefarm.stream import Stream

_NO_TIER = -1

_Setting = tuple[int, int, int, int, int, int]
"""A `_Wanted` as a plain tuple, which enters a kernel faster."""

_COUNTS, _LEADERS, _FIXED = range(MOST_PLACES, MOST_PLACES + 3)
"""A recipe's table of sets has each orbit at the index of its leader, which is its first place. Then come the
numbers of clues allowed, the leaders, and the fixed places, which are orbits by themselves."""


class _Wanted(NamedTuple):
    too_weak: int
    """The techniques up to this one must not finish the grid."""
    enough: int
    """The techniques up to this one must finish it."""
    fewest: int
    most: int
    max_tries: int
    orbit_size: int
    """The size of every orbit but those of the fixed places."""


def generate(recipe: Recipe, rules: Rules, stream: Stream) -> Made[Puzzle, Solution]:
    """Run one seed's tries until one makes a puzzle or the recipe's `max_tries` is reached."""
    side = recipe.size
    tally, grids = blank_tally(OUTCOME_NAMES), np.empty((2, side * side), np.uint8)
    setting, sets = _prepared(recipe)
    clues = _run_tries(np.uint64(stream.key), side, setting, sets, tally, grids)
    rejections = rejections_in(tally, OUTCOME_NAMES)
    if not clues:
        return Made(rejections)
    rows = as_rows(grids, side)
    return Made(rejections, Puzzle(grid=rows[:side]), Solution(grid=rows[side:]), known={"clues": clues})


@lru_cache(maxsize=64)
def _prepared(recipe: Recipe) -> tuple[_Setting, Words]:
    """Return the recipe as the kernels take it: its numbers, and its table of sets."""
    tier, (fewest, most) = TIERS.index(recipe.needs), clue_range(recipe)
    # Even an impossible recipe needs a count to draw.
    counts = set(symmetric_counts(recipe.size, recipe.symmetry)) & set(range(fewest, most + 1)) or {fewest}
    too_weak = CEILINGS[tier - 1] if tier else _NO_TIER
    orbits = {orbit[0]: orbit for orbit in orbits_of(recipe.size, recipe.symmetry)}
    fixed = [leader for leader, orbit in orbits.items() if len(orbit) == 1]
    sets = [*(orbits.get(place, ()) for place in range(MOST_PLACES)), counts, list(orbits), fixed]
    setting = too_weak, CEILINGS[tier], fewest, most, recipe.max_tries, max(map(len, orbits.values()))
    return setting, as_words(sum(1 << member for member in one) for one in sets)


@entry_kernel
def _run_tries(
    key: np.uint64, side: int, setting: _Setting, sets: Words, tally: Tally, grids: Squares
) -> int:
    """Return how many clues the puzzle has, or 0 if no try made one.

    The puzzle and its solution go to the rows of `grids`. Rejected tries are counted in `tally`.
    """
    wanted = _Wanted(*setting)
    for number in range(wanted.max_tries):
        outcome, clues, solution = _try(side, wanted, sets, draws_for_try(key, number))
        if outcome == MADE:
            for place in range(side * side):
                digit = _digit_at(side, solution, place)
                grids[0, place], grids[1, place] = digit if clues & only(place) else 0, digit
            return size(clues)
        tally[outcome] += 1
    return 0


@kernel
def _try(side: int, wanted: _Wanted, sets: Words, draws: Draws) -> tuple[int, Bits, Lanes]:
    """Dig until a grid meets the recipe. Return the outcome, clues and solution of the last."""
    budget, target = budget_of(TRY_STEPS), any_member(draws, bits_at(sets, _COUNTS))
    sparsest, sparsest_solution = nothing(), no_candidates()
    outcome, clues, solution = STEP_LIMIT, nothing(), no_candidates()
    for _ in range(SYMMETRIC_DIGS if wanted.orbit_size > 1 else 1):
        kept = sparsest
        if kept:
            kept ^= bits_at(sets, any_member(draws, kept & bits_at(sets, _LEADERS)))
        solution = completed(side, _with_blanks(side, _given(side, sparsest_solution, kept)), draws, budget)
        clues = _remove_clues(side, solution, kept, wanted, sets, target, draws, budget)
        if is_spent(budget):
            return STEP_LIMIT, clues, solution
        if not sparsest or size(clues) <= size(sparsest):
            sparsest, sparsest_solution = clues, solution
        outcome = TOO_MANY_CLUES if size(clues) > wanted.most else MADE
        if outcome == MADE and wanted.too_weak != _NO_TIER:
            outcome, clues = _restore_clues(side, solution, clues, wanted, sets, target, draws)
        if outcome == MADE:
            break
    return outcome, clues, solution


@kernel
def _remove_clues(
    side: int,
    solution: Lanes,
    last: Bits,
    wanted: _Wanted,
    sets: Words,
    target: int,
    draws: Draws,
    budget: Budget,
) -> Bits:
    """Remove orbits in random order, those in `last` after all others, and return the clues that remain.

    For a recipe of singles, this stops at `target`. For a harder one, every orbit is tried.
    """
    by_singles = wanted.too_weak == _NO_TIER
    clues, given, untried = every_place(side), solution, bits_at(sets, _LEADERS)
    while untried and (size(clues) > target or not by_singles) and not is_spent(budget):
        leader = any_member(draws, untried & ~last if untried & ~last else untried)
        untried ^= only(leader)
        orbit = bits_at(sets, leader)
        if by_singles and not _fits(wanted, sets, orbit, untried, size(clues) - target):
            continue
        if _is_redundant(side, given, orbit, by_singles, draws, budget):
            clues ^= orbit
            given ^= _given(side, solution, orbit)
    return clues


@kernel
def _is_redundant(
    side: int, given: Lanes, orbit: Bits, by_singles: bool, draws: Draws, budget: Budget
) -> bool:
    """Say whether, without the orbit, the solution is unique or, with `by_singles`, singles find it."""
    for place in members(orbit):
        lane = lane_of(side, place)
        digit = digits_in(given, lane)
        given ^= in_lane(lane, digit)
        if count_of(digits_in(seen_from(given), lane)) == side - 1:
            continue  # The clue is a naked single.
        grid = _with_blanks(side, given)
        if by_singles:
            if less_lowest_digits(propagated(side, grid)):
                return False
        elif completed(side, grid ^ in_lane(lane, digit), draws, budget):
            # The solution was unique with the clue, so any other solution differs in this square.
            return False
    return True


@kernel
def _restore_clues(
    side: int, solution: Lanes, clues: Bits, wanted: _Wanted, sets: Words, target: int, draws: Draws
) -> tuple[int, Bits]:
    """Add random orbits, up to `target`, while the tier below stays stuck. Return the outcome and clues."""
    if _finishes(side, solution, clues, wanted.too_weak):
        return TOO_EASY, clues
    untried = bits_at(sets, _LEADERS) & ~clues
    while untried and size(clues) < target:
        leader = any_member(draws, untried)
        untried ^= only(leader)
        orbit = bits_at(sets, leader)
        fits = _fits(wanted, sets, orbit, untried, target - size(clues))
        if fits and not _finishes(side, solution, clues | orbit, wanted.too_weak):
            clues |= orbit
    if size(clues) < wanted.fewest:
        return TOO_FEW_CLUES, clues
    return MADE if _finishes(side, solution, clues, wanted.enough) else TOO_HARD, clues


@kernel
def _fits(wanted: _Wanted, sets: Words, orbit: Bits, untried: Bits, gap: int) -> bool:
    """Say whether an orbit may be used to close a `gap` between the number of clues and the target.

    It must not overshoot. A fixed place must also leave a gap that the untried orbits can close: the centre
    of a half turn, for one, decides whether the number of clues is odd.
    """
    if size(orbit) == wanted.orbit_size:
        return size(orbit) <= gap
    return (gap - 1) % wanted.orbit_size <= size(untried & bits_at(sets, _FIXED))


@kernel
def _finishes(side: int, solution: Lanes, clues: Bits, ceiling: int) -> bool:
    """Say whether the techniques up to `ceiling` solve the grid. Its first singles go faster in waves."""
    grid = propagated(side, _with_blanks(side, _given(side, solution, clues)))
    if not less_lowest_digits(grid):
        return True
    written, squares, marks = lone_digits(grid), slots(MOST_PLACES, side), slots(MARK_SLOTS, nothing())
    for place in range(side * side):
        squares[place] = _digit_at(side, written, place)
    mark_grid(side, marks, squares)
    return solve(side, marks, ceiling, False).finished


@kernel
def _given(side: int, solution: Lanes, clues: Bits) -> Lanes:
    """Return the solution's digits at the places in `clues`."""
    squares = no_candidates()
    for place in members(clues):
        squares |= in_lane(lane_of(side, place), WHOLE_LANE)
    return solution & squares


@kernel
def _with_blanks(side: int, given: Lanes) -> Lanes:
    """Return a grid in which the squares without a clue have every digit."""
    return given | (all_candidates(side) & ~whole_squares(given))


@kernel
def _digit_at(side: int, written: Lanes, place: int) -> int:
    """Return the digit of a square, or 0 if it has none."""
    digits = digits_in(written, lane_of(side, place))
    return first_of(digits) if digits else 0
