"""Puzzles that are one puzzle, turned, mirrored or with their lines listed in another order."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from puzzlefarm.games.lines.model import Puzzle
from puzzlefarm.kit.motions import Motion, motions_of

_ARROWS = {(-1, 0): "^", (1, 0): "v", (0, -1): "<", (0, 1): ">"}
_HEAD = "o"


def twins(puzzle: Puzzle) -> Iterator[Puzzle]:
    height, width = puzzle.height, puzzle.width
    for motion in motions_of(height, width):
        lines = (tuple(motion.of_cell(cell, height, width) for cell in line) for line in puzzle.lines)
        yield Puzzle(shape=motion.of_rows(puzzle.shape), lines=tuple(sorted(lines)))


def duplicate_key(puzzle: Puzzle) -> bytes:
    """The least of the moved boards, written with an arrow on each square to the next of its line."""
    squares = list(map(list, puzzle.shape))
    for line in puzzle.lines:
        for (row, column), (next_row, next_column) in pairwise(line):
            squares[row][column] = _ARROWS[next_row - row, next_column - column]
        squares[line[-1][0]][line[-1][1]] = _HEAD
    rows = list(map("".join, squares))
    return min(
        "/".join(motion.of_rows(rows)).translate(_moved_arrows(motion))
        for motion in motions_of(puzzle.height, puzzle.width)
    ).encode()


@cache
def _moved_arrows(motion: Motion) -> dict[int, str]:
    # A board of one square keeps [0, 0] in place, so a step moves as a cell does.
    return {ord(arrow): _ARROWS[motion.of_cell(step, 1, 1)] for step, arrow in _ARROWS.items()}
