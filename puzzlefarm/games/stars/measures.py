"""Measures a board's features, and gives the limits that a recipe puts on them."""

from math import inf

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.features import Bounds, Value
from puzzlefarm.games.stars.boards import (
    REGIONS,
    Board,
    Bytes,
    every_square,
    packed,
    region,
)
from puzzlefarm.games.stars.bounds import largest_region, tiers
from puzzlefarm.games.stars.general.checking import grading_trace
from puzzlefarm.games.stars.grades import (
    BLOCKING_SQUARE,
    CONFINED_LINE,
    CONFINED_REGION,
    LAST_SQUARE,
    NEEDED_SQUARE,
    REGION_GROUP,
    TECHNIQUES,
    TIERS,
    TWO_BY_TWO,
    grade_of,
)
from puzzlefarm.games.stars.least_twin import least_board
from puzzlefarm.games.stars.model import NAMES, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.stars.solver import next_step, open_after
from puzzlefarm.games.stars.techniques import blockers, struck_by_groups
from puzzlefarm.kit.features import SolverStep, solve_values, symmetry_of
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.levels import EASY, MEDIUM
from puzzlefarm.kit.vectors import Squares, no_squares, size
from puzzlefarm.models import Json


def layout_features(puzzle: Puzzle, solution: Solution) -> Json:
    side, rows, text = puzzle.side, puzzle.regions, "".join(puzzle.regions)
    columns = [text[column::side] for column in range(side)]
    sizes = {name: text.count(name) for name in NAMES[:side]}
    straight = 0
    for name, squares in sizes.items():
        row, column = divmod(text.index(name), side)
        straight += squares in (rows[row].count(name), columns[column].count(name))
    return {
        "stars": puzzle.stars,
        "smallest_region": min(sizes.values()),
        "largest_region": max(sizes.values()),
        "straight_regions": straight,
        "inner_regions": side - len(set(rows[0] + rows[-1] + columns[0] + columns[-1])),
        "symmetry": symmetry_of(solution.stars, side, side),
    }


def solve_features(puzzle: Puzzle, solution: Solution) -> Json:
    steps, first_star = _one_star_steps(puzzle) or _general_steps(puzzle)
    techniques = len({step.technique for step in steps} - {LAST_SQUARE})
    return solve_values(TECHNIQUES, steps) | {"first_star": first_star, "techniques": techniques}


def _one_star_steps(puzzle: Puzzle) -> tuple[list[SolverStep], int] | None:
    """Return the one-star solver's steps and the index of its first star, if it finishes the board."""
    if puzzle.stars > 1:
        return None
    # Each step decides at least one square.
    trace = np.empty((puzzle.side**2, 2), np.int64)
    count = _trace(puzzle.side, packed(puzzle), trace)
    steps = [SolverStep(technique, 1, open_moves) for technique, open_moves in trace[:count].tolist()]
    used = [step.technique for step in steps]
    return (steps, used.index(LAST_SQUARE)) if used.count(LAST_SQUARE) == puzzle.side else None


def _general_steps(puzzle: Puzzle) -> tuple[list[SolverStep], int]:
    deductions = grading_trace(puzzle)
    first_star = next(index for index, one in enumerate(deductions) if one.starred)
    return [SolverStep(one.technique, 1, one.moves) for one in deductions], first_star


def feature_bounds(recipe: Recipe, rules: Rules) -> Bounds:
    side, squares, (lowest, highest) = recipe.size, recipe.size**2, tiers(recipe)
    # With one star, these two never find anything that a simpler technique does not.
    unused = (TWO_BY_TWO, NEEDED_SQUARE) if recipe.stars == 1 else ()
    usable = [rank for rank, tier in enumerate(TIERS) if tier <= highest and rank not in unused]
    # Without a region of one square, the first step cannot be a last square.
    crossings = int(lowest > EASY or recipe.stars > 1 or not recipe.single_square)
    floor = max(TIERS.index(lowest), crossings)
    easiest, hardest = (grade_of(side, recipe.stars, rank, 0, 0) for rank in (floor, usable[-1]))
    bounds: dict[str, tuple[Value, Value]] = {
        name: (0, squares - side if rank in usable else 0) for rank, name in enumerate(TECHNIQUES)
    }
    bounds |= {
        "level": (easiest["level"], hardest["level"]),
        "hardest": (easiest["hardest"], hardest["hardest"]),
        "score": (easiest["score"], inf),
        "group": (int(lowest == MEDIUM), 0 if highest == EASY else side - 1),
        "stars": (recipe.stars, recipe.stars),
        "smallest_region": (max(2, 2 * recipe.stars - 1), side),
        "largest_region": (side, largest_region(recipe)),
        "straight_regions": (0, side),
        "inner_regions": (0, side - 1),
        TECHNIQUES[LAST_SQUARE]: (0, side * recipe.stars),
        "deductions": (side, squares),
        "opening": (1, squares),
        "narrowest": (1, squares),
        "hardest_at": (0, 99),
        "first_star": (0, squares - side),
        "techniques": (crossings, len(usable) - 1),
    }
    if recipe.stars > 1 or highest > MEDIUM:
        return bounds
    return bounds | {
        # What a group leaves out is a group of the other kind, and the solver takes the smaller of the two.
        "group": (2 if lowest == MEDIUM else 0, 0 if highest == EASY else side // 2),
        "smallest_region": (1 if recipe.single_square else 2, side),
        TECHNIQUES[LAST_SQUARE]: (side, side),
        "deductions": (side + crossings, squares),
        "first_star": (0 if recipe.single_square else 1, squares - side),
    }


@entry_kernel
def _trace(side: int, letters: Bytes, trace: NDArray[np.int64]) -> int:
    """Solve the least twin as `check` does, and return the number of steps.

    Each row of `trace` receives a step's technique, and the moves that were open to that technique.
    """
    board, _ = least_board(side, 1, letters)
    open_, count = every_square(board), 0
    while open_:
        step = next_step(board, open_)
        if not step.squares:
            break
        trace[count, 0], trace[count, 1] = step.technique, size(_decidable(board, open_, step.technique))
        open_, count = open_after(board, open_, step), count + 1
    return count


@kernel
def _decidable(board: Board, open_: Squares, technique: int) -> Squares:
    """Return all the squares that a technique could star or cross out now. Groups count as one technique."""
    squares = no_squares()
    if technique >= REGION_GROUP:
        for kind in range(REGIONS):
            squares |= struck_by_groups(board, open_, kind) & open_
    elif technique in (CONFINED_REGION, CONFINED_LINE):
        for line in range(REGIONS * board.side):
            for index in range(board.side):
                inner, outer = region(board, index) & open_, board.units[line] & open_
                if technique == CONFINED_LINE:
                    inner, outer = outer, inner
                if inner and not inner & ~outer:
                    squares |= outer & ~inner
    else:
        for unit in range(3 * board.side):
            left = board.units[unit] & open_
            if technique == LAST_SQUARE and size(left) == 1:
                squares |= left
            elif technique == BLOCKING_SQUARE and left:
                squares |= blockers(board, open_, unit)
    return squares
