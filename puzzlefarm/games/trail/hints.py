"""A hint is the next step of the path, or the first wrong one."""

from collections.abc import Sequence

from puzzlefarm.errors import BadInput
from puzzlefarm.game import Hint
from puzzlefarm.games.trail.checking import check
from puzzlefarm.games.trail.faults import fault_of
from puzzlefarm.games.trail.model import Board, Position
from puzzlefarm.kit.cells import Cell, beside
from puzzlefarm.kit.counts import solution_for_hints
from puzzlefarm.kit.rows import check_cells

_WAYS = ("up", "left", "right", "down")
"""In the order of `beside`."""


def hint(puzzle: Board, position: Position) -> Hint:
    drawn = position.path
    try:
        check_cells(drawn, puzzle.height, puzzle.width)
    except ValueError as error:
        raise BadInput(f"In `position`: {error}.") from None
    path = solution_for_hints(check(puzzle, None, 2), "board").path
    for index, cell in enumerate(drawn):
        if index == len(path) or cell != path[index]:
            return _mistake(puzzle, drawn[:index], cell)
    if len(drawn) == len(path):
        return Hint("solved", "The path visits every square.")
    cell = path[len(drawn)]
    return Hint(*_step(puzzle, drawn, cell), [cell], {"index": len(drawn)})


def _mistake(puzzle: Board, right: Sequence[Cell], cell: Cell) -> Hint:
    fault = fault_of(puzzle, right, cell) or "the path cannot be finished from there"
    step, remedy = ("step to", f"Go back to {_name(right[-1])}") if right else ("start at", "Begin again")
    text = f"The {step} {_name(cell)} is wrong: {fault}. {remedy}."
    return Hint("mistake", text, [cell], {"index": len(right)})


def _step(puzzle: Board, drawn: Sequence[Cell], cell: Cell) -> tuple[str, str]:
    """The rule and the text."""
    if not drawn:
        return "start", f"Start on the 1, at {_name(cell)}."
    around = beside(drawn[-1])
    text = f"Go {_WAYS[around.index(cell)]}, to {_name(cell)}."
    if all(fault_of(puzzle, drawn, other) for other in around if other != cell):
        return "only-way", f"{text} The rules allow no other step."
    return "next-step", text


def _name(cell: Cell) -> str:
    return f"row {cell[0] + 1}, column {cell[1] + 1}"
