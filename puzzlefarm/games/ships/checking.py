"""Checks a puzzle by counting and grading its least twin, so that all twins get the same verdict."""

import numpy as np

from puzzlefarm.game import Finding
from puzzlefarm.games.ships.boards import ALPHABET, PIECE, WATER, Bytes, blank_board, fill, packed, unpack
from puzzlefarm.games.ships.clues import clues_of
from puzzlefarm.games.ships.constants import CHECK_STEPS
from puzzlefarm.games.ships.counter import count_solutions
from puzzlefarm.games.ships.grades import grade_of
from puzzlefarm.games.ships.least_twin import least_twin, write_out
from puzzlefarm.games.ships.model import Puzzle, Rules, Solution
from puzzlefarm.games.ships.referee import solves
from puzzlefarm.games.ships.solver import PlainWork, solve
from puzzlefarm.kit.budget import budget_of, is_spent
from puzzlefarm.kit.counts import Count, finding_of, most_to_count
from puzzlefarm.kit.kernels import entry_kernel
from puzzlefarm.kit.slots import slots
from puzzlefarm.kit.vectors import no_squares


def check(puzzle: Puzzle, rules: Rules, claimed: Solution | None, max_solutions: int) -> Finding[Solution]:
    """Count up to `max_solutions` solutions, grade the puzzle, and test the claimed solution."""
    if not sum(puzzle.rows) == sum(puzzle.cols) == sum(puzzle.fleet):
        return finding_of(Count(0, None), None, claimed, lambda one: solves(puzzle, one))
    height, width, encoded = puzzle.height, puzzle.width, packed(puzzle)
    kept = np.empty((2, len(encoded)), np.uint8)
    most = most_to_count(max_solutions, CHECK_STEPS)
    found, gave_up, solved, measures = _examine(
        height, width, encoded, bytes(puzzle.fleet), most, CHECK_STEPS, kept
    )
    first = second = None
    if found:
        rows = ALPHABET.rows_of(kept[0].tobytes()[height + width :], width)
        first = claimed if claimed is not None and claimed.grid == rows else Solution(grid=rows)
    if found > 1:
        second = Solution(grid=ALPHABET.rows_of(kept[1].tobytes()[height + width :], width))
    grade = grade_of(*measures) if solved else None
    return finding_of(Count(found, first, second, gave_up), grade, claimed, lambda one: solves(puzzle, one))


@entry_kernel
def _examine(
    height: int, width: int, encoded: bytes, fleet: bytes, most: int, steps: int, kept: Bytes
) -> tuple[int, bool, bool, PlainWork]:
    """Return the count, whether the steps ran out, whether the solver finished, and the solver's work.

    The first two solutions are written to the rows of `kept`.
    """
    board, twin = blank_board(height, width), blank_board(height, width)
    unpack(board, encoded)
    motion = least_twin(board, twin)
    clues, budget, solutions = clues_of(twin, fleet), budget_of(steps), slots(2, no_squares())
    found = count_solutions(clues, most, budget, solutions)
    solved, measures = False, (0, 0, 0, 0)
    if found == 1:
        known, work = solve(clues)
        solved = not (solutions[0] & ~known.ships | ~solutions[0] & ~known.water)
        measures = work.level, work.hardest, work.lookaheads, work.effort
    for index in range(min(found, 2)):
        fill(twin, solutions[index], PIECE)
        fill(twin, ~solutions[index], WATER)
        write_out(twin, motion, kept, index)
    return found, is_spent(budget), solved, measures
