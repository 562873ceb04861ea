"""Short ways to write, make and check puzzles."""

from functools import partial

from puzzlefarm.games.ships import game
from puzzlefarm.games.ships.model import Position, Puzzle, Rules, Solution
from tests.puzzlefarm.games.making import made_by, recipe_of

RECIPES = ("easy", "medium", "hard", "expert")
RULES = Rules()

recipe, made = partial(recipe_of, game), partial(made_by, game)


def puzzle(rows, cols, fleet, given=None):
    """Counts and lengths may be strings of digits, and `given` rows parted by spaces."""
    given = given.split() if isinstance(given, str) else given or ["." * len(cols)] * len(rows)
    rows, cols, fleet = (tuple(map(int, numbers)) for numbers in (rows, cols, fleet))
    return Puzzle(rows=rows, cols=cols, fleet=fleet, given=tuple(given))


TWO_WAYS = puzzle("101", "101", "11")


def bare(one):
    return puzzle(one.rows, one.cols, one.fleet)


def check(one, claimed=None, most=2):
    return game.check(one, RULES, claimed and Solution(grid=tuple(claimed)), most)


def hint(one, rows=""):
    return game.hint(one, Position(grid=tuple(rows.split())))


def hints_to_the_end(one):
    grid = [["."] * one.width for _ in one.rows]
    for _ in range(one.height * one.width + 1):
        step = hint(one, " ".join(map("".join, grid)))
        yield step
        if step.rule in ("solved", "mistake"):
            return
        for key, symbol in (("ships", "#"), ("water", "~")):
            for row, column in step.details[key]:
                grid[row][column] = symbol


def marks_in(rows):
    return {
        (row, column): "~" if symbol == "~" else "#"
        for row, symbols in enumerate(rows)
        for column, symbol in enumerate(symbols)
        if symbol != "."
    }
