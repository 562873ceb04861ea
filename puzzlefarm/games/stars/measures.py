"""Measures a board's features, and gives the limits that a recipe puts on them."""

from math import inf

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.features import Bounds, Value
from puzzlefarm.games.stars.boards import (
    REGIONS,
    Board,
    Bytes,
    add_to_region,
    blank_board,
    every_square,
    packed,
    region,
)
from puzzlefarm.games.stars.bounds import largest_region
from puzzlefarm.games.stars.grades import (
    BLOCKING_SQUARE,
    CONFINED_LINE,
    CONFINED_REGION,
    LAST_SQUARE,
    LINE_GROUP,
    REGION_GROUP,
    TECHNIQUES,
    grade_of,
)
from puzzlefarm.games.stars.least_twin import least_twin
from puzzlefarm.games.stars.model import MOST_PLACES, NAMES, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.stars.solver import next_step, open_after
from puzzlefarm.games.stars.techniques import blockers, struck_by_groups
from puzzlefarm.kit.features import Step, solve_values, symmetry_of
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.slots import slots
from puzzlefarm.kit.vectors import Squares, no_squares, places, size, square_at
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
        "smallest_region": min(sizes.values()),
        "largest_region": max(sizes.values()),
        "straight_regions": straight,
        "inner_regions": side - len(set(rows[0] + rows[-1] + columns[0] + columns[-1])),
        "symmetry": symmetry_of(solution.stars, side, side),
    }


def solve_features(puzzle: Puzzle, solution: Solution) -> Json:
    # Each step decides at least one square.
    trace = np.empty((puzzle.side**2, 2), np.int64)
    count = _trace(puzzle.side, packed(puzzle), trace)
    steps = [Step(technique, 1, open_moves) for technique, open_moves in trace[:count].tolist()]
    used = [step.technique for step in steps]
    return solve_values(TECHNIQUES, steps) | {
        "first_star": used.index(LAST_SQUARE),
        "techniques": len(set(used) - {LAST_SQUARE}),
    }


def feature_bounds(recipe: Recipe, rules: Rules) -> Bounds:
    side, squares = recipe.size, recipe.size**2
    # Without a region of one square, the first step cannot be a star.
    crossings = int(recipe.groups == "needed" or not recipe.single_square)
    floor = REGION_GROUP if recipe.groups == "needed" else CONFINED_REGION if crossings else LAST_SQUARE
    ceiling = BLOCKING_SQUARE if recipe.groups == "never" else LINE_GROUP
    easiest = grade_of(side, floor, 0, 0)
    bounds: dict[str, tuple[Value, Value]] = {
        name: (0, 0 if rank > ceiling else squares - side) for rank, name in enumerate(TECHNIQUES)
    }
    return bounds | {
        "level": (easiest["level"], easiest["level"]),
        "hardest": (TECHNIQUES[floor], TECHNIQUES[ceiling]),
        "score": (easiest["score"], inf),
        # What a group leaves out is a group of the other kind, and the solver takes the smaller of the two.
        "group": (2 if recipe.groups == "needed" else 0, 0 if recipe.groups == "never" else side // 2),
        "smallest_region": (1 if recipe.single_square else 2, side),
        "largest_region": (side, largest_region(recipe)),
        "straight_regions": (0, side),
        "inner_regions": (0, side - 1),
        TECHNIQUES[LAST_SQUARE]: (side, side),
        "deductions": (side + crossings, squares),
        "opening": (1, squares),
        "narrowest": (1, squares),
        "hardest_at": (0, 99),
        "first_star": (0 if recipe.single_square else 1, squares - side),
        "techniques": (crossings, ceiling),
    }


@entry_kernel
def _trace(side: int, letters: Bytes, trace: NDArray[np.int64]) -> int:
    """Solve the least twin as `check` does, and return the number of steps.

    Each row of `trace` receives a step's technique, and the moves that were open to that technique.
    """
    board, twin = blank_board(side), slots(MOST_PLACES, side)
    least_twin(side, letters, twin)
    for place in places(every_square(board)):
        add_to_region(board, square_at(place), twin[place])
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
