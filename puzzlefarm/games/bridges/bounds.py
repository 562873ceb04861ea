"""Tests whether any puzzle could meet a recipe, and whether a given puzzle does."""

from functools import cache

from puzzlefarm.games.bridges.model import SQUARES, WATER, Puzzle, Recipe, Rules, Solution
from puzzlefarm.kit.bounds import crossed_bounds, other_size
from puzzlefarm.models import Json

_FEWEST_ISLANDS = 3
"""Two islands lie in one line, so they cannot reach all four edges."""
_AS_BITS = bytes.maketrans(SQUARES.encode(), b"011111111")
"""With water between its rows, a grid reads as a binary number that has a 1 for each island."""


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
    counts, islands = island_counts(recipe), int(WATER.join(grid).encode().translate(_AS_BITS), 2)
    if islands.bit_count() not in counts:
        return f"it has {islands.bit_count()} islands, not {counts.start} to {counts.stop - 1}"
    bottom, right, top, left = _edges(height, width)
    if not (islands & bottom and islands & right and islands & top and islands & left):
        return "its islands do not reach all four edges"
    if islands & (islands << 1 | islands << width + 1):
        return "two of its islands share a side"
    return None


@cache
def _edges(height: int, width: int) -> tuple[int, int, int, int]:
    """Return the bits of the board's bottom, right, top and left edges."""
    bottom, right = (1 << width) - 1, sum(1 << row * (width + 1) for row in range(height))
    return bottom, right, bottom << (height - 1) * (width + 1), right << width - 1
