"""Checks on a recipe: whether any puzzle could meet it, and whether a given puzzle does."""

from puzzlefarm.games.sudoku.grades import TIER_OF, TIERS
from puzzlefarm.games.sudoku.model import Puzzle, Recipe, Rules, Solution
from puzzlefarm.kit.bounds import crossed_bounds, other_size
from puzzlefarm.models import Json

_FEWEST_CLUES = {4: 4, 6: 8, 9: 17}
"""The known minimum for a unique solution, by the grid's side."""
_FEWEST_BLANKS_PAST_SINGLES = 4
"""When singles are stuck, each empty square shares its row and its column with other empty squares."""


def clue_range(recipe: Recipe) -> tuple[int, int]:
    """Return the fewest and most clues that both the recipe and the size of its grid allow."""
    blanks = 1 if recipe.needs == "singles" else _FEWEST_BLANKS_PAST_SINGLES
    return max(recipe.min_clues, _FEWEST_CLUES[recipe.size]), min(recipe.max_clues, recipe.size**2 - blanks)


def impossible(recipe: Recipe, rules: Rules) -> str | None:
    """Return why no puzzle can meet the recipe, or None if no reason is known."""
    fewest, most = clue_range(recipe)
    grid = f"a {recipe.size}×{recipe.size} grid"
    if crossed := crossed_bounds(recipe, "clues"):
        return crossed
    if recipe.max_clues < fewest:
        return f"max_clues is {recipe.max_clues}, and {grid} with one solution has at least {fewest} clues"
    if recipe.min_clues > most:
        return f"min_clues is {recipe.min_clues}, and {grid} that needs {recipe.needs} has at most {most}"
    return None


def off_recipe(recipe: Recipe, puzzle: Puzzle, solution: Solution, grade: Json) -> str | None:
    """Return how the puzzle fails to meet the recipe, or None if it meets it."""
    side, clues, needs = len(puzzle.grid), grade["clues"], TIERS[TIER_OF[grade["hardest"]]]
    if side != recipe.size:
        return other_size(side, side, recipe.size, recipe.size)
    if needs != recipe.needs:
        return f"it needs {needs}, not {recipe.needs}"
    if not recipe.min_clues <= clues <= recipe.max_clues:
        return f"it has {clues} clues, not {recipe.min_clues} to {recipe.max_clues}"
    return None
