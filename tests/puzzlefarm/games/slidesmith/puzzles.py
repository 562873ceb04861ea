"""Runs for the tests: made from recipes, or typed."""

from functools import partial

from puzzlefarm.games.slidesmith import game
from puzzlefarm.games.slidesmith.model import Position, Puzzle, Rules, Solution
from puzzlefarm.models import parse
from tests.puzzlefarm.games.making import made_by, recipe_of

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


recipe, made = partial(recipe_of, game), partial(made_by, game)


def run(values=TYPED, **changes):
    return parse(Puzzle, values | changes, "Puzzle")


def position(taps):
    return parse(Position, {"taps": taps}, "Position")


def check(puzzle, taps=None):
    return game.check(puzzle, RULES, None if taps is None else parse(Solution, {"taps": taps}, "Taps"), 2)
