"""Draws a run as a picture: the board, with its five patterns beneath."""

from collections.abc import Iterator
from dataclasses import replace

from puzzlefarm.games.slidesmith.grids import as_rows, slid_by
from puzzlefarm.games.slidesmith.model import BLANK, CELLS, COLOURS, SIDE, Position, Puzzle, Solution, Taps
from puzzlefarm.games.slidesmith.referee import replay
from puzzlefarm.kit.drawing import blank_squares
from puzzlefarm.kit.rows import Rows
from puzzlefarm.kit.wording import way_name
from puzzlefarm.picture import Barrier, Hue, Panel, Picture, Tile

_HUES: dict[str, Hue] = dict(zip(COLOURS, ("red", "blue", "green", "violet", "orange", "teal"), strict=True))


def draw(run: Puzzle, solution: Solution | None) -> Picture:
    notes = list(_rounds_in_words(run, solution.taps)) if solution else []
    return replace(_picture(run, run.board, f"Par {run.par}"), notes=notes)


def draw_position(run: Puzzle, position: Position) -> Picture:
    *_, last = replay(run, position.taps)
    caption = f"Moves {sum(map(len, position.taps))}, par {run.par}"
    return _picture(run, as_rows(last.after), caption)


def _picture(run: Puzzle, board: Rows, caption: str) -> Picture:
    marks = blank_squares(SIDE, SIDE)
    marks += [*_tiles(board), *(Barrier(wall, "ink") for wall in run.walls)]
    patterns = [
        Panel(len(pattern), len(pattern[0]), list(_tiles(pattern)), str(number))
        for number, pattern in enumerate(run.patterns, 1)
    ]
    legend = "A letter is a tile's colour, · is the gap, a heavy line is a wall."
    return Picture([Panel(SIDE, SIDE, marks, caption)], legend, insets=patterns)


def _rounds_in_words(run: Puzzle, taps: Taps) -> Iterator[str]:
    """Say how many tiles each tap slides, and which way. A damaged solution's illegal tap shows as "?"."""
    gap = CELLS["".join(run.board).index(BLANK)]
    for number, cells in enumerate(taps, 1):
        slides = []
        for tap in cells:
            slid = slid_by(gap, tap) if tap in CELLS else []
            slides.append(f"{len(slid)} {way_name(slid[0], gap)}" if slid else "?")
            gap = tap if slid else gap
        yield f"Round {number}: {', '.join(slides)}"


def _tiles(rows: Rows) -> Iterator[Tile]:
    for row, letters in enumerate(rows):
        for column, letter in enumerate(letters):
            if letter != BLANK:
                yield Tile((row, column), _HUES[letter], letter)
