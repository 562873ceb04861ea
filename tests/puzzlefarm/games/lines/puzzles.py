"""Puzzles for the tests, and short ways to make more."""

from puzzlefarm.games.lines import game
from puzzlefarm.games.lines.model import Position, Puzzle, Rules, Solution
from puzzlefarm.kit.stream import Stream
from puzzlefarm.makers import maker_for
from puzzlefarm.models import parse

RECIPES = ("easy", "medium", "hard", "expert")
RULES = Rules()


def puzzle(shape, *lines):
    return parse(Puzzle, {"shape": shape.split(), "lines": lines}, "In `puzzle`")


def recipe(name="easy", **changes):
    return maker_for("lines", name).recipe.model_copy(update=changes)


def made(name="easy", seed=0, **changes):
    return game.generate(recipe(name, **changes), RULES, Stream.of("lines", name, seed))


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
