"""Whether a fair pond needs the rule that its recipe teaches."""

from typing import get_args

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.seiche.constants import CHECK_STEPS
from puzzlefarm.games.seiche.counter import count_solutions
from puzzlefarm.games.seiche.model import Lesson, Puzzle
from puzzlefarm.games.seiche.rings import Board, lay, packed, unpacked
from puzzlefarm.games.seiche.solver import Known, settle
from puzzlefarm.kit.bits import Words, nothing
from puzzlefarm.kit.budget import Budget, budget_of
from puzzlefarm.kit.kernels import entry_kernel, kernel

LESSONS: tuple[Lesson | None, ...] = (None, *get_args(Lesson))
"""Kernels know a lesson by its place here."""

_LAST_FISH = LESSONS.index("last-fish")
_EMPTY_INSIDE = LESSONS.index("empty-inside")
_ONE_FISH_A_RING = LESSONS.index("one-fish-a-ring")


def pond_teaches(pond: Puzzle, lesson: Lesson) -> bool:
    return _pond_teaches(*packed(pond), LESSONS.index(lesson))


@entry_kernel
def _pond_teaches(water: Words, fish_count: int, places: NDArray[np.int64], lesson: int) -> bool:
    ripples, shown = unpacked(water, fish_count, places)
    return teaches(lay(ripples, shown), lesson, budget_of(CHECK_STEPS))


@kernel
def teaches(board: Board, lesson: int, budget: Budget) -> bool:
    if lesson == _LAST_FISH:
        start = Known(board.open, nothing())
        with_it, without_it = settle(board, start, True, budget)[1], settle(board, start, False, budget)[1]
        return bool(without_it.open) and not with_it.open
    if lesson in (_EMPTY_INSIDE, _ONE_FISH_A_RING):
        open_tiles = board.on_rings if lesson == _EMPTY_INSIDE else board.open
        return count_solutions(board, open_tiles, lesson == _ONE_FISH_A_RING, 2, budget).found > 1
    return True
