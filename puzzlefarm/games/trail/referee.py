"""Checks a drawn path against the rules, in plain Python."""

from collections.abc import Sequence

from puzzlefarm.games.trail.model import Puzzle, Solution
from puzzlefarm.kit.cells import Cell, steps_between


def fault_of(puzzle: Puzzle, path: Sequence[Cell], cell: Cell) -> str | None:
    """Return, in words, the rule that a legal `path` would break by going on to `cell`, or None."""
    if not path:
        return None if cell == puzzle.numbers[0] else "the path starts on 1"
    if not (0 <= cell[0] < puzzle.height and 0 <= cell[1] < puzzle.width):
        return "it is off the board"
    if cell in path:
        return "the path has been there"
    if steps_between(path[-1], cell) != 1:
        return "it is not beside the square before"
    if (min(path[-1], cell), max(path[-1], cell)) in puzzle.walls:
        return "a wall is in the way"
    if cell in puzzle.numbers:
        number, due = puzzle.numbers.index(cell) + 1, len(set(puzzle.numbers).intersection(path)) + 1
        if number != due:
            return f"{due} comes before {number}"
        if number == len(puzzle.numbers) and len(path) + 1 < puzzle.height * puzzle.width:
            return f"the path ends on {number}, and other squares are still empty"
    return None


def solves(puzzle: Puzzle, solution: Solution) -> bool:
    path = solution.path
    return len(path) == puzzle.height * puzzle.width and not any(
        fault_of(puzzle, path[:index], cell) for index, cell in enumerate(path)
    )
