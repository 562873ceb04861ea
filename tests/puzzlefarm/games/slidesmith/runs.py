"""Runs for the tests: made from recipes, or typed."""

from functools import cache

from puzzlefarm.games.slidesmith import game
from puzzlefarm.games.slidesmith.model import Position, Recipe, Rules, Run, Solution
from puzzlefarm.kit.stream import Stream
from puzzlefarm.models import parse
from puzzlefarm.recipes import define

RULES = Rules()
RECIPES = ("easy", "medium", "hard")

TYPED = {
    "board": ["FFDCE", "FAB.D", "CBECA", "DBFCE", "AAEBD"],
    "walls": [
        [[0, 2], [0, 3]],
        [[1, 2], [1, 3]],
        [[1, 3], [1, 4]],
        [[2, 0], [2, 1]],
        [[2, 2], [3, 2]],
        [[2, 3], [2, 4]],
        [[3, 0], [3, 1]],
        [[3, 2], [3, 3]],
    ],
    "patterns": [[".C", "FE", ".B"], ["B.", "EC", ".B"], ["A.", "BF", "A."], [".C.", "ACD"], [".F.", "ADC"]],
    "par": 14,
}
TAPS = [
    [[3, 3], [3, 4]],
    [[3, 3], [4, 3]],
    [[2, 3], [2, 1], [0, 1]],
    [[2, 1], [2, 2], [1, 2], [1, 0]],
    [[1, 2], [0, 2], [0, 0]],
]


@cache
def _built_in(name):
    return define(game, name, {}, {}).values(game).to_dict()


def recipe(name="easy", **changes):
    return parse(Recipe, _built_in(name) | changes, "Recipe")


def made(name="easy", seed=0, **changes):
    return game.generate(recipe(name, **changes), RULES, Stream.of("slidesmith", name, seed))


def run(values=TYPED, **changes):
    return parse(Run, values | changes, "Run")


def position(taps):
    return parse(Position, {"taps": taps}, "Position")


def check(puzzle, taps=None):
    return game.check(puzzle, RULES, None if taps is None else parse(Solution, {"taps": taps}, "Taps"), 2)
