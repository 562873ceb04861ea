"""Playing a puzzle. A line that leaves blocks nothing new, so no move is wrong and nothing is searched.

It is plain Python, and shares nothing with the generator. A set of squares is the bits of one integer.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from puzzlefarm.games.lines.model import Line, Puzzle
from puzzlefarm.kit.cells import Cell, all_cells


def run_of(line: Line, height: int, width: int) -> list[Cell]:
    """The squares in front of its head, up to the edge of the rectangle, outside the shape or not."""
    (neck_row, neck_column), (row, column) = line[-2:]
    down, right = row - neck_row, column - neck_column
    run = []
    while 0 <= row + down < height and 0 <= column + right < width:
        row, column = row + down, column + right
        run.append((row, column))
    return run


class _Rectangle(dict[Line, int]):
    """The run for each neck and head, worked out when it is first asked for."""

    def __init__(self, height: int, width: int) -> None:
        self._size = height, width
        self.bit_of = {cell: 1 << place for place, cell in enumerate(all_cells(height, width))}.__getitem__

    def __missing__(self, last_step: Line) -> int:
        run = self[last_step] = sum(map(self.bit_of, run_of(last_step, *self._size)))
        return run


_rectangle = lru_cache(maxsize=8)(_Rectangle)


class Tangle:
    """Which lines stand in the way of which. Lines go by their indexes."""

    def __init__(self, puzzle: Puzzle) -> None:
        rectangle = _rectangle(puzzle.height, puzzle.width)
        self._bodies = [sum(map(rectangle.bit_of, line)) for line in puzzle.lines]
        self._runs = [rectangle[line[-2:]] for line in puzzle.lines]
        self._taken = sum(self._bodies)

    def waves(self) -> list[list[int]]:
        """Each takes every line that is free. A line that can never leave is in none."""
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
        """The first turn of `order`, from 0, on which the line cannot leave. No line may come twice."""
        bodies, runs, taken = self._bodies, self._runs, self._taken
        for turn, line in enumerate(order):
            if runs[line] & taken:
                return turn
            taken ^= bodies[line]
        return None

    def blockers(self, line: int, among: Iterable[int]) -> list[int]:
        return [other for other in among if self._bodies[other] & self._runs[line]]
