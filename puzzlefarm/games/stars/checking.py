"""The verdict on a board. It is counted and graded as its least twin, so all its twins fare alike."""

from itertools import pairwise

import numpy as np

from puzzlefarm.game import Finding
from puzzlefarm.games.stars.boards import (
    FIRST_NAME,
    Bytes,
    every_square,
    give,
    letters_of,
    new_board,
    solution_of,
)
from puzzlefarm.games.stars.counter import count_solutions
from puzzlefarm.games.stars.grades import grade_of
from puzzlefarm.games.stars.limits import CHECK_STEPS
from puzzlefarm.games.stars.model import LONGEST_SIDE, MOST_PLACES, Puzzle, Solution
from puzzlefarm.games.stars.solver import Measures, solve
from puzzlefarm.games.stars.squares import STRIDE, no_squares, places, square_at
from puzzlefarm.kit.budget import budget_of, is_spent
from puzzlefarm.kit.counts import Count, finding_of
from puzzlefarm.kit.kernels import Slots, entry_kernel, kernel, slots

_MOTIONS = 8
_TRANSPOSES, _FLIPS_ROWS, _FLIPS_COLUMNS = 1, 2, 4
"""The bits of a motion's number."""
_UNNAMED = -1


def check(puzzle: Puzzle, claimed: Solution | None, max_solutions: int) -> Finding[Solution]:
    side = puzzle.side
    columns = np.zeros((2, side), np.uint8)
    # It takes two to know that one is alone, and each costs a step.
    most = min(max(2, max_solutions), CHECK_STEPS)
    found, gave_up, solved, measures = _examine(side, letters_of(puzzle), most, CHECK_STEPS, columns)
    first = second = None
    if found:
        stars = tuple(enumerate(columns[0].tolist()))
        first = claimed if claimed is not None and claimed.stars == stars else Solution(stars=stars)
    if found > 1:
        second = solution_of(columns[1])
    grade = grade_of(side, *measures) if solved else None
    return finding_of(Count(found, first, second, gave_up), grade, claimed, lambda one: _fits(puzzle, one))


def _fits(puzzle: Puzzle, solution: Solution) -> bool:
    stars, lines = solution.stars, list(range(puzzle.side))
    return (
        [row for row, _ in stars] == lines == sorted(column for _, column in stars)
        and len({puzzle.regions[row][column] for row, column in stars}) == puzzle.side
        and all(abs(upper[1] - lower[1]) > 1 for upper, lower in pairwise(stars))
    )


@entry_kernel
def _examine(
    side: int, letters: Bytes, most: int, steps: int, columns: Bytes
) -> tuple[int, bool, bool, Measures]:
    """How many solutions, whether the steps ran out, whether the solver reached the one, and how."""
    board, budget, kept = new_board(side), budget_of(steps), slots(2, no_squares())
    twin = slots(MOST_PLACES, side)
    motion = _least_twin(side, letters, twin)
    for place in places(every_square(board)):
        give(board, square_at(place), twin[place])
    found = count_solutions(board, every_square(board), most, budget, kept)
    solved, measures = False, (0, 0, 0)
    if found == 1:
        stars, measures = solve(board)
        solved = stars == kept[0]
    for index in range(min(found, 2)):
        for place in places(kept[index]):
            row, column = _source(side, motion, place // STRIDE, place % STRIDE)
            columns[index, row] = column
    return found, is_spent(budget), solved, measures


@kernel
def _source(side: int, motion: int, row: int, column: int) -> tuple[int, int]:
    """The cell of the puzzle that is at this one in a twin."""
    if motion & _TRANSPOSES:
        row, column = column, row
    return (
        side - 1 - row if motion & _FLIPS_ROWS else row,
        side - 1 - column if motion & _FLIPS_COLUMNS else column,
    )


@kernel
def _least_twin(side: int, letters: Bytes, least: Slots[int]) -> int:
    """Writes the region at each of its places to `least`, and gives its motion."""
    best, renamed = 0, slots(LONGEST_SIDE, side)
    for motion in range(_MOTIONS):
        for name in range(side):
            renamed[name] = _UNNAMED
        named, is_less = 0, motion == 0
        for index in range(side * side):
            row, column = index // side, index % side
            place = row * STRIDE + column
            row, column = _source(side, motion, row, column)
            name = letters[row * side + column] - FIRST_NAME
            if renamed[name] == _UNNAMED:
                renamed[name], named = named, named + 1
            if is_less or renamed[name] < least[place]:
                is_less, least[place] = True, renamed[name]
            elif renamed[name] > least[place]:
                break
        if is_less:
            best = motion
    return best
