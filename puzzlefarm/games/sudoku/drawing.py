"""Draws a grid with bold clues, heavy lines round the boxes, and the other digits in lighter type."""

from collections.abc import Iterator

from puzzlefarm.games.sudoku.candidates import CandidateGrid, Candidates
from puzzlefarm.games.sudoku.geometry import BOXES
from puzzlefarm.games.sudoku.model import BLANK, DIGITS, Position, Puzzle, Solution
from puzzlefarm.kit.cells import all_cells
from puzzlefarm.kit.drawing import blank_squares
from puzzlefarm.kit.rows import Rows
from puzzlefarm.picture import Barrier, Label, Mark, Notes, Panel, Picture, Tone

_BOX_LINE = 0.06


def draw(puzzle: Puzzle, solution: Solution | None) -> Picture:
    fits = solution is not None and len(solution.grid) == len(puzzle.grid)
    return _picture(puzzle, solution.grid if solution and fits else puzzle.grid, [])


def draw_position(puzzle: Puzzle, position: Position) -> Picture:
    """Draw the digits. While the position rules out more than they do, draw the candidates too."""
    grid = CandidateGrid.of(puzzle, position)
    struck = CandidateGrid.of(puzzle, Position(grid=position.grid)).candidates - grid.candidates
    notes = [*_notes(grid.side, grid.candidates, "ink"), *_notes(grid.side, struck, "red")] if struck else []
    return _picture(puzzle, position.grid or puzzle.grid, notes)


def _picture(puzzle: Puzzle, written: Rows, notes: list[Mark]) -> Picture:
    side = len(puzzle.grid)
    marks = blank_squares(side, side)
    for row, column in all_cells(side, side):
        if puzzle.grid[row][column] != BLANK:
            marks.append(Label((row, column), "ink", puzzle.grid[row][column], bold=True))
        elif written[row][column] != BLANK:
            marks.append(Label((row, column), "blue", written[row][column]))
    return Picture([Panel(side, side, [*marks, *notes, *_box_lines(side)])])


def _notes(side: int, candidates: Candidates, tone: Tone) -> Iterator[Mark]:
    for place in sorted({place for place, _ in candidates}):
        text = "".join(digit if (place, int(digit)) in candidates else " " for digit in DIGITS)
        yield Notes(divmod(place, side), tone, text)


def _box_lines(side: int) -> Iterator[Barrier]:
    high, wide = BOXES[side]
    for along in range(side):
        for row in range(high, side, high):
            yield Barrier(((row - 1, along), (row, along)), "ink", _BOX_LINE)
        for column in range(wide, side, wide):
            yield Barrier(((along, column - 1), (along, column)), "ink", _BOX_LINE)
