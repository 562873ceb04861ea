"""Checks a puzzle by counting the solutions of its least twin, and then grading that twin."""

import numpy as np

from puzzlefarm.game import Finding
from puzzlefarm.games.bridges.constants import CHECK_STEPS
from puzzlefarm.games.bridges.counter import count_solutions
from puzzlefarm.games.bridges.domains import blank_domains
from puzzlefarm.games.bridges.grades import grade_of
from puzzlefarm.games.bridges.graph import SPAN_SLOTS, blank_graph, graph_of, write_codes
from puzzlefarm.games.bridges.grids import PLACES, Codes, Grid, bridges_of, packed, solution_of, unpack
from puzzlefarm.games.bridges.least_twin import least_twin
from puzzlefarm.games.bridges.model import Puzzle, Rules, Solution
from puzzlefarm.games.bridges.referee import solves
from puzzlefarm.games.bridges.solver import NO_GRADE, UNSOLVED, solve
from puzzlefarm.kit.budget import budget_of, is_spent
from puzzlefarm.kit.counts import Count, finding_of, most_to_count
from puzzlefarm.kit.kernels import entry_kernel
from puzzlefarm.kit.slots import slots


def check(puzzle: Puzzle, rules: Rules, claimed: Solution | None, max_solutions: int) -> Finding[Solution]:
    """Count up to `max_solutions` solutions, grade the puzzle, and test the claimed solution."""
    height, width, squares = packed(puzzle)
    codes = np.empty(4 * len(squares), np.int64)
    most = most_to_count(max_solutions, CHECK_STEPS)
    found, first_end, second_end, level, hardest, what_ifs, score, gave_up = _examine(
        height, width, squares, most, CHECK_STEPS, codes
    )
    first = second = None
    if found:
        if claimed is not None and claimed.bridges == bridges_of(codes[:first_end]):
            first, claimed = claimed, None  # The claim is right, so the referee can skip it.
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
    """Return the count, where two solutions end in `codes`, the grade, and whether the steps ran out."""
    grid = Grid(height, width, slots(PLACES, 0))
    unpack(squares, grid)
    first, second = slots(SPAN_SLOTS, 0), slots(SPAN_SLOTS, 0)
    graph, domains, budget = (
        graph_of(blank_graph(), grid, least_twin(grid)),
        blank_domains(),
        budget_of(steps),
    )
    found = count_solutions(graph, domains, most, first, second, budget)
    grade = solve(graph, domains, first, budget) if found == 1 and not is_spent(budget) else NO_GRADE
    first_end = write_codes(graph, first, codes, 0) if found else 0
    second_end = write_codes(graph, second, codes, first_end) if found > 1 else 0
    level, hardest, what_ifs, score, _ = grade
    return found, first_end, second_end, level, hardest, what_ifs, score, is_spent(budget)
