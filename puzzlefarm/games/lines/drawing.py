"""Draws a puzzle as a picture. A solution is shown by numbering the tails in the order of leaving."""

from collections.abc import Container

from puzzlefarm.games.lines.model import Position, Puzzle, Solution
from puzzlefarm.games.lines.shapes import squares_of
from puzzlefarm.picture import Disc, Fill, Mark, Panel, Picture, Track

_LINE_WIDTH = 0.16
_LEGEND = "▲ ▼ ◀ ▶ are the heads of lines, · is an empty square."


def draw_position(puzzle: Puzzle, position: Position) -> Picture:
    return Picture([Panel(puzzle.height, puzzle.width, _marks(puzzle, set(position.order)))], _LEGEND)


def _marks(puzzle: Puzzle, gone: Container[int]) -> list[Mark]:
    lines = (line for index, line in enumerate(puzzle.lines) if index not in gone)
    squares = (Fill(cell, "sky", "·") for cell in sorted(squares_of(puzzle.shape)))
    return [*squares, *(Track(line, "ink", _LINE_WIDTH, headed=True) for line in lines)]


def draw(puzzle: Puzzle, solution: Solution | None) -> Picture:
    marks, legend = _marks(puzzle, ()), _LEGEND
    if solution is not None:
        marks += [
            Disc(puzzle.lines[line][0], "ink", str(turn), hollow=True)
            for turn, line in enumerate(solution.order, 1)
            if 0 <= line < len(puzzle.lines)
        ]
        legend += " The lines leave in the order of the numbers on their tails."
    return Picture([Panel(puzzle.height, puzzle.width, marks)], legend)
