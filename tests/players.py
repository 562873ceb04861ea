"""The taps with which a person would enter each game's solution. They come from the record alone."""

from itertools import pairwise

from puzzlefarm.taps import Tap


def squares(rows):
    return {(row, column): one for row, line in enumerate(rows) for column, one in enumerate(line)}


def sudoku(puzzle, solution):
    digits = squares(solution["grid"])
    return [Tap(cell, digits[cell]) for cell, clue in squares(puzzle["grid"]).items() if clue == "."]


def ships(puzzle, solution):
    given = squares(puzzle["given"])
    return [Tap(cell, "Ship") for cell, one in squares(solution["grid"]).items() if one + given[cell] == "#."]


def bridges(puzzle, solution):
    """Lay each span's first bridge by a drag from an island, and its second by a tap on the water."""
    taps = []
    for (row, column), other, count in solution["bridges"]:
        water = (row, column + 1) if other[0] == row else (row + 1, column)
        taps += [Tap(water, "Bridge", dragged_from=(row, column)), Tap(water, "Bridge", (row, column))][
            :count
        ]
    return taps


def trail(puzzle, solution):
    path = map(tuple, solution["path"])
    return [Tap(cell, "Path", dragged_from=before) for before, cell in pairwise(path)]


_PLAYERS = {
    "bridges": bridges,
    "lines": lambda puzzle, solution: [Tap(tuple(puzzle["lines"][line][0])) for line in solution["order"]],
    "seiche": lambda puzzle, solution: [Tap(tuple(cell), "Fish") for cell in solution["fish"]],
    "ships": ships,
    "slidesmith": lambda puzzle, solution: [Tap(tuple(cell)) for cells in solution["taps"] for cell in cells],
    "stars": lambda puzzle, solution: [Tap(tuple(cell), "Star") for cell in solution["stars"]],
    "sudoku": sudoku,
    "trail": trail,
}


def winning_taps(record):
    return _PLAYERS[record["game"]](record["puzzle"], record["solution"])
