"""Draws a puzzle's islands, over the bridges of a solution if there is one."""

from puzzlefarm.games.bridges.model import Puzzle, Solution, cells_along
from puzzlefarm.kit.drawing import blank_squares
from puzzlefarm.picture import Disc, Panel, Picture, Track

_BRIDGE_WIDTH = 0.07


def draw(puzzle: Puzzle, solution: Solution | None) -> Picture:
    islands = puzzle.islands
    marks = blank_squares(puzzle.height, puzzle.width)
    notes = []
    for a, b, count in () if solution is None else solution.bridges:
        if a in islands and b in islands and len(cells := cells_along(a, b)) > 1:
            marks.append(Track(cells, "ink", _BRIDGE_WIDTH, doubled=count == 2))
            if len(cells) == 2:  # Islands that share a side all but hide their bridges.
                notes.append(f"Bridges between {list(a)} and {list(b)}: {count}")
    marks += [Disc(cell, "ink", str(number), hollow=True) for cell, number in islands.items()]
    legend = "A number is an island, · is water" + ("." if solution is None else ", a line is a bridge.")
    return Picture([Panel(puzzle.height, puzzle.width, marks)], legend, notes=notes)
