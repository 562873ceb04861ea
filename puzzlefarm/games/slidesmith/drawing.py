"""Draws a run as a picture: the board, with its five patterns beneath."""

from collections.abc import Iterator

from puzzlefarm.games.slidesmith.model import BLANK, COLOURS, SIDE, Puzzle, Solution
from puzzlefarm.kit.drawing import blank_squares
from puzzlefarm.kit.rows import Rows
from puzzlefarm.picture import Barrier, Hue, Panel, Picture, Tile

_HUES: dict[str, Hue] = dict(zip(COLOURS, ("red", "blue", "green", "violet", "orange", "teal"), strict=True))


def draw(run: Puzzle, solution: Solution | None) -> Picture:
    marks = blank_squares(SIDE, SIDE)
    marks += [*_tiles(run.board), *(Barrier(wall, "ink") for wall in run.walls)]
    patterns = [
        Panel(len(pattern), len(pattern[0]), list(_tiles(pattern)), str(number))
        for number, pattern in enumerate(run.patterns, 1)
    ]
    notes = [
        f"Round {number}: {' '.join(str(list(cell)) for cell in taps)}"
        for number, taps in enumerate(() if solution is None else solution.taps, 1)
    ]
    legend = "A letter is a tile's colour, · is the gap, a heavy line is a wall."
    return Picture([Panel(SIDE, SIDE, marks, f"Par {run.par}")], legend, insets=patterns, notes=notes)


def _tiles(rows: Rows) -> Iterator[Tile]:
    for row, letters in enumerate(rows):
        for column, letter in enumerate(letters):
            if letter != BLANK:
                yield Tile((row, column), _HUES[letter], letter)
