"""Checks on a recipe: whether any puzzle could meet it, and whether a given puzzle does."""

from puzzlefarm.games.stars.grades import GROUP_TECHNIQUES
from puzzlefarm.games.stars.model import NAMES, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.stars.regions import disconnected_regions
from puzzlefarm.kit.bounds import other_size
from puzzlefarm.models import Json


def largest_region(recipe: Recipe) -> int:
    """Return the most squares that the recipe allows in one region."""
    return recipe.size**2 * recipe.max_share // 100


def impossible(recipe: Recipe, rules: Rules) -> str | None:
    """Return why no puzzle can meet the recipe, or None if no reason is known."""
    side = recipe.size
    if largest_region(recipe) < side:
        return (
            f"max_share is {recipe.max_share}, and {side} regions cannot cover a board "
            f"unless it is at least {-(-100 // side)}"
        )
    return None


def off_recipe(recipe: Recipe, puzzle: Puzzle, solution: Solution, grade: Json) -> str | None:
    """Return how the puzzle fails to meet the recipe, or None if it meets it."""
    side, needs_groups = puzzle.side, grade["hardest"] in GROUP_TECHNIQUES
    if side != recipe.size:
        return other_size(side, side, recipe.size, recipe.size)
    if recipe.groups == ("never" if needs_groups else "needed"):
        return f"it {'needs' if needs_groups else 'does not need'} reasoning about groups of regions"
    sizes = list(map("".join(puzzle.regions).count, NAMES[:side]))
    if (singles := sizes.count(1)) > recipe.single_square:
        return "a region is a single square" if singles == 1 else f"{singles} regions are single squares"
    if max(sizes) > largest_region(recipe):
        return f"a region has {max(sizes)} squares, and max_share allows {largest_region(recipe)}"
    if disconnected_regions(puzzle.regions):
        return "a region is in several pieces"
    return None
