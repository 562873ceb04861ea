"""Checks of a recipe's bounds: whether any run could meet them, and whether a given run does."""

from collections.abc import Sequence
from itertools import product

from puzzlefarm.games.slidesmith.model import CELLS, SIDE, Puzzle, Recipe, Rules, Solution, tiles_in
from puzzlefarm.kit.bounds import crossed_bounds
from puzzlefarm.kit.cells import beside
from puzzlefarm.kit.walls import Wall, ends_of
from puzzlefarm.models import Json

MOST_LEGAL_WALLS = (SIDE - 1) ** 2
"""Bars share no grid point, and each has at most one on the rim, so a wall takes an inner one."""
_ENDS: dict[Wall, int] = {
    (cell, other): sum(1 << row * (SIDE + 1) + column for row, column in ends_of((cell, other)))
    for cell, other in product(CELLS, CELLS)
    if other in beside(cell)
}
"""For each wall, the mask of the two grid points at its ends."""


def impossible(recipe: Recipe, rules: Rules) -> str | None:
    """Return why no run can meet the recipe, or None if these quick checks find no reason."""
    for number, (least, most) in enumerate(zip(recipe.min_costs, recipe.max_costs, strict=True), 1):
        if least > most:
            return f"in round {number}, min_costs has {least} and max_costs only {most}"
    if crossed := crossed_bounds(recipe, "par", "bars", "bar_length"):
        return crossed
    least, most = sum(recipe.min_costs), sum(recipe.max_costs)
    if recipe.min_par > most or recipe.max_par < least:
        return f"the costs add up to a par from {least} to {most}, which min_par and max_par rule out"
    if recipe.fair and not recipe.min_bars:
        return "a run needs a bar that touches the rim, so min_bars is at least 1"
    if (walls := recipe.min_bars * recipe.min_bar_length) > MOST_LEGAL_WALLS:
        return f"the board has room for {MOST_LEGAL_WALLS} walls, not {walls}"
    return None


def off_recipe(recipe: Recipe, run: Puzzle, solution: Solution, grade: Json) -> str | None:
    """Return the first way in which the run misses the recipe, or None if it meets it."""
    costs = grade["costs"]
    if (tiles := tuple(map(tiles_in, run.patterns))) != recipe.tiles:
        return f"its patterns have {list(tiles)} tiles"
    for least, cost, most in zip(recipe.min_costs, costs, recipe.max_costs, strict=True):
        if not least <= cost <= most:
            return f"its rounds cost {list(costs)}"
    if not recipe.min_par <= run.par <= recipe.max_par:
        return f"its par is {run.par}"
    lengths = bar_lengths(run.walls)
    if not recipe.min_bars <= len(lengths) <= recipe.max_bars:
        return f"it has {len(lengths)} bars"
    if lengths and (min(lengths) < recipe.min_bar_length or max(lengths) > recipe.max_bar_length):
        return f"its bars have {lengths} walls"
    return None


def bar_lengths(walls: Sequence[Wall]) -> list[int]:
    """Return the number of walls in each bar. A legal bar is a path, so that is one less than its points."""
    bars: list[int] = []
    for wall in walls:
        joined = ends = _ENDS[wall]
        apart = []
        for bar in bars:
            if bar & ends:
                joined |= bar
            else:
                apart.append(bar)
        bars = [*apart, joined]
    return [bar.bit_count() - 1 for bar in bars]
