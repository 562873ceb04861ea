"""Short ways to write, make and check puzzles."""

from functools import partial

from puzzlefarm.games.ships import game, marks
from puzzlefarm.games.ships.deductions import faults_of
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
GUESSING = puzzle("12413240", "42114041", "43322111")
CONTRADICTIONS = [
    (TWO_WAYS, "#.# ... ...", "line-count", "row 1 would have too many ship pieces"),
    (TWO_WAYS, "~.. ~.. ~..", "line-count", "column 1 would have too little room for its one ship piece"),
    (puzzle("11", "11", "11"), "#. .#", "no-touching", "and row 2 column 2 would touch at a corner"),
    (puzzle("11", "11", "2", "<. .."), ".~ ..", "given-shape", "row 1 column 1 could not keep its shape"),
    (puzzle("4", "110101", "21"), "##~#~#", "fleet", "there would be too many ships of length 1"),
    (puzzle("1001", "1001", "2"), ".~~. ~~~~ ~~~~ .~~.", "fleet", "of length 2 would have nowhere to go"),
    (puzzle("3", "1101", "1"), "##~#", "fleet", "no missing ship would fit the piece at row 1 column 1"),
]
"""A puzzle, a position, the rule that it breaks, and the last words of the reason."""


def bare(one):
    return puzzle(one.rows, one.cols, one.fleet)


def check(one, claimed=None, most=2):
    return game.check(one, RULES, claimed and Solution(grid=tuple(claimed)), most)


def position(rows=""):
    return Position(grid=tuple(rows.split()))


def hint(one, rows=""):
    return game.hint(one, position(rows))


def first_fault(one, rows):
    known = marks.marks_in(one, position(rows))
    return next(filter(None, (fault(known) for fault in faults_of(known.layout))))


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
