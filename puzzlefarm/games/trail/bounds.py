"""Checks on a recipe: whether any puzzle could meet it, and whether a given puzzle does."""

from itertools import groupby

from puzzlefarm.games.trail.model import Puzzle, Recipe, Rules, Solution
from puzzlefarm.kit.bounds import crossed_bounds, other_size
from puzzlefarm.models import Json


def most_walls(recipe: Recipe) -> int:
    """Return the most walls that the recipe and the size allow. All paths leave equally many lines free."""
    return min(recipe.max_walls, (recipe.height - 1) * (recipe.width - 1))


def most_numbers(recipe: Recipe) -> int:
    return recipe.height * recipe.width * recipe.max_numbered // 100


def first_numbers(recipe: Recipe) -> int:
    """Return how many numbers a try starts with, including those on the two ends."""
    return max(1, (recipe.height * recipe.width - 1) // recipe.spacing) + 1


def impossible(recipe: Recipe, rules: Rules) -> str | None:
    """Return why no puzzle can meet the recipe, or None if no reason is known."""
    board, most = f"a {recipe.height}×{recipe.width} board", most_numbers(recipe)
    if crossed := crossed_bounds(recipe, "walls"):
        return crossed
    if recipe.min_walls > most_walls(recipe):
        return f"min_walls is {recipe.min_walls}, and a path on {board} leaves room for {most_walls(recipe)}"
    allowed = f"max_numbered, {recipe.max_numbered}%, allows {most} on {board}"
    if most < 2:
        return f"the ends of the path take two numbers, and {allowed}"
    if not recipe.thinned and most < first_numbers(recipe):
        return f"a spacing of {recipe.spacing} takes {first_numbers(recipe)} numbers, and {allowed}"
    return None


def off_recipe(recipe: Recipe, puzzle: Puzzle, solution: Solution, grade: Json) -> str | None:
    """Return how the puzzle fails to meet the recipe, or None if it meets it."""
    if (puzzle.height, puzzle.width) != (recipe.height, recipe.width):
        return other_size(puzzle.height, puzzle.width, recipe.height, recipe.width)
    if not recipe.min_walls <= len(puzzle.walls) <= recipe.max_walls:
        return f"it has {len(puzzle.walls)} walls, not {recipe.min_walls} to {recipe.max_walls}"
    if len(puzzle.numbers) > most_numbers(recipe):
        return f"it has {len(puzzle.numbers)} numbers, not at most {most_numbers(recipe)}"
    runs = groupby(solution.path, set(puzzle.numbers).__contains__)
    longest = max([len(list(run)) for numbered, run in runs if numbered])
    if longest > recipe.max_run:
        return f"its path meets {longest} numbers in a run, not at most {recipe.max_run}"
    return None
