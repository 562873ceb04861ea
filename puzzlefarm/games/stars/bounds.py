"""Checks on a recipe: whether any puzzle could meet it, and whether a given puzzle does."""

from puzzlefarm.games.stars.grades import TECHNIQUES, TIERS
from puzzlefarm.games.stars.model import NAMES, SIDE_PER_STAR, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.stars.regions import disconnected_regions
from puzzlefarm.kit.bounds import other_size
from puzzlefarm.kit.levels import EASY, EXPERT, HARD, MEDIUM
from puzzlefarm.models import Json

_TIERS_BY_GROUPS = {"never": (EASY, EASY), "allowed": (EASY, MEDIUM), "needed": (MEDIUM, MEDIUM)}
_TIERS_BEYOND_GROUPS = {"counting": (HARD, HARD), "what-if": (EXPERT, EXPERT)}
_REASONING = {MEDIUM: "reasoning about groups of regions", HARD: "counting in bands", EXPERT: "a what-if"}


def tiers(recipe: Recipe) -> tuple[int, int]:
    """Return the lowest and the highest tier that a board's hardest technique may have."""
    return _TIERS_BEYOND_GROUPS.get(recipe.beyond_groups) or _TIERS_BY_GROUPS[recipe.groups]


def largest_region(recipe: Recipe) -> int:
    """Return the most squares that the recipe allows in one region."""
    return recipe.size**2 * recipe.max_share // 100


def impossible(recipe: Recipe, rules: Rules) -> str | None:
    """Return why no puzzle can meet the recipe, or None if no reason is known."""
    side, shortest = recipe.size, SIDE_PER_STAR * recipe.stars
    if side < shortest:
        return f"size is {side}, and {recipe.stars} stars do not fit unless it is at least {shortest}"
    if recipe.groups == "never" and recipe.beyond_groups != "never":
        return f"groups is never, so beyond_groups cannot be {recipe.beyond_groups}"
    if largest_region(recipe) < side:
        return (
            f"max_share is {recipe.max_share}, and {side} regions cannot cover a board "
            f"unless it is at least {-(-100 // side)}"
        )
    return None


def off_recipe(recipe: Recipe, puzzle: Puzzle, solution: Solution, grade: Json) -> str | None:
    """Return how the puzzle fails to meet the recipe, or None if it meets it."""
    side, tier = puzzle.side, TIERS[TECHNIQUES.index(grade["hardest"])]
    lowest, highest = tiers(recipe)
    if side != recipe.size:
        return other_size(side, side, recipe.size, recipe.size)
    if puzzle.stars != recipe.stars:
        return f"the number of stars in each unit is {puzzle.stars}, not {recipe.stars}"
    if not lowest <= tier <= highest:
        return f"it needs {_REASONING[tier]}" if tier > highest else f"it does not need {_REASONING[lowest]}"
    sizes = list(map("".join(puzzle.regions).count, NAMES[:side]))
    if (singles := sizes.count(1)) > recipe.single_square:
        return "a region is a single square" if singles == 1 else f"{singles} regions are single squares"
    if max(sizes) > largest_region(recipe):
        return f"a region has {max(sizes)} squares, and max_share allows {largest_region(recipe)}"
    if disconnected_regions(puzzle.regions):
        return "a region is in several pieces"
    return None
