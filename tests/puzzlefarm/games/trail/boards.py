"""Boards for the tests, and short ways to call the game."""

from puzzlefarm.games.trail import game
from puzzlefarm.games.trail.model import Board, Position, Rules, Solution
from puzzlefarm.kit.stream import Stream
from puzzlefarm.makers import maker_for

RECIPES = ("easy", "medium", "hard", "expert")


def board(height, width, numbers, walls=()):
    return Board(height=height, width=width, numbers=tuple(numbers), walls=tuple(walls))


TWO_WAYS = board(3, 3, [(0, 0), (2, 2)])
SNAKE = board(3, 3, [(0, 0), (1, 0), (2, 2)], [((1, 1), (2, 1))])
SNAKE_PATH = ((0, 0), (0, 1), (0, 2), (1, 2), (1, 1), (1, 0), (2, 0), (2, 1), (2, 2))


def recipe(name, **changes):
    return maker_for("trail", name, None, changes).recipe


def made(name, seeds, **changes):
    wanted = recipe(name, **changes)
    return [game.generate(wanted, Rules(), Stream.of("trail", name, seed)) for seed in range(seeds)]


def check(puzzle, path=None, most=2):
    return game.check(puzzle, Rules(), None if path is None else Solution(path=path), most)


def hint(puzzle, path=()):
    return game.hint(puzzle, Position(path=tuple(path)))
