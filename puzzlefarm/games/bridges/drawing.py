"""Draws a puzzle's islands, over the bridges of a solution or the bridges and limits of a position."""

from collections import Counter
from collections.abc import Sequence

from puzzlefarm.games.bridges.model import Bridge, Position, Puzzle, Solution, cells_along
from puzzlefarm.games.bridges.sentences import MESSAGES
from puzzlefarm.kit.drawing import blank_squares
from puzzlefarm.picture import Disc, Label, Mark, Panel, Picture, Stroke, Track
from puzzlefarm.steps import cell_phrase, phrase

_BRIDGE_WIDTH = 0.07
_LEGEND = "A number is an island, · is water"
_LIMIT_GLYPHS = "×≤"


def draw(puzzle: Puzzle, solution: Solution | None) -> Picture:
    if solution is None:
        return _picture(puzzle, (), (), f"{_LEGEND}.")
    return _picture(puzzle, solution.bridges, (), f"{_LEGEND}, a line is a bridge.")


def draw_position(puzzle: Puzzle, position: Position) -> Picture:
    legend = f"{_LEGEND}, a line is a bridge, × is no bridge, ≤ is at most one."
    return _picture(puzzle, position.bridges, position.limits, legend)


def _picture(puzzle: Puzzle, bridges: Sequence[Bridge], limits: Sequence[Bridge], legend: str) -> Picture:
    islands = puzzle.islands
    bridges, limits = (
        [(a, b, count) for a, b, count in each if a in islands and b in islands and cells_along(a, b)[1:]]
        for each in (bridges, limits)
    )
    marks: list[Mark] = blank_squares(puzzle.height, puzzle.width)
    marks += [Stroke([a, b], "rose") for a, b, _ in limits]
    notes = []
    for a, b, count in bridges:
        marks.append(Track(cells := cells_along(a, b), "ink", _BRIDGE_WIDTH, doubled=count == 2))
        if len(cells) == 2:  # Islands that share a side all but hide their bridges.
            notes.append(f"Bridges between {list(a)} and {list(b)}: {count}")
    spans = {(a, b) for a, b, _ in (*bridges, *limits)}
    uses = Counter(cell for span in spans for cell in cells_along(*span))
    for a, b, count in limits:
        # A limit's sign needs a square that no other marked span passes through.
        if free := [cell for cell in cells_along(a, b) if uses[cell] == 1 and cell not in islands]:
            marks.append(Label(free[len(free) // 2], "red", _LIMIT_GLYPHS[count], bold=True))
        else:
            between = phrase("between", a=cell_phrase(a), b=cell_phrase(b))
            bridges_left = phrase("at-most-one" if count else "no-bridge")
            notes.append(phrase("limit-note", bridges=bridges_left, between=between).in_words(MESSAGES))
    marks += [Disc(cell, "ink", str(number), hollow=True) for cell, number in islands.items()]
    return Picture([Panel(puzzle.height, puzzle.width, marks)], legend, notes=notes)
