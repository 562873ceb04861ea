"""Grids that are one grid, moved or with its digits renamed."""

from collections.abc import Iterator

from puzzlefarm.games.sudoku.geometry import BOXES
from puzzlefarm.games.sudoku.model import BLANK, DIGITS, Puzzle, Solution
from puzzlefarm.kit.motions import moved_texts
from puzzlefarm.kit.rows import renamed, rows_of


def twins(puzzle: Puzzle) -> Iterator[Puzzle]:
    return (Puzzle(grid=rows_of(renamed(text, DIGITS, BLANK), len(puzzle.grid))) for text in _moved(puzzle))


def duplicate_key(puzzle: Puzzle, solution: Solution) -> bytes:
    """The least twin starts with the most blanks, so only such twins are renamed."""
    texts = _moved(puzzle)
    first = min(texts)
    blanks = first.removesuffix(first.lstrip(BLANK))
    return min([renamed(text, DIGITS, BLANK) for text in texts if text.startswith(blanks)]).encode()


def _moved(puzzle: Puzzle) -> list[str]:
    """Under each motion that keeps the boxes."""
    high, wide = BOXES[len(puzzle.grid)]
    return moved_texts(puzzle.grid, transposing=high == wide)
