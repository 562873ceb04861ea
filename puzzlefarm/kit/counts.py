"""From what a counter found to a finding, alike in every game that must have one solution."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

from puzzlefarm.game import Finding, SolutionT
from puzzlefarm.models import Json


@dataclass(slots=True)
class Count(Generic[SolutionT]):
    found: int
    first: SolutionT | None
    second: SolutionT | None = None
    gave_up: bool = False
    """The steps ran out, so there may be more solutions than were found."""


def most_to_count(max_solutions: int, steps: int) -> int:
    """It takes two solutions to know that one is not alone, and each costs a step."""
    return 2 if max_solutions <= 2 else min(max_solutions, steps)


def finding_of(
    count: Count[SolutionT], grade: Json | None, claimed: SolutionT | None, fits: Callable[[SolutionT], bool]
) -> Finding[SolutionT]:
    """`grade` is None if the solver could not finish. `fits` judges a claim that the counter cannot."""
    alone = count.found == 1 and not count.gave_up
    if alone and grade is not None and (claimed is None or claimed == count.first):
        return Finding((), 1, count.first, grade)
    faults: dict[str, str] = {}
    if count.found > 1:
        faults["many-solutions"] = "More than one solution fits."
    elif alone and grade is None:
        faults["needs-guessing"] = "There is one solution, but the techniques do not reach it."
    elif not count.found and not count.gave_up:
        faults["no-solution"] = "No solution fits."
    if count.gave_up:
        faults["step-limit"] = "The count ran out of steps."
    solution, rival = count.first, count.second
    if claimed is not None and claimed != solution and "no-solution" not in faults:
        if alone or not fits(claimed):
            faults["wrong-solution"] = "The claimed solution does not solve the puzzle."
        else:
            solution, rival = claimed, solution
    solutions = None if count.gave_up else count.found
    return Finding(
        tuple(faults), solutions, solution, grade if alone else None, rival, " ".join(faults.values())
    )
