"""Counts and grades a board. As with one star, the work is done on its least twin."""

import numpy as np

from puzzlefarm.games.stars.boards import Bytes, packed, stars_of, write_stars
from puzzlefarm.games.stars.duplicates import least_text
from puzzlefarm.games.stars.general.counter import count_solutions
from puzzlefarm.games.stars.general.marks import no_marks
from puzzlefarm.games.stars.general.traces import TO_THE_END, Traced, trace
from puzzlefarm.games.stars.grades import TIERS, WEIGHTS, WHAT_IF, grade_of
from puzzlefarm.games.stars.least_twin import least_board, moved_back
from puzzlefarm.games.stars.model import Position, Puzzle, Solution
from puzzlefarm.kit.budget import budget_of, is_spent
from puzzlefarm.kit.counts import Count
from puzzlefarm.kit.kernels import entry_kernel
from puzzlefarm.kit.levels import MEDIUM
from puzzlefarm.kit.rows import rows_of
from puzzlefarm.kit.slots import slots
from puzzlefarm.kit.vectors import no_squares
from puzzlefarm.models import Json


def count(puzzle: Puzzle, most: int, steps: int) -> Count[Solution]:
    side = puzzle.side
    columns = np.zeros((2, side * puzzle.stars), np.uint8)
    found, gave_up = _count(side, puzzle.stars, packed(puzzle), most, steps, columns)
    first, second = (Solution(stars=stars_of(side, columns[one])) if found > one else None for one in (0, 1))
    return Count(found, first, second, gave_up)


def grading_trace(puzzle: Puzzle) -> list[Traced]:
    least = Puzzle(regions=rows_of(least_text(puzzle), puzzle.side), stars=puzzle.stars)
    return trace(least, Position(), TO_THE_END)


def grade(puzzle: Puzzle) -> Json | None:
    """Return the grade of a board that has one solution, or None if the techniques do not reach it."""
    deductions = grading_trace(puzzle)
    if sum(len(one.starred) for one in deductions) < puzzle.side * puzzle.stars:
        return None
    hardest = max(one.technique for one in deductions)
    group = max((len(one.units) for one in deductions if TIERS[one.technique] == MEDIUM), default=0)
    effort = sum(
        WEIGHTS[one.technique] * (one.limit if one.technique == WHAT_IF else len(one.units)) * one.open_before
        for one in deductions
    )
    return grade_of(puzzle.side, puzzle.stars, hardest, group, effort)


@entry_kernel
def _count(side: int, stars: int, letters: Bytes, most: int, steps: int, columns: Bytes) -> tuple[int, bool]:
    """Return the count and whether the steps ran out, and write up to two solutions to `columns`."""
    board, motion = least_board(side, stars, letters)
    budget, kept = budget_of(steps), slots(2, no_squares())
    found = count_solutions(board, no_marks(board), most, budget, kept)
    for index in range(min(found, 2)):
        write_stars(moved_back(side, motion, kept[index]), columns[index])
    return found, is_spent(budget)
