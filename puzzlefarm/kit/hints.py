"""The answers to a request for a hint that are alike in every game."""

from collections.abc import Iterable, Sequence

from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.game import Finding, Hint, SolutionT
from puzzlefarm.kit.cells import Cell, check_cells
from puzzlefarm.models import Json


def check_position(cells: Iterable[Cell], height: int, width: int) -> None:
    """Raises `BadInput` if the player has marked a cell that is off the board."""
    try:
        check_cells(cells, height, width)
    except ValueError as fault:
        raise BadInput(f"In `position`: {fault}.") from None


def solution_for_hints(finding: Finding[SolutionT], noun: str) -> SolutionT:
    """A player is only helped with a puzzle that has one solution."""
    if finding.solutions != 1 or finding.solution is None:
        raise no_hint(noun, finding.problems[0])
    return finding.solution


def no_hint(noun: str, problem: str) -> AnswerIsNo:
    return AnswerIsNo(f"This {noun} has no hint: {problem}.")


def out_of_techniques(noun: str) -> AnswerIsNo:
    return AnswerIsNo(f"This {noun} has no hint from here: needs-guessing.")


def mistake(text: str, cells: Sequence[Cell], details: Json | None = None) -> Hint:
    return Hint("mistake", text, cells, details or {})


def solved(text: str) -> Hint:
    return Hint("solved", text)
