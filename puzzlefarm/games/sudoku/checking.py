"""Checks a puzzle: counts its solutions, grades it and judges a claimed solution.

The work is done on the puzzle's least twin, so that all twins get the same verdict and grade.
"""

import numpy as np

from puzzlefarm.game import Finding
from puzzlefarm.games.sudoku.constants import CHECK_STEPS
from puzzlefarm.games.sudoku.counter import count_solutions
from puzzlefarm.games.sudoku.geometry import MOST_PLACES
from puzzlefarm.games.sudoku.grades import FORCING_CHAIN, grade_of
from puzzlefarm.games.sudoku.least_twin import SOURCES, least_twin
from puzzlefarm.games.sudoku.marks import EMPTY, MARK_SLOTS, mark_grid
from puzzlefarm.games.sudoku.model import Puzzle, Rules, Solution
from puzzlefarm.games.sudoku.referee import solves
from puzzlefarm.games.sudoku.solver import solve
from puzzlefarm.games.sudoku.squares import Squares, as_rows, squares_of
from puzzlefarm.kit.bits import nothing, only, size
from puzzlefarm.kit.budget import budget_of, is_spent
from puzzlefarm.kit.counts import Count, finding_of, most_to_count
from puzzlefarm.kit.kernels import entry_kernel
from puzzlefarm.kit.slots import slots

_Measures = tuple[int, int, int, int]
"""The number of clues, the hardest technique, the longest chain and the effort."""


def check(puzzle: Puzzle, rules: Rules, claimed: Solution | None, max_solutions: int) -> Finding[Solution]:
    side = len(puzzle.grid)
    kept = np.zeros((2, side * side), np.uint8)
    most = most_to_count(max_solutions, CHECK_STEPS)
    found, gave_up, solved, measures = _examine(side, squares_of(puzzle.grid), most, CHECK_STEPS, kept)
    first = second = None
    if found:
        rows = as_rows(kept[0], side)
        first = claimed if claimed is not None and claimed.grid == rows else Solution(grid=rows)
    if found > 1:
        second = Solution(grid=as_rows(kept[1], side))
    grade = grade_of(side, *measures) if solved else None
    return finding_of(Count(found, first, second, gave_up), grade, claimed, lambda one: solves(puzzle, one))


@entry_kernel
def _examine(
    side: int, squares: Squares, most: int, steps: int, kept: Squares
) -> tuple[int, bool, bool, _Measures]:
    """Count and solve the least twin, and write up to two solutions of the original grid to `kept`.

    Returns the count, whether the steps ran out, whether the solver reached the unique solution, and the
    measures for the grade.
    """
    twin, names, budget = slots(MOST_PLACES, side), slots(MARK_SLOTS, side), budget_of(steps)
    motion = least_twin(side, squares, twin, names)
    found = count_solutions(side, twin, most, budget, kept)
    solved, measures = False, (0, 0, 0, 0)
    if found == 1:
        marks = slots(MARK_SLOTS, nothing())
        mark_grid(side, marks, twin)
        clues = side * side - size(marks[EMPTY])
        solved, hardest, chain, effort = solve(side, marks, FORCING_CHAIN, True)
        for place in range(side * side):
            solved &= bool(marks[int(kept[0, place])] & only(place))
        measures = clues, hardest, chain, effort
    for index in range(min(found, 2)):
        for place in range(side * side):
            twin[SOURCES[side, motion, place]] = names[kept[index, place]]
        for place in range(side * side):
            kept[index, place] = twin[place]
    return found, is_spent(budget), solved, measures
