"""Measures a board's features, and gives the limits that a recipe puts on them."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from itertools import groupby, pairwise
from math import inf
from typing import cast

from puzzlefarm.features import Bounds
from puzzlefarm.games.trail.board import Board
from puzzlefarm.games.trail.bounds import most_numbers, most_walls
from puzzlefarm.games.trail.checking import count_paths
from puzzlefarm.games.trail.grades import level_of
from puzzlefarm.games.trail.least_twin import least_twin
from puzzlefarm.games.trail.model import Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.trail.positions import links_along
from puzzlefarm.games.trail.progress import Progress
from puzzlefarm.games.trail.solver import deductions
from puzzlefarm.geometry import Cell
from puzzlefarm.kit.features import SYMMETRIES, symmetry_of
from puzzlefarm.kit.levels import LEVEL_POINTS, LEVELS
from puzzlefarm.models import Json
from puzzlefarm.steps import REVEAL


def layout_features(puzzle: Puzzle, solution: Solution) -> Json:
    path, numbers = solution.path, puzzle.numbers
    legs = [end - start for start, end in pairwise(map(path.index, numbers))]
    upright = [one[1] == other[1] for one, other in pairwise(path)]
    straights = [len(list(steps)) for _, steps in groupby(upright)]
    # On a grid of half squares, a wall's place is midway between the cells that it parts.
    middles = [(a + c, b + d) for (a, b), (c, d) in puzzle.walls]
    return {
        "shortest_leg": min(legs),
        "detour": max([leg - _distance(*ends) for leg, ends in zip(legs, pairwise(numbers), strict=True)]),
        "turns": len(straights) - 1,
        "longest_straight": max(straights),
        "ends_apart": _distance(numbers[0], numbers[-1]),
        "walls": len(middles),
        "symmetry": symmetry_of(middles, 2 * puzzle.height - 1, 2 * puzzle.width - 1) if middles else "none",
    }


def _distance(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def solve_features(puzzle: Puzzle, solution: Solution) -> Json:
    (_, _, guesses, unsure), _ = count_paths(puzzle, least_twin(puzzle), 2)
    counted = {"guesses": guesses, "unsure": unsure}
    return cast(Json, _WithReveals(counted, partial(_reveals, puzzle, solution)))


def _reveals(puzzle: Puzzle, solution: Solution) -> int:
    board = Board(puzzle)
    made = deductions(Progress(board), board.links_of(links_along(solution.path)))
    return sum(deduction.rule == REVEAL for deduction in made)


class _WithReveals(Mapping[str, int]):
    """Counts `reveals` only when it is read, as that takes far longer than a filter on `guesses` should."""

    def __init__(self, counted: dict[str, int], reveals: Callable[[], int]) -> None:
        self._counted, self._reveals = counted, cache(reveals)

    def __getitem__(self, name: str) -> int:
        return self._reveals() if name == "reveals" else self._counted[name]

    def __iter__(self) -> Iterator[str]:
        return iter([*self._counted, "reveals"])

    def __len__(self) -> int:
        return len(self._counted) + 1

    def __ror__(self, other: Json) -> Json:
        return {**other, **self}


def feature_bounds(recipe: Recipe, rules: Rules) -> Bounds:
    height, width, squares = recipe.height, recipe.width, recipe.height * recipe.width
    level, steps, numbers = level_of(squares), squares - 1, max(2, most_numbers(recipe))
    symmetry = "none" if not most_walls(recipe) else SYMMETRIES[-1] if height == width else "half-turn"
    return {
        "level": (LEVELS[level], LEVELS[level]),
        "score": (LEVEL_POINTS * level, inf),
        "numbers": (2, numbers),
        "longest_leg": (-(-steps // (numbers - 1)), steps),
        "shortest_leg": (2 if recipe.max_run == 1 else 1, steps),
        "detour": (0, steps - 1),
        "turns": (2, squares - 2),
        "longest_straight": (1, max(height, width) - 1),
        # Each step changes a chessboard's colour, so after an even number of them the ends are not adjacent.
        "ends_apart": (1 + squares % 2, height + width - 2),
        "walls": (recipe.min_walls, most_walls(recipe)),
        "symmetry": ("none", symmetry),
        "guesses": (0, inf),
        "unsure": (0, squares),
        "reveals": (0, steps),
    }
