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
from puzzlefarm.games.sudoku.marks import (
    EMPTY,
    MARK_SLOTS,
    Marks,
    copy_marks,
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
from puzzlefarm.games.sudoku.symmetry import orbits_of, symmetric_counts
from puzzlefarm.kit.bits import Bits, Words, as_words, bits_at, lowest, members, nothing, only, size
from puzzlefarm.kit.budget import Budget, budget_of, is_spent, spend
from puzzlefarm.kit.draws import Draws, any_member, draws_for_try
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.masks import any_of, first_of
from puzzlefarm.kit.rejections import Tally, blank_tally, rejections_in
from puzzlefarm.kit.slots import slots
from puzzlefarm.kit.stream import Stream

_NO_TIER = -1
_SAVED_SLOTS = MOST_PLACES * MARK_SLOTS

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
    wanted, solution = _Wanted(*setting), slots(MARK_SLOTS, nothing())
    for number in range(wanted.max_tries):
        outcome, clues = _try(side, solution, wanted, sets, draws_for_try(key, number))
        if outcome == MADE:
            for digit in range(1, side + 1):
                for place in members(solution[digit]):
                    grids[0, place], grids[1, place] = digit if clues & only(place) else 0, digit
            return size(clues)
        tally[outcome] += 1
    return 0


@kernel
def _try(side: int, solution: Marks, wanted: _Wanted, sets: Words, draws: Draws) -> tuple[int, Bits]:
    """Dig until a grid meets the recipe. Return the outcome and clues of the last, which is in `solution`."""
    budget, target = budget_of(TRY_STEPS), any_member(draws, bits_at(sets, _COUNTS))
    sparsest, sparsest_solution = nothing(), slots(MARK_SLOTS, nothing())
    outcome, clues = STEP_LIMIT, nothing()
    for digit in range(1, side + 1):
        sparsest_solution[digit] = nothing()
    for _ in range(SYMMETRIC_DIGS if wanted.orbit_size > 1 else 1):
        kept = sparsest
        if kept:
            kept ^= bits_at(sets, any_member(draws, kept & bits_at(sets, _LEADERS)))
        mark_clues(side, solution, sparsest_solution, kept)
        _complete(side, solution, draws, budget)
        clues = _remove_clues(side, solution, kept, wanted, sets, target, draws, budget)
        if is_spent(budget):
            return STEP_LIMIT, clues
        if not sparsest or size(clues) <= size(sparsest):
            sparsest = clues
            copy_marks(side, sparsest_solution, solution)
        outcome = TOO_MANY_CLUES if size(clues) > wanted.most else MADE
        if outcome == MADE and wanted.too_weak != _NO_TIER:
            outcome, clues = _restore_clues(side, solution, clues, wanted, sets, target, draws)
        if outcome == MADE:
            break
    return outcome, clues


@kernel
def _remove_clues(
    side: int,
    solution: Marks,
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
    clues, untried = every_place(side), bits_at(sets, _LEADERS)
    while untried and (size(clues) > target or not by_singles) and not is_spent(budget):
        leader = any_member(draws, untried & ~last if untried & ~last else untried)
        untried ^= only(leader)
        orbit = bits_at(sets, leader)
        if by_singles and not _fits(wanted, sets, orbit, untried, size(clues) - target):
            continue
        if _is_redundant(side, solution, clues, orbit, by_singles, draws, budget):
            clues ^= orbit
    return clues


@kernel
def _is_redundant(
    side: int, solution: Marks, clues: Bits, orbit: Bits, by_singles: bool, draws: Draws, budget: Budget
) -> bool:
    """Say whether, without the orbit, the solution is unique or, with `by_singles`, singles find it."""
    marks = slots(MARK_SLOTS, nothing())
    for place in members(orbit):
        clues ^= only(place)
        mark_clues(side, marks, solution, clues)
        digit = first_of(digits_at(side, solution, place))
        if digits_at(side, marks, place) == 1 << digit:
            continue
        if by_singles:
            if not propagate_singles(side, marks) or marks[EMPTY]:
                return False
        else:
            # The solution was unique with the clue, so any other solution differs in this square.
            marks[digit] ^= only(place)
            if _complete(side, marks, draws, budget):
                return False
    return True


@kernel
def _restore_clues(
    side: int, solution: Marks, clues: Bits, wanted: _Wanted, sets: Words, target: int, draws: Draws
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
