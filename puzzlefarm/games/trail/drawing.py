"""Draws a board with numbers on discs, heavy walls, and the solution as a broad track beneath them."""

from puzzlefarm.games.trail.model import Puzzle, Solution
from puzzlefarm.kit.cells import Cell, all_cells, steps_between
from puzzlefarm.kit.drawing import blank_squares
from puzzlefarm.picture import Barrier, Disc, Panel, Picture, Track

_TRACK_WIDTH = 0.26


def draw(puzzle: Puzzle, solution: Solution | None) -> Picture:
    cells = all_cells(puzzle.height, puzzle.width)
    marks = blank_squares(puzzle.height, puzzle.width)
    if solution is not None and len(path := _drawable(solution.path, set(cells))) > 1:
        marks.append(Track(path, "orange", _TRACK_WIDTH))
    marks += [Barrier(wall, "ink") for wall in puzzle.walls]
    marks += [Disc(cell, "ink", str(number)) for number, cell in enumerate(puzzle.numbers, 1)]
    return Picture([Panel(puzzle.height, puzzle.width, marks)])


def _drawable(path: tuple[Cell, ...], cells: set[Cell]) -> tuple[Cell, ...]:
    """Return a claimed path up to where it jumps or leaves the board."""
    for index, cell in enumerate(path):
        if cell not in cells or (index and steps_between(path[index - 1], cell) != 1):
            return path[:index]
    return path
