"""Measures a puzzle's features, and gives the limits that a recipe sets on them."""

from math import inf

from puzzlefarm.features import Bounds, Value
from puzzlefarm.games.ships.bounds import fewest_given
from puzzlefarm.games.ships.features import FEATURES
from puzzlefarm.games.ships.grades import (
    FORCED_LINE,
    LOOKAHEAD,
    MOST_HARD_LOOKAHEADS,
    NO_FIT,
    NONE,
    OVERLAP,
    TECHNIQUES,
)
from puzzlefarm.games.ships.model import PIECE, UNKNOWN, WATER, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.ships.tracing import trace
from puzzlefarm.kit.features import solve_values
from puzzlefarm.kit.levels import LEVEL_POINTS, LEVELS
from puzzlefarm.models import Json

_HARDEST = ((NONE, FORCED_LINE), (NO_FIT, OVERLAP), (LOOKAHEAD, LOOKAHEAD), (LOOKAHEAD, LOOKAHEAD))
_LOOKAHEADS = ((0, 0), (0, 0), (1, MOST_HARD_LOOKAHEADS), (MOST_HARD_LOOKAHEADS + 1, inf))
"""`_HARDEST` and `_LOOKAHEADS` hold the least and the greatest value at each level."""


def layout_features(puzzle: Puzzle, solution: Solution) -> Json:
    height, width, counts = puzzle.height, puzzle.width, puzzle.rows + puzzle.cols
    given = "".join(puzzle.given).replace(UNKNOWN, "")
    pieces = [divmod(place, width) for place, symbol in enumerate("".join(solution.grid)) if symbol == PIECE]
    return {
        "given": len(given),
        "given_pieces": len(given) - given.count(WATER),
        "given_water": given.count(WATER),
        "empty_lines": counts.count(0),
        "highest_count": max(counts),
        "edge_pieces": sum(not (0 < row < height - 1 and 0 < column < width - 1) for row, column in pieces),
    }


def solve_features(puzzle: Puzzle, solution: Solution) -> Json:
    steps, longest_lookahead = trace(puzzle)
    values = solve_values(TECHNIQUES, steps) | {"longest_lookahead": longest_lookahead}
    del values[TECHNIQUES[NONE]]
    return values


def feature_bounds(recipe: Recipe, rules: Rules) -> Bounds:
    level, height, width = LEVELS.index(recipe.level), recipe.height, recipe.width
    (simplest, hardest), area, pieces = _HARDEST[level], height * width, sum(recipe.fleet)
    # A deduction settles one square that is not given.
    hidden = area - fewest_given(recipe)
    bounds: dict[str, tuple[Value, Value]] = {one.name: (0, hidden) for one in FEATURES if one.words is None}
    bounds |= dict.fromkeys(TECHNIQUES[hardest + 1 :], (0, 0))
    bounds |= {
        "level": (recipe.level, recipe.level),
        "score": (LEVEL_POINTS * level, LEVEL_POINTS * (level + 1) - 1),
        "hardest": (TECHNIQUES[simplest], TECHNIQUES[hardest]),
        "lookaheads": _LOOKAHEADS[level],
        "lookahead": _LOOKAHEADS[level],
        "longest_lookahead": (0, hidden if hardest == LOOKAHEAD else 0),
        "hardest_at": (0, 99),
        "given": (fewest_given(recipe), area),
        "given_pieces": (0, pieces),
        "given_water": (0, area - pieces),
        # The longest ship alone has pieces in one line more than its length.
        "empty_lines": (0, height + width - recipe.fleet[0] - 1),
        "highest_count": (recipe.fleet[0], min(pieces, max(height, width))),
        "edge_pieces": (0, pieces),
    }
    return bounds
