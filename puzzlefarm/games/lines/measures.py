"""Measures the features of a puzzle, and bounds them for a recipe."""

from functools import lru_cache
from math import inf

from puzzlefarm.features import Bounds
from puzzlefarm.games.lines.bounds import shapes_for
from puzzlefarm.games.lines.features import SHAPES
from puzzlefarm.games.lines.grades import level_of
from puzzlefarm.games.lines.model import Line, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.lines.shapes import SHAPE_NAMES, shape_of, squares_of
from puzzlefarm.games.lines.solver import BlockingGraph
from puzzlefarm.kit.features import SolverStep, solve_values
from puzzlefarm.kit.levels import LEVEL_POINTS, LEVELS
from puzzlefarm.kit.motions import motions_of
from puzzlefarm.kit.rows import Rows
from puzzlefarm.models import Json


def layout_features(puzzle: Puzzle, solution: Solution) -> Json:
    lengths, bends = list(map(len, puzzle.lines)), list(map(_bends_in, puzzle.lines))
    return {
        "shape": _name_of(puzzle.shape),
        "lines": len(lengths),
        "gaps": len(squares_of(puzzle.shape)) - sum(lengths),
        "longest_line": max(lengths),
        "shortest_line": min(lengths),
        "straight_lines": bends.count(0),
        "most_bends": max(bends),
    }


def solve_features(puzzle: Puzzle, solution: Solution) -> Json:
    waves = list(map(len, BlockingGraph(puzzle).waves()))
    values = solve_values(["clear-run"], [SolverStep(0, wave, wave) for wave in waves])
    return {
        "clear-run": values["clear-run"],
        "narrowest": values["narrowest"],
        "widest": max(waves),
        "bottlenecks": waves.count(1),
    }


def feature_bounds(recipe: Recipe, rules: Rules) -> Bounds:
    shapes, level = shapes_for(recipe), level_of(recipe.height * recipe.width)
    sizes, names = (
        [len(squares_of(shape)) for shape in shapes],
        sorted(map(_name_of, shapes), key=SHAPES.index),
    )
    fewest = max(recipe.min_depth, -(-recipe.min_cover * min(sizes) // (100 * recipe.max_length)))
    most, longest = max(sizes) // 2, min(recipe.max_length, max(sizes))
    most_free = -(-recipe.max_free * most // 100)
    return {
        "level": (LEVELS[level], LEVELS[level]),
        "score": (LEVEL_POINTS * level, inf if level == len(LEVELS) - 1 else LEVEL_POINTS * (level + 1) - 1),
        "depth": (recipe.min_depth, most),
        "free": (1, most_free),
        "shape": (names[0], names[-1]),
        "lines": (fewest, most),
        "gaps": (0, (100 - recipe.min_cover) * max(sizes) // 100),
        "longest_line": (3 if recipe.min_bent else 2, longest),
        "shortest_line": (2, longest),
        "straight_lines": (0, (100 - recipe.min_bent) * most // 100),
        "most_bends": (1 if recipe.min_bent else 0, longest - 2),
        "clear-run": (fewest, most),
        "narrowest": (1, most_free),
        "widest": (1, most),
        "bottlenecks": (0, most),
    }


def _bends_in(line: Line) -> int:
    """Count the squares whose neighbours in the line share neither a row nor a column."""
    return sum([a[0] != b[0] and a[1] != b[1] for a, b in zip(line, line[2:], strict=False)])


@lru_cache(maxsize=256)
def _name_of(shape: Rows) -> str:
    height, width = len(shape), len(shape[0])
    moved = {motion.of_rows(shape) for motion in motions_of(height, width)}
    return next((name for name in SHAPE_NAMES if shape_of(name, height, width) in moved), "other")
