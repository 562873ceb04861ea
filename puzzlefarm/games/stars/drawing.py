"""Draws a board as tinted regions. Heavy borders keep the regions visible in black and white."""

from collections.abc import Iterable, Mapping

from puzzlefarm.games.stars.model import NAMES, Position, Puzzle, Solution
from puzzlefarm.games.stars.regions import disconnected_regions
from puzzlefarm.games.stars.units import open_squares
from puzzlefarm.kit.cells import Cell, all_cells
from puzzlefarm.kit.walls import Wall
from puzzlefarm.picture import TINTS, Barrier, Figure, Fill, Label, Mark, Panel, Picture, Tint, Tone

_BORDER = 0.07
_RIGHT_HALF = ((-0.33, 0.0), (-0.09, 0.088), (-0.081, 0.342), (0.076, 0.143), (0.321, 0.212))
_STAR = (*_RIGHT_HALF, (0.18, 0.0), *((down, -across) for down, across in _RIGHT_HALF[:0:-1]))


def draw(puzzle: Puzzle, solution: Solution | None) -> Picture:
    return _picture(puzzle, solution.stars if solution else (), {})


def draw_position(puzzle: Puzzle, position: Position) -> Picture:
    """Draw the stars, the player's crosses, and a fainter cross on each square that a star rules out."""
    closed = {*all_cells(puzzle.side, puzzle.side)} - open_squares(puzzle, position) - {*position.stars}
    crosses: dict[Cell, Tone] = {cell: "ink" if cell in position.empty else "grey" for cell in sorted(closed)}
    return _picture(puzzle, position.stars, crosses)


def _picture(puzzle: Puzzle, starred: Iterable[Cell], crosses: Mapping[Cell, Tone]) -> Picture:
    side = puzzle.side
    names = {(row, column): puzzle.regions[row][column] for row, column in all_cells(side, side)}
    borders = [
        ((row, column), other)
        for (row, column), name in names.items()
        for other in ((row, column + 1), (row + 1, column))
        if names.get(other, name) != name
    ]
    tints, disconnected = _tints(side, names, borders), disconnected_regions(puzzle.regions)
    stars = [cell for cell in starred if cell in names]
    marks: list[Mark] = [Fill(cell, tints[name], "·") for cell, name in names.items()]
    # Borders cannot show which parts of a disconnected region belong together, so letters do.
    marks += [
        Label(cell, "ink", name)
        for cell, name in names.items()
        if name in disconnected and cell not in stars and cell not in crosses
    ]
    marks += [
        Label(cell, tone, "×" + names[cell] * (names[cell] in disconnected)) for cell, tone in crosses.items()
    ]
    marks += [Barrier(wall, "ink", _BORDER) for wall in borders]
    marks += [Figure(cell, "ink", "★", _STAR) for cell in stars]
    notes = [f"{puzzle.stars} stars in each row, column and region."] * (puzzle.stars > 1)
    notes += ["Squares with one letter are one region."] * bool(disconnected)
    return Picture([Panel(side, side, marks)], notes=notes)


def _tints(side: int, names: dict[Cell, str], borders: list[Wall]) -> dict[str, Tint]:
    """Give each region its own tint. When tints run out, prefer one that the region's neighbours lack."""
    tints = dict(zip(NAMES[:side], TINTS, strict=False))
    pairs = {frozenset((names[a], names[b])) for a, b in borders}
    for name in NAMES[len(tints) : side]:
        near = {tint for other, tint in tints.items() if {name, other} in pairs}
        tints[name] = min(TINTS, key=lambda tint: (tint in near, list(tints.values()).count(tint)))
    return tints
