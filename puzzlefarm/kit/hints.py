"""The hints and refusals that every game gives in the same way.

A `noun` is what the game calls one puzzle, as in `About.noun`.

Example:
    >>> mistake("This cell is not shaded.", [(0, 1)]).to_dict()
    {'rule': 'mistake', 'text': 'This cell is not shaded.', 'cells': [[0, 1]]}
    >>> solution_for_hints(Finding(["no-solution"], solutions=0), "grid")
    Traceback (most recent call last):
    puzzlefarm.errors.AnswerIsNo: This grid has no hint: no-solution.
"""

from collections.abc import Iterable, Sequence

from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.game import Finding, Hint, SolutionT
from puzzlefarm.kit.cells import Cell, check_cells
from puzzlefarm.models import Json


def check_position(cells: Iterable[Cell], height: int, width: int) -> None:
    """Check that the `cells` of a player's position are on a board of `height` by `width`.

    Raises:
        BadInput: A cell is off the board.
    """
    try:
        check_cells(cells, height, width)
    except ValueError as fault:
        raise BadInput(f"In `position`: {fault}.") from None


def solution_for_hints(finding: Finding[SolutionT], noun: str) -> SolutionT:
    """Return the solution in `finding`, which hints should lead to.

    Raises:
        AnswerIsNo: The puzzle does not have exactly one solution.
    """
    if finding.solutions != 1 or finding.solution is None:
        raise no_hint(noun, finding.problems[0])
    return finding.solution


def no_hint(noun: str, problem: str) -> AnswerIsNo:
    """Return the error to raise for a puzzle that has no hint because of `problem`."""
    return AnswerIsNo(f"This {noun} has no hint: {problem}.")


def out_of_techniques(noun: str) -> AnswerIsNo:
    """Return the error to raise when no technique makes progress from the player's position."""
    return AnswerIsNo(f"This {noun} has no hint from here: needs-guessing.")


def mistake(text: str, cells: Sequence[Cell], details: Json | None = None) -> Hint:
    """Return a hint that says in `text` what is wrong with `cells`. `details` are extra JSON keys."""
    return Hint("mistake", text, cells, details or {})


def solved(text: str) -> Hint:
    """Return a hint that says in `text` that the puzzle is solved."""
    return Hint("solved", text)
