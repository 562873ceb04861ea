import io
import textwrap

from puzzlefarm.reading import entries_in

NINE = "..7.4...9.2...8.6.9..3..1....5..6..23...9...78..4..5....1..7..6.6.2...4.4...5.3.."
OTHER_NINE = NINE[::-1]
SIX = "1..4.6.5..2...1..45..2...1..4.6.5..2"
SIX_SOLVED = "123456456123231564564231312645645312"
BRIDGES = ["2..3..1", ".......", "3..6.2.", ".......", "1..4..2"]


def rows(line):
    return textwrap.wrap(line, 9 if len(line) == 81 else 6)


def sudoku(line):
    return {"game": "sudoku", "puzzle": {"grid": rows(line)}}


def bridges(grid):
    return {"game": "bridges", "puzzle": {"grid": list(grid)}}


def entries(text, game=None):
    return list(entries_in(io.StringIO(text), game))


def read(text, game=None):
    """The records, with each fault as its line and its words."""
    return [entry.value or (entry.line, entry.fault) for entry in entries(text, game)]


def only_fault(text, game=None):
    (fault,) = [one for one in read(text, game) if isinstance(one, tuple)]
    return fault
