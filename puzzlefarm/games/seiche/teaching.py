"""Tests whether a fair pond needs the rule that its recipe teaches."""

from typing import get_args

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.seiche.constants import CHECK_STEPS
from puzzlefarm.games.seiche.counter import count_solutions
from puzzlefarm.games.seiche.model import Lesson, Puzzle
from puzzlefarm.games.seiche.rings import Board, board_with, packed, unpacked
from puzzlefarm.games.seiche.solver import Known, propagate
from puzzlefarm.kit.bits import Words, nothing
from puzzlefarm.kit.budget import Budget, budget_of
from puzzlefarm.kit.kernels import entry_kernel, kernel

LESSONS: tuple[Lesson | None, ...] = (None, *get_args(Lesson))
"""Kernels refer to a lesson by its index in this tuple."""

_LAST_FISH = LESSONS.index("last-fish")
_EMPTY_INSIDE = LESSONS.index("empty-inside")
_ONE_FISH_A_RING = LESSONS.index("one-fish-a-ring")


def pond_teaches(pond: Puzzle, lesson: Lesson) -> bool:
    return _pond_teaches(*packed(pond), LESSONS.index(lesson))


@entry_kernel
def _pond_teaches(water: Words, fish_count: int, places: NDArray[np.int64], lesson: int) -> bool:
    ripples, shown = unpacked(water, fish_count, places)
    return teaches(board_with(ripples, shown), lesson, budget_of(CHECK_STEPS))


@kernel
def teaches(board: Board, lesson: int, budget: Budget) -> bool:
    """Return whether the board needs the lesson's rule. Every board passes if there is no lesson.

    For last-fish, the plain rules must finish with that rule and stall without it. For the other lessons,
    dropping the rule must allow a second layout.
    """
    if lesson == _LAST_FISH:
        start = Known(board.open, nothing())
        with_it, without_it = (
            propagate(board, start, True, budget)[1],
            propagate(board, start, False, budget)[1],
        )
        return bool(without_it.open) and not with_it.open
    if lesson in (_EMPTY_INSIDE, _ONE_FISH_A_RING):
        open_tiles = board.on_rings if lesson == _EMPTY_INSIDE else board.open
        return count_solutions(board, open_tiles, lesson == _ONE_FISH_A_RING, 2, budget).found > 1
    return True
