"""Grids that are one grid, moved or with its digits renamed."""

from collections.abc import Iterator
from operator import itemgetter

from puzzlefarm.games.sudoku.geometry import BOXES, shuffles_of
from puzzlefarm.games.sudoku.model import BLANK, DIGITS, Puzzle, Solution
from puzzlefarm.kit.rows import rows_of

_READERS = {side: [itemgetter(*sources) for sources in shuffles_of(side)] for side in BOXES}


def twins(puzzle: Puzzle) -> Iterator[Puzzle]:
    return (Puzzle(grid=rows_of(text.decode(), len(puzzle.grid))) for text in _spellings(puzzle))


def duplicate_key(puzzle: Puzzle, solution: Solution) -> bytes:
    return min(_spellings(puzzle))


def _spellings(puzzle: Puzzle) -> Iterator[bytes]:
    """The grid under each motion, with its digits named in the order in which they first come."""
    text = "".join(puzzle.grid)
    used = set(text.replace(BLANK, "").encode())
    squares, names = text.encode(), DIGITS[: len(used)].encode()
    for read in _READERS[len(puzzle.grid)]:
        moved = bytes(read(squares))
        yield moved.translate(bytes.maketrans(bytes(sorted(used, key=moved.index)), names))
