"""Measures a grid's features, and gives the limits that a recipe puts on them."""

from itertools import groupby
from math import inf

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.features import Bounds, Value
from puzzlefarm.games.sudoku.bounds import clue_range
from puzzlefarm.games.sudoku.geometry import BOXES, LONGEST_SIDE, MOST_PLACES, units_of
from puzzlefarm.games.sudoku.grades import (
    CEILINGS,
    FORCING_CHAIN,
    HIDDEN_SINGLE,
    NAKED_SINGLE,
    TECHNIQUES,
    TIERS,
    grade_of,
)
from puzzlefarm.games.sudoku.least_twin import least_twin
from puzzlefarm.games.sudoku.marks import EMPTY, MARK_SLOTS, Marks, copy_marks, mark_grid
from puzzlefarm.games.sudoku.model import BLANK, DIGITS, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.sudoku.solver import deduce, eliminate
from puzzlefarm.games.sudoku.squares import Squares, squares_of
from puzzlefarm.kit.bits import nothing, size
from puzzlefarm.kit.features import SYMMETRIES, SolverStep, solve_values, symmetry_of
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.slots import slots
from puzzlefarm.models import Json

_MOST_STEPS = MOST_PLACES * LONGEST_SIDE
"""Each step writes or strikes at least one candidate."""


def layout_features(puzzle: Puzzle, solution: Solution) -> Json:
    side, text = len(puzzle.grid), "".join(puzzle.grid)
    places = {place for place, letter in enumerate(text) if letter != BLANK}
    given = [len(places.intersection(unit)) for unit in units_of(side)]
    return {
        "symmetry": symmetry_of([divmod(place, side) for place in places], side, side),
        "empty_boxes": given[:side].count(0),
        "empty_lines": given[side:].count(0),
        "fullest_unit": max(given),
        "rarest_digit": min(map(text.count, DIGITS[:side])),
    }


def solve_features(puzzle: Puzzle, solution: Solution) -> Json:
    trace = np.empty((_MOST_STEPS, len(SolverStep._fields)), np.int64)
    count = _trace(len(puzzle.grid), squares_of(puzzle.grid), trace)
    steps = list(map(SolverStep._make, trace[:count].tolist()))
    used = [step.technique for step in steps]
    return solve_values(TECHNIQUES, steps) | {
        "stalls": sum(is_stall for is_stall, _ in groupby(one > NAKED_SINGLE for one in used)),
        "techniques": len(set(used) - {HIDDEN_SINGLE, NAKED_SINGLE}),
    }


def feature_bounds(recipe: Recipe, rules: Rules) -> Bounds:
    side, tier, (fewest, most) = recipe.size, TIERS.index(recipe.needs), clue_range(recipe)
    floor, ceiling = CEILINGS[tier - 1] + 1 if tier else HIDDEN_SINGLE, CEILINGS[tier]
    blanks, chain = side * side - fewest, (1, side * side) if ceiling == FORCING_CHAIN else (0, 0)
    easiest = grade_of(side, most, floor, chain[0], 0)
    hardest = grade_of(side, fewest, ceiling, chain[1], effort=10**9)
    bounds: dict[str, tuple[Value, Value]] = {
        name: (0, 0 if rank > ceiling else blanks if rank <= NAKED_SINGLE else inf)
        for rank, name in enumerate(TECHNIQUES)
    }
    if floor == ceiling:
        bounds[TECHNIQUES[ceiling]] = 1, inf
    bounds |= {name: (easiest[name], hardest[name]) for name in ("level", "hardest", "score", "chain")}
    return bounds | {
        "clues": (fewest, most),
        "symmetry": (recipe.symmetry, SYMMETRIES[-1]),
        # Two empty lines through the same boxes could be swapped, which would give a second solution.
        "empty_lines": (0, sum(side // length for length in BOXES[side])),
        "empty_boxes": (0, (side * side - fewest) // side),
        "fullest_unit": (-(-fewest // side), side),
        "rarest_digit": (0, most // side),
        "deductions": (side * side - most, inf if tier else blanks),
        "opening": (1, inf if tier else blanks),
        "narrowest": (1, inf if tier else blanks),
        "hardest_at": (0, 99),
        "stalls": (1, blanks) if tier else (0, 0),
        "techniques": (min(tier, 1), ceiling - NAKED_SINGLE),
    }


@entry_kernel
def _trace(side: int, squares: Squares, trace: NDArray[np.int64]) -> int:
    """Solve the least twin as `check` does. Fill `trace` with `SolverStep` rows, and return how many."""
    twin, marks = slots(MOST_PLACES, side), slots(MARK_SLOTS, nothing())
    before = slots(MARK_SLOTS, nothing())
    least_twin(side, squares, twin, slots(MARK_SLOTS, side))
    mark_grid(side, marks, twin)
    technique, count = HIDDEN_SINGLE, 0
    while marks[EMPTY] and technique <= FORCING_CHAIN:
        copy_marks(side, before, marks)
        found, _ = deduce(side, marks, technique, True)
        if found > 0:
            trace[count, 0], trace[count, 1] = technique, found
            trace[count, 2] = _open_moves(side, before, marks, technique)
            technique, count = HIDDEN_SINGLE, count + 1
        else:
            technique += 1
    return count


@kernel
def _open_moves(side: int, before: Marks, after: Marks, technique: int) -> int:
    """Return how many moves a technique offered at a step from `before` to `after`. It changes `before`."""
    if technique <= NAKED_SINGLE:
        return size(before[EMPTY] ^ after[EMPTY])
    moves = 0
    if technique == FORCING_CHAIN:
        for digit in range(1, side + 1):
            moves += size(before[digit] ^ after[digit])
    else:
        while eliminate(side, before, technique).places:
            moves += 1
    return moves
