"""Gives hints. A hint is the next step of the path, or the player's first wrong step."""

from collections.abc import Sequence

from puzzlefarm.game import Hint
from puzzlefarm.games.trail.checking import check
from puzzlefarm.games.trail.model import Position, Puzzle, Rules
from puzzlefarm.games.trail.referee import fault_of
from puzzlefarm.kit.cells import Cell, beside
from puzzlefarm.kit.hints import check_position, mistake, solution_for_hints, solved
from puzzlefarm.kit.wording import square_name, way_name


def hint(puzzle: Puzzle, position: Position) -> Hint:
    drawn = position.path
    check_position(drawn, puzzle.height, puzzle.width)
    path = solution_for_hints(check(puzzle, Rules(), None, 2), "board").path
    for index, cell in enumerate(drawn):
        if index == len(path) or cell != path[index]:
            return _mistake(puzzle, drawn[:index], cell)
    if len(drawn) == len(path):
        return solved("The path visits every square.")
    cell = path[len(drawn)]
    return Hint(*_step(puzzle, drawn, cell), [cell], {"index": len(drawn)})


def _mistake(puzzle: Puzzle, right: Sequence[Cell], cell: Cell) -> Hint:
    fault = fault_of(puzzle, right, cell) or "the path cannot be finished from there"
    step, remedy = (
        ("step to", f"Go back to {square_name(right[-1])}") if right else ("start at", "Begin again")
    )
    text = f"The {step} {square_name(cell)} is wrong: {fault}. {remedy}."
    return mistake(text, [cell], {"index": len(right)})


def _step(puzzle: Puzzle, drawn: Sequence[Cell], cell: Cell) -> tuple[str, str]:
    """Return the rule and the text of the hint to go to `cell`."""
    if not drawn:
        return "start", f"Start on the 1, at {square_name(cell)}."
    text = f"Go {way_name(drawn[-1], cell)}, to {square_name(cell)}."
    if all(fault_of(puzzle, drawn, other) for other in beside(drawn[-1]) if other != cell):
        return "only-way", f"{text} The rules allow no other step."
    return "next-step", text
