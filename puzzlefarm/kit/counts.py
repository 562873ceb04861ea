"""Turns a count of solutions into a `Finding`, for games whose puzzles must have exactly one solution.

Example:
    >>> finding = finding_of(Count(2, "first", "second"), grade=None, claimed=None, fits=lambda _: True)
    >>> finding.problems, finding.rival
    (('many-solutions',), 'second')
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

from puzzlefarm.game import Finding, SolutionT
from puzzlefarm.models import Json


@dataclass(slots=True)
class Count(Generic[SolutionT]):
    """The result of counting a puzzle's solutions: how many were `found`, and the first two of them."""

    found: int
    first: SolutionT | None
    second: SolutionT | None = None
    gave_up: bool = False
    """True if the steps ran out, so that there may be more solutions than were found."""


def most_to_count(max_solutions: int, steps: int) -> int:
    """Return the number of solutions at which a counter should stop.

    It is `max_solutions`, capped at the step limit `steps` because each solution costs a step. Proving that a
    solution is unique takes a search for two, so a lower `max_solutions` counts as 2.
    """
    return 2 if max_solutions <= 2 else min(max_solutions, steps)


def finding_of(
    count: Count[SolutionT], grade: Json | None, claimed: SolutionT | None, fits: Callable[[SolutionT], bool]
) -> Finding[SolutionT]:
    """Return the finding for a puzzle, with the problem names and messages that all games share.

    Parameters:
        count: What the counter found.
        grade: The puzzle's grade, or None if the solver's techniques could not finish it.
        claimed: The solution that came with the puzzle, if any.
        fits: Returns whether a solution obeys the rules. It is called only if `count` cannot tell.
    """
    unique = count.found == 1 and not count.gave_up
    if unique and grade is not None and (claimed is None or claimed == count.first):
        return Finding((), 1, count.first, grade)
    faults: dict[str, str] = {}
    if count.found > 1:
        faults["many-solutions"] = "More than one solution fits."
    elif unique and grade is None:
        faults["needs-guessing"] = "There is one solution, but the techniques do not reach it."
    elif not count.found and not count.gave_up:
        faults["no-solution"] = "No solution fits."
    if count.gave_up:
        faults["step-limit"] = "The count ran out of steps."
    solution, rival = count.first, count.second
    if claimed is not None and claimed != solution and "no-solution" not in faults:
        if unique or not fits(claimed):
            faults["wrong-solution"] = "The claimed solution does not solve the puzzle."
        else:
            solution, rival = claimed, solution
    solutions = None if count.gave_up else count.found
    return Finding(
        tuple(faults), solutions, solution, grade if unique else None, rival, " ".join(faults.values())
    )
