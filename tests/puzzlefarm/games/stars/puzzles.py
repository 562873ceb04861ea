"""Boards for the tests, and short ways to call the game."""

from functools import cache

from puzzlefarm.engine.maker import maker_for
from puzzlefarm.games.stars import game
from puzzlefarm.games.stars.model import NAMES, Position, Puzzle, Rules, Solution

RECIPES = ("easy", "medium", "hard", "expert")
TWO_STAR_RECIPES = tuple(f"two-{level}" for level in RECIPES)


def board(rows, stars=1):
    return Puzzle(regions=tuple(rows.split() if isinstance(rows, str) else rows), stars=stars)


def stripes(side, stars=1):
    return board([name * side for name in NAMES[:side]], stars)


def short_of_rows():
    """Return a board with no solution, because nine regions lie in the top eight rows."""
    return board(["AABBCCDDEEFFGGHI"] * 8 + ["JJJJKKLLMMNNOOPP"] * 8)


def check(puzzle, stars=None, most=2):
    return game.check(puzzle, Rules(), None if stars is None else Solution(stars=tuple(stars)), most)


def hint(puzzle, stars=(), empty=()):
    return game.hint(puzzle, Position(stars=tuple(stars), empty=tuple(empty)))


def maker(name, **changes):
    return maker_for("stars", name, None, changes)


@cache
def generated(name, count, **changes):
    one = maker(name, **changes)
    return [one.make(seed).sound for seed in range(count)]


def damaged(puzzle, random, squares=3):
    """Swap some squares at random. The regions keep their sizes, but may become disconnected."""
    rows = [list(row) for row in puzzle.regions]
    for _ in range(squares):
        a, b, c, d = (random.randrange(len(rows)) for _ in range(4))
        rows[a][b], rows[c][d] = rows[c][d], rows[a][b]
    return board(map("".join, rows), puzzle.stars)


def walk(advise):
    """Yield and follow the hints of `advise(stars, empty)`, from an empty board until they end."""
    stars, empty = [], []
    while (step := advise(stars, empty)) and step.rule != "solved":
        assert step.details["stars"] or step.details["empty"]
        stars += map(tuple, step.details["stars"])
        empty += map(tuple, step.details["empty"])
        yield step
