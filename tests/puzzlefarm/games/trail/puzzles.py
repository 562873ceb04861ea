"""Boards for the tests, and short ways to call the game."""

from functools import partial

from puzzlefarm.games.trail import game
from puzzlefarm.games.trail.model import Position, Puzzle, Rules, Solution
from tests.puzzlefarm.games.making import made_from_seeds, recipe_of

RECIPES = ("easy", "medium", "hard", "expert")

recipe = partial(recipe_of, game)


def board(height, width, numbers, walls=()):
    return Puzzle(height=height, width=width, numbers=tuple(numbers), walls=tuple(walls))


TWO_WAYS = board(3, 3, [(0, 0), (2, 2)])
SNAKE = board(3, 3, [(0, 0), (1, 0), (2, 2)], [((1, 1), (2, 1))])
SNAKE_PATH = ((0, 0), (0, 1), (0, 2), (1, 2), (1, 1), (1, 0), (2, 0), (2, 1), (2, 2))


def made(name, seeds, **changes):
    return made_from_seeds(game, name, range(seeds), **changes)


def check(puzzle, path=None, most=2):
    return game.check(puzzle, Rules(), None if path is None else Solution(path=path), most)


def hint(puzzle, path=()):
    return game.hint(puzzle, Position(path=tuple(path)))
