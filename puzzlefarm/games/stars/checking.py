"""Checks a puzzle: counts its solutions, grades it and judges a claimed solution.

The work is done on the puzzle's least twin, so that all twins get the same verdict and grade.
"""

import numpy as np

from puzzlefarm.game import Finding
from puzzlefarm.games.stars.boards import Bytes, add_to_region, blank_board, every_square, packed, solution_of
from puzzlefarm.games.stars.constants import CHECK_STEPS
from puzzlefarm.games.stars.counter import count_solutions
from puzzlefarm.games.stars.grades import grade_of
from puzzlefarm.games.stars.least_twin import least_twin, source_of
from puzzlefarm.games.stars.model import MOST_PLACES, Puzzle, Rules, Solution
from puzzlefarm.games.stars.referee import solves
from puzzlefarm.games.stars.solver import Measures, solve
from puzzlefarm.kit.budget import budget_of, is_spent
from puzzlefarm.kit.counts import Count, finding_of, most_to_count
from puzzlefarm.kit.kernels import entry_kernel
from puzzlefarm.kit.slots import slots
from puzzlefarm.kit.vectors import STRIDE, no_squares, places, square_at


def check(puzzle: Puzzle, rules: Rules, claimed: Solution | None, max_solutions: int) -> Finding[Solution]:
    if puzzle.stars > 1:
        return Finding(["unsupported"], message="Only boards with one star can be checked.")
    side = puzzle.side
    columns = np.zeros((2, side), np.uint8)
    most = most_to_count(max_solutions, CHECK_STEPS)
    found, gave_up, solved, measures = _examine(side, packed(puzzle), most, CHECK_STEPS, columns)
    first = second = None
    if found:
        stars = tuple(enumerate(columns[0].tolist()))
        first = claimed if claimed is not None and claimed.stars == stars else Solution(stars=stars)
    if found > 1:
        second = solution_of(columns[1])
    grade = grade_of(side, *measures) if solved else None
    return finding_of(Count(found, first, second, gave_up), grade, claimed, lambda one: solves(puzzle, one))


@entry_kernel
def _examine(
    side: int, letters: Bytes, most: int, steps: int, columns: Bytes
) -> tuple[int, bool, bool, Measures]:
    """Count and solve the least twin, and write up to two solutions of the original board to `columns`.

    Returns the count, whether the steps ran out, whether the solver reached the unique solution, and the
    measures for the grade.
    """
    board, budget, kept = blank_board(side), budget_of(steps), slots(2, no_squares())
    twin = slots(MOST_PLACES, side)
    motion = least_twin(side, letters, twin)
    for place in places(every_square(board)):
        add_to_region(board, square_at(place), twin[place])
    found = count_solutions(board, every_square(board), most, budget, kept)
    solved, measures = False, (0, 0, 0)
    if found == 1:
        stars, measures = solve(board)
        solved = stars == kept[0]
    for index in range(min(found, 2)):
        for place in places(kept[index]):
            row, column = source_of(side, motion, place // STRIDE, place % STRIDE)
            columns[index, row] = column
    return found, is_spent(budget), solved, measures
