"""Puzzles for the tests: made from recipes, typed, or drawn with any number of solutions."""

from functools import partial
from random import Random

from puzzlefarm.games.bridges import game
from puzzlefarm.games.bridges.model import Position, Puzzle, Rules, Solution
from puzzlefarm.models import parse
from tests.puzzlefarm.games.making import made_by, recipe_of

RULES = Rules()
RECIPES = ("easy", "medium", "hard", "expert")

RING = "2.2 ... 2.2"
RING_BRIDGES = [[[0, 0], [0, 2], 1], [[0, 0], [2, 0], 1], [[0, 2], [2, 2], 1], [[2, 0], [2, 2], 1]]
TWO_WAYS = "3.3 ... 3.3"
GUESSING = (
    "2.3...2.3.2 ........... 3..2..3.3.4 ..2........ 4..4..2.2.5 ........... "
    "3..3..4..3. ........1.3 4.6.4.1.... .........1. 4.6.4.2.4.3"
)
POSITIONS = {
    "counting": "3.2 ... 1..",
    "crossing": "2...3 ...2. 2...2 ..... 2..3.",
    "isolated-pair": RING,
    "closed-group": "2.... ..... 4.3.2 ..... 2.1..",
    "only-link": "3.4..3. ....... 2....2. ..3.3.2 ....... ....... ..1.3.2",
    "what-if": "3...2 ..... 3.2.4 ..... 2...2",
}
"""For each technique, a puzzle that needs it."""


recipe, made = partial(recipe_of, game), partial(made_by, game)


def puzzle(rows):
    return parse(Puzzle, {"grid": rows.split() if isinstance(rows, str) else rows}, "Puzzle")


def solution(bridges):
    return parse(Solution, {"bridges": bridges}, "Solution")


def position(bridges=(), limits=()):
    return parse(Position, {"bridges": bridges, "limits": limits}, "Position")


def check(one, claimed=None, most=2):
    return game.check(one, RULES, claimed, most)


def redrawn(name, seed):
    """A made puzzle with singles and doubles drawn afresh. It has a solution, and often several."""
    one, chance = made(name, seed), Random(seed)
    numbers = [[0] * one.puzzle.width for _ in one.puzzle.grid]
    for *ends, _ in one.solution.bridges:
        count = chance.choice((1, 1, 2))
        for row, column in ends:
            numbers[row][column] += count
    return puzzle(["".join(str(number or ".") for number in row) for row in numbers])


def hints_to_the_end(one):
    built = {}
    for _ in range(2 * len(one.islands) * 2 + 1):
        hint = game.hint(one, position([[*span, count] for span, count in built.items()]))
        yield hint
        if "bridge" not in hint.details:
            return
        a, b, count = hint.details["bridge"]
        assert count > built.get((tuple(a), tuple(b)), 0)
        built[tuple(a), tuple(b)] = count
