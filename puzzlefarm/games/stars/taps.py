"""Playing by hand: a tap sets or clears a star or a cross, and a drag crosses out blank squares."""

from puzzlefarm.games.stars.model import Position, Puzzle
from puzzlefarm.taps import Controls, Tally, Tap, Tool

_STAR, _CROSS = Tool("Star", "s"), Tool("Cross", "x")


def controls(puzzle: Puzzle) -> Controls:
    words = "Tap a square to mark it, and again to clear it. Drag to cross squares out."
    return Controls(words, [_STAR, _CROSS], drags=True)


def tap(puzzle: Puzzle, position: Position, tap: Tap) -> Position:
    stars, empty, cells = set(position.stars), set(position.empty), set(tap.cells)
    if tap.dragged_from:
        empty |= cells - stars
    elif tap.tool == _STAR.name:
        stars, empty = stars ^ cells, empty - cells
    else:
        stars, empty = stars - cells, empty ^ cells
    return Position(stars=tuple(stars), empty=tuple(empty))


def tally(puzzle: Puzzle, position: Position) -> Tally:
    return Tally(len(position.stars), puzzle.side * puzzle.stars, "Stars")
