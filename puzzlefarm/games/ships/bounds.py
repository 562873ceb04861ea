"""Tests whether any puzzle could meet a recipe, and whether a given puzzle does."""

from puzzlefarm.games.ships.model import UNKNOWN, Puzzle, Recipe, Rules, Solution
from puzzlefarm.kit.bounds import other_size
from puzzlefarm.models import Json

_FEWEST_OPEN_SQUARES = 4
"""When the basic techniques are stuck, each open square shares its row and its column with another."""


def impossible(recipe: Recipe, rules: Rules) -> str | None:
    """Return why no puzzle can meet the recipe, or None if no reason is known."""
    height, width, fleet = recipe.height, recipe.width, recipe.fleet
    board = f"a {height}×{width} board"
    if fleet[0] > max(height, width):
        return f"a ship of length {fleet[0]} does not fit on {board}"
    # With the water below it and to its right, a ship is a block two squares wide that overlaps no other.
    crowded = sum(2 * (length + 1) for length in fleet) > (height + 1) * (width + 1)
    # No two ships share a block of 2×2 squares.
    if crowded or sum((length + 1) // 2 for length in fleet) > ((height + 1) // 2) * ((width + 1) // 2):
        return f"the fleet does not fit on {board} unless ships touch"
    if recipe.revealed >= height * width:
        return f"revealed is {recipe.revealed}, which leaves nothing to find on {board}"
    if recipe.level != "easy" and (min(height, width) == 1 or len(fleet) == 1):
        return f"with one ship, one row or one column, a puzzle is easy, not {recipe.level}"
    hidden = height * width - fewest_given(recipe)
    if recipe.level != "easy" and hidden < _FEWEST_OPEN_SQUARES:
        return f"with {recipe.revealed} squares of {board} revealed, a puzzle is easy, not {recipe.level}"
    return None


def off_recipe(recipe: Recipe, puzzle: Puzzle, solution: Solution, grade: Json) -> str | None:
    """Return how the puzzle differs from what the recipe asks for, or None."""
    if (puzzle.height, puzzle.width) != (recipe.height, recipe.width):
        return other_size(puzzle.height, puzzle.width, recipe.height, recipe.width)
    if puzzle.fleet != recipe.fleet:
        return f"its fleet is {list(puzzle.fleet)}, not {list(recipe.fleet)}"
    if (level := grade["level"]) != recipe.level:
        return f"it is {level}, not {recipe.level}"
    given = recipe.height * recipe.width - "".join(puzzle.given).count(UNKNOWN)
    if given < fewest_given(recipe):
        return f"it gives {given} squares, not {recipe.revealed} or more"
    return None


def fewest_given(recipe: Recipe) -> int:
    """Return how many squares every puzzle of the recipe gives."""
    return 0 if recipe.drop_spares else recipe.revealed
