"""The verdict on a puzzle: its least twin is counted, then graded."""

from typing import NamedTuple

import numpy as np

from puzzlefarm.game import Finding
from puzzlefarm.games.bridges.charts import NONE, SPAN_SLOTS, Chart, Counts, blank_chart, charted, write_codes
from puzzlefarm.games.bridges.constants import CHECK_STEPS
from puzzlefarm.games.bridges.counter import count_solutions
from puzzlefarm.games.bridges.grades import grade_of
from puzzlefarm.games.bridges.grids import PLACES, Codes, Grid, bridges_of, packed, solution_of, unpack
from puzzlefarm.games.bridges.least_twin import least_twin
from puzzlefarm.games.bridges.model import Puzzle, Rules, Solution
from puzzlefarm.games.bridges.ranges import blank_ranges
from puzzlefarm.games.bridges.referee import solves
from puzzlefarm.games.bridges.solver import UNSOLVED, Grade, solve
from puzzlefarm.kit.budget import budget_of, steps_left
from puzzlefarm.kit.counts import Count, finding_of, most_to_count
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.slots import slots


class Judgement(NamedTuple):
    chart: Chart
    """Of the least twin."""
    found: int
    grade: Grade
    steps_left: int
    """Below zero if they ran out."""


def check(puzzle: Puzzle, rules: Rules, claimed: Solution | None, max_solutions: int) -> Finding[Solution]:
    height, width, squares = packed(puzzle)
    codes = np.empty(4 * len(squares), np.int64)
    most = most_to_count(max_solutions, CHECK_STEPS)
    found, first_end, second_end, level, hardest, what_ifs, score, gave_up = _examine(
        height, width, squares, most, CHECK_STEPS, codes
    )
    first = second = None
    if found:
        if claimed is not None and claimed.bridges == bridges_of(codes[:first_end]):
            first, claimed = claimed, None  # The claim holds, and needs no further judging.
        else:
            first = solution_of(codes[:first_end])
    if found > 1:
        second = solution_of(codes[first_end:second_end])
    grade = None if level == UNSOLVED else grade_of(level, hardest, what_ifs, score)
    return finding_of(Count(found, first, second, gave_up), grade, claimed, lambda one: solves(puzzle, one))


@entry_kernel
def _examine(
    height: int, width: int, squares: bytes, most: int, steps: int, codes: Codes
) -> tuple[int, int, int, int, int, int, int, bool]:
    """How many solutions, where the first two end in `codes`, the grade, and whether the steps ran out."""
    grid = Grid(height, width, slots(PLACES, 0))
    unpack(squares, grid)
    first, second = slots(SPAN_SLOTS, 0), slots(SPAN_SLOTS, 0)
    chart, found, grade, left = judge(blank_chart(), grid, most, steps, first, second)
    first_end = write_codes(chart, first, codes, 0) if found else 0
    second_end = write_codes(chart, second, codes, first_end) if found > 1 else 0
    return found, first_end, second_end, grade.level, grade.hardest, grade.what_ifs, grade.score, left < 0


@kernel
def judge(blank: Chart, grid: Grid, most: int, steps: int, first: Counts, second: Counts) -> Judgement:
    """Count up to `most` solutions, keep the first two, and grade the grid if there is just one."""
    chart, ranges, budget = charted(blank, grid, least_twin(grid)), blank_ranges(), budget_of(steps)
    found = count_solutions(chart, ranges, most, first, second, budget)
    grade = (
        solve(chart, ranges, first, budget)
        if found == 1 and steps_left(budget) >= 0
        else Grade(UNSOLVED, 0, 0, 0, NONE)
    )
    return Judgement(chart, found, grade, steps_left(budget))
