"""Recognises puzzles that are the same apart from a rotation, a reflection or the order of their lines."""

from collections.abc import Iterator, Sequence

from puzzlefarm.games.lines.model import Puzzle, Solution
from puzzlefarm.kit.motions import motions_of

_UP, _DOWN, _LEFT, _RIGHT, _HEAD = b"^v<>o"
_TRANSPOSED, _UPSIDE_DOWN, _HALF_TURNED = (
    bytes.maketrans(b"^v<>", moved) for moved in (b"<>^v", b"v^<>", b"v^><")
)


def twins(puzzle: Puzzle) -> Iterator[Puzzle]:
    """Yield the puzzle under each motion that keeps its size, with its lines sorted."""
    height, width = puzzle.height, puzzle.width
    for motion in motions_of(height, width):
        lines = (tuple(motion.of_cell(cell, height, width) for cell in line) for line in puzzle.lines)
        yield Puzzle(shape=motion.of_rows(puzzle.shape), lines=tuple(sorted(lines)))


def duplicate_key(puzzle: Puzzle, solution: Solution) -> bytes:
    """Return the least image of the board under its motions, written as text.

    Each square of a line is an arrow to the next square, and a head is `o`, so the lines' order plays no
    part.
    """
    rows = _as_arrows(puzzle)
    boards: list[Sequence[bytes | bytearray]] = [rows]
    width = puzzle.width
    if len(rows) == width:
        turned = b"".join(rows).translate(_TRANSPOSED)
        boards.append([turned[column::width] for column in range(width)])
    upright = [b"/".join(board) for board in boards]
    upright += [b"/".join(board[::-1]).translate(_UPSIDE_DOWN) for board in boards]
    return min(upright + [text[::-1].translate(_HALF_TURNED) for text in upright])


def _as_arrows(puzzle: Puzzle) -> list[bytearray]:
    rows = [bytearray(row, "ascii") for row in puzzle.shape]
    for line in puzzle.lines:
        row, column = line[0]
        for next_row, next_column in line[1:]:
            if next_row == row:
                rows[row][column] = _RIGHT if next_column > column else _LEFT
            else:
                rows[row][column] = _DOWN if next_row > row else _UP
            row, column = next_row, next_column
        rows[row][column] = _HEAD
    return rows
