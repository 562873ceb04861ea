"""Checks a puzzle: counts its solutions, grades it and judges a claimed solution.

The work is done on the puzzle's least twin, so that all twins get the same verdict and grade.
"""

from dataclasses import replace

import numpy as np

from puzzlefarm.game import Finding
from puzzlefarm.games.stars.boards import Bytes, every_square, packed, stars_of, write_stars
from puzzlefarm.games.stars.constants import CHECK_STEPS, GENERAL_CHECK_STEPS, MORE_STARS_STEPS
from puzzlefarm.games.stars.counter import count_solutions
from puzzlefarm.games.stars.general import checking as general
from puzzlefarm.games.stars.grades import grade_of
from puzzlefarm.games.stars.least_twin import least_board, moved_back
from puzzlefarm.games.stars.model import NAMES, SIDE_PER_STAR, Puzzle, Rules, Solution
from puzzlefarm.games.stars.referee import solves
from puzzlefarm.games.stars.solver import Measures, solve
from puzzlefarm.kit.budget import budget_of, is_spent
from puzzlefarm.kit.counts import Count, finding_of, most_to_count
from puzzlefarm.kit.kernels import entry_kernel
from puzzlefarm.kit.slots import slots
from puzzlefarm.kit.vectors import no_squares
from puzzlefarm.models import Json


def check(puzzle: Puzzle, rules: Rules, claimed: Solution | None, max_solutions: int) -> Finding[Solution]:
    most = most_to_count(max_solutions, CHECK_STEPS)
    if puzzle.stars == 1:
        count, grade = _count_and_grade_one_star(puzzle, claimed, most)
    else:
        count, grade = general.count(puzzle, most, GENERAL_CHECK_STEPS), None
    if count.found == 1 and grade is None:
        grade = general.grade(puzzle)
    finding = finding_of(count, grade, claimed, lambda one: solves(puzzle, one))
    if count.found != 1 and (stars := _stars_meant(puzzle)):
        advice = (
            f"With {stars} stars in each row, column and region, it has one solution. To ask for that, "
            f'put the line "{stars} stars" above the rows, or "stars": {stars} beside "regions" in a record.'
        )
        return replace(finding, message=f"{finding.message} {advice}")
    return finding


def check_for_hints(puzzle: Puzzle) -> Finding[Solution]:
    """Check a puzzle as far as hints need, which spares a board with several stars its slow grade."""
    if puzzle.stars > 1:
        count = general.count(puzzle, 2, GENERAL_CHECK_STEPS)
        if count.found == 1 and not count.gave_up:
            return Finding((), 1, count.first)
    return check(puzzle, Rules(), None, 2)


def _stars_meant(puzzle: Puzzle) -> int | None:
    """Return a greater number of stars with which the board has one solution, if there is any."""
    smallest = min(map("".join(puzzle.regions).count, NAMES[: puzzle.side]))
    for stars in range(puzzle.stars + 1, min(puzzle.side // SIDE_PER_STAR, smallest) + 1):
        count = general.count(puzzle.model_copy(update={"stars": stars}), 2, MORE_STARS_STEPS)
        if count.found == 1 and not count.gave_up:
            return stars
    return None


def _count_and_grade_one_star(
    puzzle: Puzzle, claimed: Solution | None, most: int
) -> tuple[Count[Solution], Json | None]:
    """There is a grade only if the one-star solver reaches the only solution."""
    side = puzzle.side
    columns = np.zeros((2, side), np.uint8)
    found, gave_up, solved, measures = _examine(side, packed(puzzle), most, CHECK_STEPS, columns)
    first = second = None
    if found:
        stars = stars_of(side, columns[0])
        first = claimed if claimed is not None and claimed.stars == stars else Solution(stars=stars)
    if found > 1:
        second = Solution(stars=stars_of(side, columns[1]))
    return Count(found, first, second, gave_up), grade_of(side, 1, *measures) if solved else None


@entry_kernel
def _examine(
    side: int, letters: Bytes, most: int, steps: int, columns: Bytes
) -> tuple[int, bool, bool, Measures]:
    """Count and solve the least twin, and write up to two solutions of the original board to `columns`.

    Returns the count, whether the steps ran out, whether the solver reached the unique solution, and the
    measures for the grade.
    """
    board, motion = least_board(side, 1, letters)
    budget, kept = budget_of(steps), slots(2, no_squares())
    found = count_solutions(board, every_square(board), most, budget, kept)
    solved, measures = False, (0, 0, 0)
    if found == 1:
        stars, measures = solve(board)
        solved = stars == kept[0]
    for index in range(min(found, 2)):
        write_stars(moved_back(side, motion, kept[index]), columns[index])
    return found, is_spent(budget), solved, measures
