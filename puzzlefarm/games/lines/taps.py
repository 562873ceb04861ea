"""Playing by hand: a tap on any part of a line takes it away, if its run is clear."""

from puzzlefarm.errors import AnswerIsNo
from puzzlefarm.games.lines.model import Position, Puzzle
from puzzlefarm.games.lines.solver import run_of
from puzzlefarm.kit.wording import square_name
from puzzlefarm.taps import Controls, Tally, Tap


def controls(puzzle: Puzzle) -> Controls:
    return Controls("Tap a line to send it off the way its head points.")


def tap(puzzle: Puzzle, position: Position, tap: Tap) -> Position:
    gone = set(position.order)
    owners = {cell: index for index, line in enumerate(puzzle.lines) if index not in gone for cell in line}
    if (index := owners.get(tap.cell)) is None:
        return position
    for cell in run_of(puzzle.lines[index], puzzle.height, puzzle.width):
        if cell in owners:
            raise AnswerIsNo(f"That line is blocked at {square_name(cell)}.")
    return Position(order=(*position.order, index))


def tally(puzzle: Puzzle, position: Position) -> Tally:
    return Tally(len(position.order), len(puzzle.lines), "Lines gone")
