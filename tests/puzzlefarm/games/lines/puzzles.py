"""Puzzles for the tests, and short ways to make more."""

from functools import partial

from puzzlefarm.games.lines import game
from puzzlefarm.games.lines.model import Position, Puzzle, Rules, Solution
from puzzlefarm.models import parse
from tests.puzzlefarm.games.making import made_by, recipe_of

RECIPES = ("easy", "medium", "hard", "expert")
RULES = Rules()

recipe, made = partial(recipe_of, game), partial(made_by, game)


def puzzle(shape, *lines):
    return parse(Puzzle, {"shape": shape.split(), "lines": lines}, "In `puzzle`")


def check(one, order=None):
    return game.check(one, RULES, None if order is None else Solution(order=tuple(order)), 2)


def hint(one, *order):
    return game.hint(one, Position(order=order))


def hints_to_the_end(one):
    order = []
    for _ in one.lines:
        yield (step := hint(one, *order))
        order.append(step.details["line"])
    yield hint(one, *order)


# ╶─▶ # ╷
# ╶─▶ · ▼
ACROSS_A_HOLE = puzzle("..#. ....", [[0, 0], [0, 1]], [[0, 3], [1, 3]], [[1, 0], [1, 1]])
FACE_TO_FACE = puzzle("....", [[0, 0], [0, 1]], [[0, 3], [0, 2]])
