"""Draws a puzzle as it is printed, with the counts beside the grid and the fleet below it.

Given pieces are dark and solved pieces are grey, so they differ in black and white too.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import cos, pi, sin

from puzzlefarm.games.ships.marks import symbols_in
from puzzlefarm.games.ships.model import (
    BOTTOM_END,
    LEFT_END,
    MIDDLE,
    PIECE,
    RIGHT_END,
    SINGLE,
    TOP_END,
    UNKNOWN,
    WATER,
    Position,
    Puzzle,
    Solution,
)
from puzzlefarm.games.ships.pieces import shapes_of
from puzzlefarm.kit.cells import Cell, all_cells, beside
from puzzlefarm.kit.rows import rows_of
from puzzlefarm.picture import Figure, Fill, Mark, Panel, Picture, Point, Stroke

_RADIUS = 0.41
_HALF_CIRCLE = [(_RADIUS * cos(pi * step / 12), -_RADIUS * sin(pi * step / 12)) for step in range(13)]
_LEFT_END = [*_HALF_CIRCLE, (-_RADIUS, _RADIUS), (_RADIUS, _RADIUS)]
_OUTLINES: dict[str, list[Point]] = {
    SINGLE: [*_HALF_CIRCLE, *((-down, -right) for down, right in _HALF_CIRCLE[1:-1])],
    LEFT_END: _LEFT_END,
    RIGHT_END: [(down, -right) for down, right in _LEFT_END],
    TOP_END: [(right, down) for down, right in _LEFT_END],
    BOTTOM_END: [(-right, down) for down, right in _LEFT_END],
    MIDDLE: [(-_RADIUS, -_RADIUS), (-_RADIUS, _RADIUS), (_RADIUS, _RADIUS), (_RADIUS, -_RADIUS)],
    PIECE: [(-0.3, 0), (0, 0.3), (0.3, 0), (0, -0.3)],
}
_GIVEN_GLYPHS = {
    SINGLE: "●",
    LEFT_END: "◀",
    RIGHT_END: "▶",
    TOP_END: "▲",
    BOTTOM_END: "▼",
    MIDDLE: "■",
    PIECE: "◆",
}
_SOLVED_GLYPHS = {
    SINGLE: "○",
    LEFT_END: "◁",
    RIGHT_END: "▷",
    TOP_END: "△",
    BOTTOM_END: "▽",
    MIDDLE: "□",
    PIECE: "◇",
}
_WAVE = [(-0.05 * sin(pi * step / 4), (step - 8) / 26) for step in range(17)]


def draw(puzzle: Puzzle, solution: Solution | None) -> Picture:
    return _picture(puzzle, shapes_of(solution.grid) if solution is not None else {})


def draw_position(puzzle: Puzzle, position: Position) -> Picture:
    """Draw a player's marks. A piece is a diamond until the marks beside it show its shape."""
    marked = symbols_in(puzzle.given) | symbols_in(position.grid)
    cells = all_cells(puzzle.height, puzzle.width)
    shapes = shapes_of(rows_of("".join(marked.get(cell, UNKNOWN) for cell in cells), puzzle.width))
    unknown = set(cells) - set(marked)
    for cell, shape in shapes.items():
        up, left, right, down = sides = beside(cell)
        ends = {SINGLE: sides, TOP_END: [up], LEFT_END: [left], RIGHT_END: [right], BOTTOM_END: [down]}
        if unknown.isdisjoint(ends.get(shape, ())):
            marked[cell] = shape
    return _picture(puzzle, marked)


def _picture(puzzle: Puzzle, solved: Mapping[Cell, str]) -> Picture:
    height, width = puzzle.height, puzzle.width
    marks: list[Mark] = []
    for row, column in all_cells(height, width):
        marks += _square((row, column), puzzle.given[row][column], solved.get((row, column)))
    board = Panel(height, width, marks, "", list(map(str, puzzle.rows)), list(map(str, puzzle.cols)))
    legend = "≈ water   ● single   ◀ ▶ ▲ ▼ ends   ■ middle"
    legend += "   ◆ any piece" * any(PIECE in row for row in puzzle.given)
    legend += "   hollow: solved" * bool(solved)
    legend += "   ~ marked water" * (WATER in solved.values())
    fleet = [_inset(length, count) for length, count in Counter(puzzle.fleet).items()]
    return Picture([board], legend, fleet)


def _square(cell: Cell, given: str, solved: str | None) -> Iterator[Mark]:
    if WATER in (given, solved):
        yield Fill(cell, "sky", "≈" if given == WATER else "~")
        for height in (-0.18, 0, 0.18) if given == WATER else (0,):
            yield Stroke([(cell[0] + height + down, cell[1] + right) for down, right in _WAVE], "blue")
        return
    yield Fill(cell, "paper", "·")
    if solved and given in (UNKNOWN, PIECE):
        yield Figure(cell, "grey", _SOLVED_GLYPHS[solved], _OUTLINES[solved])
    if given in _GIVEN_GLYPHS:
        yield Figure(cell, "ink", _GIVEN_GLYPHS[given], _OUTLINES[given])


def _inset(length: int, count: int) -> Panel:
    shapes = shapes_of((PIECE * length,))
    marks = [Figure(cell, "ink", _GIVEN_GLYPHS[shape], _OUTLINES[shape]) for cell, shape in shapes.items()]
    return Panel(1, length, marks, f"×{count}")
