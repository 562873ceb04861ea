"""Checks of a recipe's bounds: whether any puzzle could meet them, and whether a given puzzle does."""

from collections.abc import Sequence
from functools import lru_cache

from puzzlefarm.games.lines.model import Line, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.lines.shapes import SHAPE_NAMES, shape_of, squares_of
from puzzlefarm.kit.bounds import other_size
from puzzlefarm.kit.motions import motions_of
from puzzlefarm.kit.rows import Rows
from puzzlefarm.models import Json

ALL_WAYS_FROM = 8
"""A puzzle with at least this many lines must have heads that point in all four directions."""


def shapes_for(recipe: Recipe) -> list[Rows]:
    """Return the shapes that the recipe allows, at its size."""
    names = SHAPE_NAMES if recipe.shape == "mixed" else (recipe.shape,)
    return [shape_of(name, recipe.height, recipe.width) for name in names]


def impossible(recipe: Recipe, rules: Rules) -> str | None:
    """Return why no puzzle can meet the recipe, or None if these quick checks find no reason."""
    if not recipe.max_free:
        return "max_free is 0, but some line must be free to leave first"
    if recipe.max_length == 2 and recipe.min_bent:
        return "a line of two squares cannot bend, so max_length 2 needs min_bent 0"
    sizes = [len(squares_of(shape)) for shape in shapes_for(recipe)]
    if 2 * recipe.min_depth > max(sizes):
        return (
            f"a depth of {recipe.min_depth} takes {2 * recipe.min_depth} squares or more, "
            f"and the shape has at most {max(sizes)}"
        )
    if recipe.max_length == 2 and all(100 * (size - size % 2) < recipe.min_cover * size for size in sizes):
        return f"lines of two squares cannot cover {recipe.min_cover}% of {max(sizes)} squares"
    return None


def off_recipe(recipe: Recipe, puzzle: Puzzle, solution: Solution, grade: Json) -> str | None:
    """Return the first way in which the puzzle misses the recipe, or None if it meets it."""
    depth, free = grade["depth"], grade["free"]
    if (puzzle.height, puzzle.width) != (recipe.height, recipe.width):
        return other_size(puzzle.height, puzzle.width, recipe.height, recipe.width)
    if puzzle.shape not in _moved_shapes(recipe):
        return f"its shape is not {'a built-in one' if recipe.shape == 'mixed' else 'the ' + recipe.shape}"
    lengths, squares = list(map(len, puzzle.lines)), len(squares_of(puzzle.shape))
    if max(lengths) > recipe.max_length:
        return f"it has a line of {max(lengths)} squares, and max_length is {recipe.max_length}"
    if 100 * sum(lengths) < recipe.min_cover * squares:
        return f"its lines cover {sum(lengths)} of {squares} squares, less than {recipe.min_cover}%"
    if depth < recipe.min_depth:
        return f"its depth is {depth}, and min_depth is {recipe.min_depth}"
    if free > -(-recipe.max_free * len(lengths) // 100):
        return f"{free} of its {len(lengths)} lines are free at the start, more than {recipe.max_free}%"
    return _lack_of_variety(puzzle.lines, recipe.min_bent)


def _lack_of_variety(lines: Sequence[Line], min_bent: int) -> str | None:
    """Return a message if too few lines bend or the heads do not point all four ways, or else None."""
    bent, headings = 0, set()
    for line in lines:
        (tail_row, tail_column), (neck_row, neck_column), (row, column) = line[0], line[-2], line[-1]
        down, right, steps = row - neck_row, column - neck_column, len(line) - 1
        headings.add((down, right))
        bent += row - tail_row != down * steps or column - tail_column != right * steps
    if 100 * bent < min_bent * len(lines):
        return f"{bent} of its {len(lines)} lines bend, less than {min_bent}%"
    if len(lines) >= ALL_WAYS_FROM and len(headings) < 4:
        return "its heads do not point all four ways"
    return None


@lru_cache(maxsize=64)
def _moved_shapes(recipe: Recipe) -> frozenset[Rows]:
    motions = motions_of(recipe.height, recipe.width)
    return frozenset(motion.of_rows(shape) for shape in shapes_for(recipe) for motion in motions)
