"""Playing Kakurasu on the page: a tap shades a cell, or clears it."""

from kakurasu.model import Grid, Position
from puzzlefarm.taps import Controls, Tap


def controls(puzzle: Grid) -> Controls:
    return Controls("Tap a cell to shade it, and again to clear it.")


def tap(puzzle: Grid, position: Position, tap: Tap) -> Position:
    is_a_sum = len(puzzle.rows) in tap.cell
    return position if is_a_sum else Position(shaded=tuple({*position.shaded} ^ {tap.cell}))


def tally(puzzle: Grid, position: Position) -> None:
    """The number of shaded cells would give something away."""
