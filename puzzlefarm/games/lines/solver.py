"""Solves a puzzle by topological sorting in layers, as in Kahn's algorithm. Each layer is called a *wave*.

A line that leaves blocks nothing new, so no legal move is wrong and no search is needed. This module is plain
Python and shares no code with the generator, so it is an independent check.

A set of squares is an integer, with one bit for each square in reading order. A line is free when its run has
no bit in common with the bodies of the lines that are still on the board:

    board    ╶─▶ . .
    body     1 1 0 0
    run      0 0 1 1
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from puzzlefarm.games.lines.model import Line, Puzzle
from puzzlefarm.kit.cells import Cell, all_cells


def run_of(line: Line, height: int, width: int) -> list[Cell]:
    """Return the squares from the line's head to the rectangle's edge, including any outside the shape."""
    (neck_row, neck_column), (row, column) = line[-2:]
    down, right = row - neck_row, column - neck_column
    run = []
    while 0 <= row + down < height and 0 <= column + right < width:
        row, column = row + down, column + right
        run.append((row, column))
    return run


class _RunTable(dict[Line, int]):
    """A cache, for one size of board, of the run's bits for each last two squares of a line."""

    def __init__(self, height: int, width: int) -> None:
        self._size = height, width
        self.bit_of = {cell: 1 << place for place, cell in enumerate(all_cells(height, width))}.__getitem__

    def __missing__(self, last_step: Line) -> int:
        run = self[last_step] = sum(map(self.bit_of, run_of(last_step, *self._size)))
        return run


_run_table = lru_cache(maxsize=8)(_RunTable)


class BlockingGraph:
    """Records which lines block which. Lines are identified by their indexes in the puzzle."""

    def __init__(self, puzzle: Puzzle) -> None:
        table = _run_table(puzzle.height, puzzle.width)
        self._bodies = [sum(map(table.bit_of, line)) for line in puzzle.lines]
        self._runs = [table[line[-2:]] for line in puzzle.lines]
        self._taken = sum(self._bodies)

    def waves(self) -> list[list[int]]:
        """Return the waves, each of which takes every line that is free. A line that is stuck is in none."""
        bodies, runs, taken = self._bodies, self._runs, self._taken
        waves: list[list[int]] = []
        left = list(range(len(runs)))
        while wave := [line for line in left if not runs[line] & taken]:
            waves.append(wave)
            for line in wave:
                taken ^= bodies[line]
                left.remove(line)
        return waves

    def first_blocked(self, order: Sequence[int]) -> int | None:
        """Return the index in `order` of the first line that cannot leave, or None. No line may repeat."""
        bodies, runs, taken = self._bodies, self._runs, self._taken
        for turn, line in enumerate(order):
            if runs[line] & taken:
                return turn
            taken ^= bodies[line]
        return None

    def blockers(self, line: int, among: Iterable[int]) -> list[int]:
        """Return the lines of `among` that lie on this line's run."""
        return [other for other in among if self._bodies[other] & self._runs[line]]
