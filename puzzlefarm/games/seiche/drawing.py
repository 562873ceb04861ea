"""Draws a pond as a picture."""

from collections.abc import Sequence
from itertools import cycle

from puzzlefarm.games.seiche.model import BANK, Position, Puzzle, Solution
from puzzlefarm.kit.cells import Cell, all_cells
from puzzlefarm.picture import HUES, Disc, Figure, Fill, Label, Mark, Panel, Picture, Point, Stroke

_FISH_GLYPH = "F"
_EMPTY_GLYPH = "x"
_BACK: list[Point] = [
    (0.0, -0.38),
    (-0.08, -0.33),
    (-0.15, -0.23),
    (-0.19, -0.1),
    (-0.17, 0.03),
    (-0.11, 0.14),
    (-0.04, 0.21),
    (-0.19, 0.38),
]
_FISH = [*_BACK, (0.0, 0.32), *((-down, right) for down, right in reversed(_BACK[1:]))]
_NUDGES = (0.0, 0.07, -0.07, 0.14, -0.14)
"""Rings often share a diagonal, so each is drawn slightly larger or smaller to keep it visible."""


def draw(pond: Puzzle, solution: Solution | None) -> Picture:
    return _picture(pond, None if solution is None else solution.fish, ())


def draw_position(pond: Puzzle, position: Position) -> Picture:
    return _picture(pond, position.fish, position.empty)


def _picture(pond: Puzzle, fish: Sequence[Cell] | None, empty: Sequence[Cell]) -> Picture:
    cells = all_cells(pond.height, pond.width)
    marks: list[Mark] = [
        Fill((row, column), "sand", BANK)
        if pond.water[row][column] == BANK
        else Fill((row, column), "sky", "·")
        for row, column in cells
    ]
    hued = list(zip(pond.ripples, cycle(HUES)))
    diagonals: set[tuple[int, int, float]] = set()
    for (row, column, radius), hue in hued:
        sides = [(slope, row + slope * column + way * radius) for slope in (1, -1) for way in (1, -1)]
        nudge = next((n for n in _NUDGES if diagonals.isdisjoint(_nudged(sides, n))), 0.0)
        diagonals.update(_nudged(sides, nudge))
        reach = radius + nudge
        corners = [(row - reach, column), (row, column + reach), (row + reach, column), (row, column - reach)]
        marks.append(Stroke(corners, hue, closed=True))
    marks.extend(
        Label((row, column), "grey", _EMPTY_GLYPH, bold=True)
        for row, column in cells
        if (row, column) in empty and pond.water[row][column] != BANK
    )
    marks.extend(Disc((row, column), hue, str(radius)) for (row, column, radius), hue in hued)
    legend = ["A number is a ripple's radius"]
    if any(BANK in row for row in pond.water):
        legend.append(f"{BANK} is bank")
    if empty:
        legend.append(f"{_EMPTY_GLYPH} is ruled out")
    if fish is not None:
        marks.extend(Figure(cell, "ink", _FISH_GLYPH, _FISH) for cell in fish if cell in cells)
        legend.append(f"{_FISH_GLYPH} is a fish")
    return Picture([Panel(pond.height, pond.width, marks, f"{pond.fish} fish")], ", ".join(legend) + ".")


def _nudged(sides: list[tuple[int, int]], nudge: float) -> list[tuple[int, int, float]]:
    """Return the lines on which a ring's four sides lie once its radius has grown by `nudge`."""
    return [(slope, line, way * nudge) for (slope, line), way in zip(sides, cycle((1, -1)))]
