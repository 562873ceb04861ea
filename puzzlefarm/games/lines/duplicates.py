"""Recognises puzzles that are the same apart from a rotation, a reflection or the order of their lines."""

from collections.abc import Iterator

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
    height, width = puzzle.height, puzzle.width
    squares = bytearray("".join(puzzle.shape).encode())
    arrows = {-width: _UP, width: _DOWN} | ({-1: _LEFT, 1: _RIGHT} if width > 1 else {})
    for line in puzzle.lines:
        row, column = line[0]
        place = row * width + column
        for row, column in line[1:]:
            following = row * width + column
            squares[place], place = arrows[following - place], following
        squares[place] = _HEAD
    boards = [_rows(squares, width)]
    if height == width:
        boards.append([squares[column::width].translate(_TRANSPOSED) for column in range(width)])
    upright = [b"/".join(rows) for rows in boards] + [
        b"/".join(rows[::-1]).translate(_UPSIDE_DOWN) for rows in boards
    ]
    return min(upright + [text[::-1].translate(_HALF_TURNED) for text in upright])


def _rows(squares: bytearray, width: int) -> list[bytearray]:
    return [squares[start : start + width] for start in range(0, len(squares), width)]
