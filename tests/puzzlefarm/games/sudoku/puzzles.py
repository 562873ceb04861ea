"""Grids for the tests, and short ways to call the game. A grid is written as one string."""

from functools import partial
from math import isqrt

from puzzlefarm.games.sudoku import game
from puzzlefarm.games.sudoku.model import Position, Puzzle, Rules, Solution
from puzzlefarm.kit.rows import rows_of
from tests.puzzlefarm.games.making import made_by, made_from_seeds

RECIPES = ("easy", "medium", "hard", "expert")
BEYOND_CHAINS = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
"""Arto Inkala's puzzle of 2012, which forcing chains cannot solve."""
THREE_DIGITS_IN_TWO_SQUARES = (
    "." * 27 + "......1.." + "......2.." + "......3.." + "123......" + "." * 9 + ".......45"
)
"""No clues clash, but the last box has too little room for 1, 2 and 3."""

made = partial(made_by, game)


def rows(text):
    return rows_of(text, isqrt(len(text)))


def text_of(model):
    return "".join(model.grid)


def generated(name, count):
    for one in made_from_seeds(game, name, range(count)):
        yield text_of(one.puzzle), text_of(one.solution)


def check(text, claimed=None, most=2):
    return game.check(Puzzle(grid=rows(text)), Rules(), claimed and Solution(grid=rows(claimed)), most)


def hint(text, position=None):
    return game.hint(Puzzle(grid=rows(text)), Position(grid=rows(position) if position else ()))


def put(text, place, letter):
    return text[:place] + letter + text[place + 1 :]


def thinned(text, count, random):
    for place in random.sample([place for place, letter in enumerate(text) if letter != "."], count):
        text = put(text, place, ".")
    return text
