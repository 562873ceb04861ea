"""Measures a puzzle's features, and gives the limits that a recipe sets on them."""

from math import inf

from puzzlefarm.features import Bounds, Value
from puzzlefarm.games.bridges.bounds import island_counts
from puzzlefarm.games.bridges.features import FEATURES
from puzzlefarm.games.bridges.grades import (
    COUNTING,
    CROSSING,
    ISOLATED_PAIR,
    LEVEL_POINTS,
    MOST_HARD_WHAT_IFS,
    ONLY_LINK,
    TECHNIQUES,
    WHAT_IF,
)
from puzzlefarm.games.bridges.model import WATER, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.bridges.tracing import trace
from puzzlefarm.kit.features import solve_values, symmetry_of
from puzzlefarm.kit.levels import LEVELS
from puzzlefarm.models import Json

_HARDEST = ((COUNTING, CROSSING), (ISOLATED_PAIR, ONLY_LINK), (WHAT_IF, WHAT_IF), (WHAT_IF, WHAT_IF))
_WHAT_IFS = ((0, 0), (0, 0), (1, MOST_HARD_WHAT_IFS), (MOST_HARD_WHAT_IFS + 1, inf))
"""`_HARDEST` and `_WHAT_IFS` hold the least and the greatest value at each level."""


def layout_features(puzzle: Puzzle, solution: Solution) -> Json:
    numbers, bridges = "".join(puzzle.grid).replace(WATER, ""), solution.bridges
    # Every island is the end of a bridge, and these are quicker to read than the grid.
    starts, ends, counts = zip(*bridges, strict=True)
    return {
        "islands": len(numbers),
        "ones": numbers.count("1"),
        "highest_number": int(max(numbers)),
        "double_bridges": counts.count(2),
        "longest_bridge": max(b[0] - a[0] + b[1] - a[1] for a, b, _ in bridges) - 1,
        # This is Euler's formula for the faces of a connected planar graph.
        "cycles": len(bridges) - len(numbers) + 1,
        "symmetry": symmetry_of(starts + ends, puzzle.height, puzzle.width),
    }


def solve_features(puzzle: Puzzle, solution: Solution) -> Json:
    steps, longest_what_if = trace(puzzle, solution)
    return solve_values(TECHNIQUES, steps) | {"longest_what_if": longest_what_if}


def feature_bounds(recipe: Recipe, rules: Rules) -> Bounds:
    level, islands = LEVELS.index(recipe.level), island_counts(recipe)
    (simplest, hardest), most = _HARDEST[level], islands.stop - 1
    bounds: dict[str, tuple[Value, Value]] = {one.name: (0, inf) for one in FEATURES if one.words is None}
    bounds |= dict.fromkeys(TECHNIQUES[hardest + 1 :], (0, 0))
    bounds |= dict.fromkeys(("deductions", "opening", "narrowest"), (1, inf))
    bounds |= {
        "level": (recipe.level, recipe.level),
        "score": (LEVEL_POINTS * level, LEVEL_POINTS * (level + 1) - 1),
        "hardest": (TECHNIQUES[simplest], TECHNIQUES[hardest]),
        "what_ifs": _WHAT_IFS[level],
        "what-if": _WHAT_IFS[level],
        "longest_what_if": (1, inf) if hardest == WHAT_IF else (0, 0),
        "hardest_at": (0, 99),
        "islands": (islands.start, most),
        # Of three or more joined islands, one has two neighbours.
        "ones": (0, most - 1),
        "highest_number": (2, 8),
        # An island has four sides, and a span takes one at each end.
        "double_bridges": (0, 2 * most),
        "cycles": (0, most + 1),
        "longest_bridge": (1, max(recipe.height, recipe.width) - 2),
    }
    if recipe.height != recipe.width:
        bounds["symmetry"] = "none", "half-turn"
    return bounds
