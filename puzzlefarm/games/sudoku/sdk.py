"""Reads the sections of a SadMan Sudoku file (.sdk) that hold a player's progress, and so no puzzle.

#AAuthor         Headers are comments, and the puzzle is a title above rows,
[Puzzle]         so those need no reader of their own.
..7.4...9
[State]          The digits so far, which would otherwise pass for a second puzzle.
1.7.4...9
[PencilMarks]
,35,,…
"""

from collections.abc import Iterator

from puzzlefarm.formats import FileFormat, Found
from puzzlefarm.games.sudoku.geometry import LONGEST_SIDE

_PROGRESS = ("[state]", "[pencilmarks]", "[colours]", "[colors]")


def _opens_progress(line: str) -> bool:
    return line.lstrip().lower().startswith(_PROGRESS)


def _pass_over(lines: Iterator[str]) -> Iterator[Found]:
    """Consume sections of progress. Each has nine rows, unless another section or a header ends it."""
    rows = 0
    for line in filter(None, map(str.strip, lines)):
        if _opens_progress(line):
            rows = 0
        elif line.startswith(("[", "#")) or (rows := rows + 1) == LONGEST_SIDE:
            break
    return iter(())


SDK = FileFormat(_opens_progress, _pass_over)
