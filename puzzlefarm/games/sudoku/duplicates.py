"""Finds duplicates: grids that differ only by a rotation, a reflection or a renaming of the digits."""

from collections.abc import Iterator

from puzzlefarm.games.sudoku.geometry import BOXES
from puzzlefarm.games.sudoku.model import BLANK, DIGITS, Puzzle, Solution
from puzzlefarm.kit.motions import moved_texts
from puzzlefarm.kit.rows import renamed, rows_of


def twins(puzzle: Puzzle) -> Iterator[Puzzle]:
    return (Puzzle(grid=rows_of(renamed(text, DIGITS, BLANK), len(puzzle.grid))) for text in _moved(puzzle))


def duplicate_key(puzzle: Puzzle, solution: Solution) -> bytes:
    """Return the least twin's text. It starts with the most blanks, so only such twins need renaming."""
    texts = _moved(puzzle)
    first = min(texts)
    blanks = first.removesuffix(first.lstrip(BLANK))
    return min([renamed(text, DIGITS, BLANK) for text in texts if text.startswith(blanks)]).encode()


def _moved(puzzle: Puzzle) -> list[str]:
    """Return the grid's text under each motion that maps boxes to boxes."""
    high, wide = BOXES[len(puzzle.grid)]
    return moved_texts(puzzle.grid, transposing=high == wide)
