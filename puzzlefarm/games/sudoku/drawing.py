"""Draws a grid with bold clues, heavy lines round the boxes, and the solution in lighter type."""

from collections.abc import Iterator

from puzzlefarm.games.sudoku.geometry import BOXES
from puzzlefarm.games.sudoku.model import BLANK, Puzzle, Solution
from puzzlefarm.kit.cells import all_cells
from puzzlefarm.kit.drawing import blank_squares
from puzzlefarm.picture import Barrier, Label, Panel, Picture

_BOX_LINE = 0.06


def draw(puzzle: Puzzle, solution: Solution | None) -> Picture:
    side = len(puzzle.grid)
    written = solution.grid if solution is not None and len(solution.grid) == side else puzzle.grid
    marks = blank_squares(side, side)
    for row, column in all_cells(side, side):
        if puzzle.grid[row][column] != BLANK:
            marks.append(Label((row, column), "ink", puzzle.grid[row][column], bold=True))
        elif written[row][column] != BLANK:
            marks.append(Label((row, column), "blue", written[row][column]))
    return Picture([Panel(side, side, [*marks, *_box_lines(side)])])


def _box_lines(side: int) -> Iterator[Barrier]:
    high, wide = BOXES[side]
    for along in range(side):
        for row in range(high, side, high):
            yield Barrier(((row - 1, along), (row, along)), "ink", _BOX_LINE)
        for column in range(wide, side, wide):
            yield Barrier(((along, column - 1), (along, column)), "ink", _BOX_LINE)
