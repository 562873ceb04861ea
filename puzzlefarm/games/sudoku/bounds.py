"""Checks on a recipe: whether any puzzle could meet it, and whether a given puzzle does."""

from puzzlefarm.games.sudoku.grades import TIER_OF, TIERS
from puzzlefarm.games.sudoku.model import DIGITS, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.sudoku.symmetry import MOTIONS, Symmetry, symmetric_counts
from puzzlefarm.kit.bounds import crossed_bounds, other_size
from puzzlefarm.models import Json

_FEWEST_CLUES = {4: 4, 6: 8, 9: 17}
"""The known minimum for a unique solution, by the grid's side."""
_FEWEST_BLANKS_PAST_SINGLES = 4
"""When singles are stuck, each empty square shares its row and its column with other empty squares."""
_AS_LAYOUT = str.maketrans(dict.fromkeys(DIGITS, "#"))


def clue_range(recipe: Recipe) -> tuple[int, int]:
    """Return the fewest and most clues that the recipe's range, size, tier and symmetry all allow."""
    counts = _possible_counts(recipe)
    fewest = min((count for count in counts if count >= recipe.min_clues), default=recipe.min_clues)
    return fewest, max((count for count in counts if count <= recipe.max_clues), default=recipe.max_clues)


def _possible_counts(recipe: Recipe) -> list[int]:
    """Return the numbers of clues that the recipe would allow if it had no range, in rising order."""
    blanks = 1 if recipe.needs == "singles" else _FEWEST_BLANKS_PAST_SINGLES
    allowed = range(_FEWEST_CLUES[recipe.size], recipe.size**2 - blanks + 1)
    return [count for count in symmetric_counts(recipe.size, recipe.symmetry) if count in allowed]


def impossible(recipe: Recipe, rules: Rules) -> str | None:
    """Return why no puzzle can meet the recipe, or None if no reason is known."""
    (fewest, most), is_symmetric = clue_range(recipe), recipe.symmetry != "none"
    grid = f"a {recipe.size}×{recipe.size} grid" + f" of {recipe.symmetry} symmetry" * is_symmetric
    if crossed := crossed_bounds(recipe, "clues"):
        return crossed
    if is_symmetric and recipe.size == 4 and recipe.needs != "singles":
        return f"{grid} with one solution never needs more than singles"
    counts = _possible_counts(recipe)
    if recipe.max_clues < counts[0]:
        return f"max_clues is {recipe.max_clues}, and {grid} with one solution has at least {fewest} clues"
    if recipe.min_clues > counts[-1]:
        return f"min_clues is {recipe.min_clues}, and {grid} that needs {recipe.needs} has at most {most}"
    if fewest > most:
        return (
            f"{grid} can have {most} or {fewest} clues, but no number between. "
            f"Set min_clues to {most}, or max_clues to {fewest}"
        )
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
    if recipe.symmetry != "none" and not _is_symmetric(puzzle, recipe.symmetry):
        return f"its clues lack {recipe.symmetry} symmetry"
    return None


def _is_symmetric(puzzle: Puzzle, symmetry: Symmetry) -> bool:
    layout = tuple(row.translate(_AS_LAYOUT) for row in puzzle.grid)
    return MOTIONS[symmetry].of_rows(layout) == layout
