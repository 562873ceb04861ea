"""Playing by hand: a tap sets or clears a piece or water, and a drag fills blank squares with either."""

from puzzlefarm.errors import AnswerIsNo
from puzzlefarm.games.ships.marks import symbols_in
from puzzlefarm.games.ships.model import PIECE, UNKNOWN, WATER, Position, Puzzle
from puzzlefarm.kit.cells import all_cells
from puzzlefarm.kit.rows import rows_of
from puzzlefarm.taps import Controls, Tally, Tap, Tool

_SHIP, _WATER = Tool("Ship", "s"), Tool("Water", "w")


def controls(puzzle: Puzzle) -> Controls:
    words = "Tap a square to mark it, and again to clear it. Drag to fill several."
    return Controls(words, [_SHIP, _WATER], drags=True)


def tap(puzzle: Puzzle, position: Position, tap: Tap) -> Position:
    given, marked = symbols_in(puzzle.given), symbols_in(position.grid)
    symbol = PIECE if tap.tool == _SHIP.name else WATER
    if tap.dragged_from:
        changes = {cell: symbol for cell in tap.cells if cell not in given | marked}
    elif tap.cell in given:
        raise AnswerIsNo("That square is given.")
    else:
        changes = {tap.cell: UNKNOWN if marked.get(tap.cell) == symbol else symbol}
    marked |= changes
    grid = "".join(marked.get(cell, UNKNOWN) for cell in all_cells(puzzle.height, puzzle.width))
    return Position(grid=rows_of(grid, puzzle.width)) if changes else position


def tally(puzzle: Puzzle, position: Position) -> Tally:
    symbols = symbols_in(puzzle.given) | symbols_in(position.grid)
    return Tally(list(symbols.values()).count(PIECE), sum(puzzle.fleet), "Pieces")
