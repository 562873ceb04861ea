"""Tests whether any puzzle could meet a recipe, and whether a given puzzle does."""

import re
from functools import cache

from puzzlefarm.games.bridges.model import WATER, Puzzle, Recipe, Rules, Solution
from puzzlefarm.kit.bounds import crossed_bounds, other_size
from puzzlefarm.models import Json

_FEWEST_ISLANDS = 3
"""Two islands lie in one line, so they cannot reach all four edges."""


def island_counts(recipe: Recipe) -> range:
    """Return the numbers of islands that the recipe allows."""
    area = recipe.height * recipe.width
    least = max(_FEWEST_ISLANDS, -(-recipe.min_cover * area // 100))
    return range(least, recipe.max_cover * area // 100 + 1)


def impossible(recipe: Recipe, rules: Rules) -> str | None:
    """Return why no puzzle can meet the recipe, or None if no reason is known."""
    if crossed := crossed_bounds(recipe, "cover"):
        return crossed
    counts, area = island_counts(recipe), recipe.height * recipe.width
    if not counts:
        return f"it takes {counts.start} islands or more, and max_cover allows {counts.stop - 1}"
    if counts.start > (area + 1) // 2:
        return f"{counts.start} islands do not fit on {area} squares unless some share a side"
    return None


def off_recipe(recipe: Recipe, puzzle: Puzzle, solution: Solution, grade: Json) -> str | None:
    """Return how the puzzle differs from what the recipe asks for, or None."""
    grid, level = puzzle.grid, grade["level"]
    height, width = len(grid), len(grid[0])
    if (height, width) != (recipe.height, recipe.width):
        return other_size(height, width, recipe.height, recipe.width)
    if level != recipe.level:
        return f"it is {level}, not {recipe.level}"
    text, counts = "".join(grid), island_counts(recipe)
    if (islands := len(text) - text.count(WATER)) not in counts:
        return f"it has {islands} islands, not {counts.start} to {counts.stop - 1}"
    if WATER * width in (grid[0], grid[-1]) or WATER * height in (text[::width], text[width - 1 :: width]):
        return "its islands do not reach all four edges"
    if _side_by_side(width).search(WATER.join(grid)):
        return "two of its islands share a side"
    return None


@cache
def _side_by_side(width: int) -> re.Pattern[str]:
    """Return a pattern for an island with another right of it or below it, in rows joined by water."""
    return re.compile(rf"[1-8](?:[1-8]|.{{{width}}}[1-8])")
