"""Short ways to make and judge grids. A grid is written as one string."""

from math import isqrt

from puzzlefarm.games.sudoku import game
from puzzlefarm.games.sudoku.model import Grid, Position, Rules, Solution
from puzzlefarm.kit.rows import rows_of
from puzzlefarm.kit.stream import Stream
from puzzlefarm.makers import maker_for

RECIPES = ("easy", "medium", "hard", "expert")
BEYOND_CHAINS = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
"""Arto Inkala's, of 2012."""
THREE_DIGITS_IN_TWO_SQUARES = (
    "." * 27 + "......1.." + "......2.." + "......3.." + "123......" + "." * 9 + ".......45"
)
"""No clues clash, but the last box has too little room for 1, 2 and 3."""


def rows(text):
    return rows_of(text, isqrt(len(text)))


def text_of(model):
    return "".join(model.grid)


def made(name, seed=0, **changes):
    maker = maker_for("sudoku", name, changes=changes)
    return game.generate(maker.recipe, maker.rules, Stream.of("sudoku", name, seed))


def generated(name, count):
    recipe = maker_for("sudoku", name).recipe
    for seed in range(count):
        one = game.generate(recipe, Rules(), Stream.of("sudoku", name, seed))
        yield text_of(one.puzzle), text_of(one.solution)


def check(text, claimed=None, most=2):
    return game.check(Grid(grid=rows(text)), Rules(), claimed and Solution(grid=rows(claimed)), most)


def hint(text, position=None):
    return game.hint(Grid(grid=rows(text)), Position(grid=rows(position) if position else ()))


def put(text, place, letter):
    return text[:place] + letter + text[place + 1 :]


def thinned(text, count, random):
    for place in random.sample([place for place, letter in enumerate(text) if letter != "."], count):
        text = put(text, place, ".")
    return text
