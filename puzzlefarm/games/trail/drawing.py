"""Draws a board with numbers on discs, heavy walls, and the path as a broad track beneath them."""

from collections.abc import Iterable, Iterator

from puzzlefarm.games.trail.model import Link, Position, Puzzle, Solution
from puzzlefarm.games.trail.positions import laid_links, link_between
from puzzlefarm.kit.cells import Cell, all_cells, beside, steps_between
from puzzlefarm.kit.drawing import blank_squares
from puzzlefarm.picture import Barrier, Disc, Mark, Panel, Picture, Stroke, Tone, Track

_TRACK_WIDTH = 0.26
_RULED_OUT_WIDTH = 0.03
_CROSS_ARM = 0.13


def draw(puzzle: Puzzle, solution: Solution | None) -> Picture:
    path = _drawable(solution.path, set(all_cells(puzzle.height, puzzle.width))) if solution else ()
    return _picture(puzzle, [path] if len(path) > 1 else [], "orange", ())


def draw_position(puzzle: Puzzle, position: Position) -> Picture:
    """Draw the links in blue, which stands apart from the outlines of a step."""
    return _picture(puzzle, _segments(laid_links(position)), "blue", position.ruled_out)


def _picture(
    puzzle: Puzzle, segments: Iterable[tuple[Cell, ...]], tone: Tone, ruled_out: Iterable[Link]
) -> Picture:
    marks = blank_squares(puzzle.height, puzzle.width)
    marks += [Track(segment, tone, _TRACK_WIDTH) for segment in segments]
    marks += [mark for link in ruled_out for mark in _crossed_out(link)]
    marks += [Barrier(wall, "ink") for wall in puzzle.walls]
    marks += [Disc(cell, "ink", str(number)) for number, cell in enumerate(puzzle.numbers, 1)]
    return Picture([Panel(puzzle.height, puzzle.width, marks)])


def _crossed_out(link: Link) -> Iterator[Mark]:
    """Yield a cross on a thin line. Text has no room for the cross, and shows the line as a wall."""
    row, column = (link[0][0] + link[1][0]) / 2, (link[0][1] + link[1][1]) / 2
    yield Barrier(link, "red", _RULED_OUT_WIDTH)
    for arm in _CROSS_ARM, -_CROSS_ARM:
        yield Stroke([(row - _CROSS_ARM, column - arm), (row + _CROSS_ARM, column + arm)], "red")


def _segments(links: set[Link]) -> Iterator[tuple[Cell, ...]]:
    """Use up `links` in runs that are as long as possible. A wrong position may have loops and forks."""
    while links:
        run = list(min(links))
        links.remove(min(links))
        for _ in range(2):
            while onward := [cell for cell in beside(run[-1]) if link_between(run[-1], cell) in links]:
                links.remove(link_between(run[-1], onward[0]))
                run.append(onward[0])
            run.reverse()
        yield tuple(run)


def _drawable(path: tuple[Cell, ...], cells: set[Cell]) -> tuple[Cell, ...]:
    """Return a claimed path up to where it jumps or leaves the board."""
    for index, cell in enumerate(path):
        if cell not in cells or (index and steps_between(path[index - 1], cell) != 1):
            return path[:index]
    return path
