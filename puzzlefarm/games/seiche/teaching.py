"""Tests whether a fair pond needs the rule that its recipe teaches."""

from typing import get_args

from puzzlefarm.games.seiche.constants import CHECK_STEPS
from puzzlefarm.games.seiche.counter import count_solutions
from puzzlefarm.games.seiche.model import Lesson, Puzzle
from puzzlefarm.games.seiche.rings import Board, board_with, packed, unpacked
from puzzlefarm.games.seiche.solver import Known, lone_tiles, propagate, without_served
from puzzlefarm.kit.bits import Words, members, none_of, only, size
from puzzlefarm.kit.budget import Budget, budget_of
from puzzlefarm.kit.kernels import entry_kernel, kernel

LESSONS: tuple[Lesson | None, ...] = (None, *get_args(Lesson))
"""Kernels refer to a lesson by its index in this tuple."""

_LAST_FISH = LESSONS.index("last-fish")
_EMPTY_INSIDE = LESSONS.index("empty-inside")
_ONE_FISH_A_RING = LESSONS.index("one-fish-a-ring")
_ONE_TILE_LEFT = LESSONS.index("one-tile-left")
_COUNTING = LESSONS.index("counting")
_WHAT_IF = LESSONS.index("what-if")


def pond_teaches(pond: Puzzle, lesson: Lesson) -> bool:
    return _pond_teaches(*packed(pond), LESSONS.index(lesson))


@entry_kernel
def _pond_teaches(water: Words, fish_count: int, places: bytes, lesson: int) -> bool:
    ripples, shown = unpacked(water, fish_count, places)
    return teaches(board_with(ripples, shown), lesson, budget_of(CHECK_STEPS))


@kernel
def teaches(board: Board, lesson: int, budget: Budget) -> bool:
    """Return whether the board needs the lesson's rule. Every board passes if there is no lesson.

    For last-fish, the plain rules must finish with that rule and stall without it. For empty-inside and
    one-fish-a-ring, dropping the rule must allow a second layout.
    """
    if lesson == _LAST_FISH:
        start = Known(board.open, none_of(board.open))
        with_it, without_it = (
            propagate(board, start, True, budget)[1],
            propagate(board, start, False, budget)[1],
        )
        return bool(without_it.open) and not with_it.open
    if lesson in (_EMPTY_INSIDE, _ONE_FISH_A_RING):
        open_tiles = board.on_rings if lesson == _EMPTY_INSIDE else board.open
        return count_solutions(board, open_tiles, lesson == _ONE_FISH_A_RING, 2, budget).found > 1
    if lesson == _ONE_TILE_LEFT:
        return _opens_with_a_lone_tile(board, budget)
    if lesson == _COUNTING:
        return _ends_by_counting(board)
    if lesson == _WHAT_IF:
        return _needs_one_what_if(board, budget)
    return True


@kernel
def _opens_with_a_lone_tile(board: Board, budget: Budget) -> bool:
    """Return whether just one fish is its ring's only tile of water, and the plain rules finish from it.

    No ring may run inside another or through that fish, because the rules for those are taught later.
    """
    lone = lone_tiles(board, board.open)
    others = board.open ^ lone
    if size(lone) != 1 or board.open != board.on_rings or without_served(board, others, lone) != others:
        return False
    return not propagate(board, Known(board.open, none_of(board.open)), True, budget)[1].open


@kernel
def _ends_by_counting(board: Board) -> bool:
    """Return whether one-tile-left leads to two or more fish that have just as many open tiles."""
    open_tiles, left = board.open, board.fish_count
    while size(open_tiles) > left:
        lone = lone_tiles(board, open_tiles)
        if not lone:
            return False
        open_tiles, left = without_served(board, open_tiles, lone), left - size(lone)
    return left > 1


@kernel
def _needs_one_what_if(board: Board, budget: Budget) -> bool:
    """Return whether the plain rules stall, and finish once a what-if has ruled out a single tile."""
    known = propagate(board, Known(board.open, none_of(board.open)), True, budget)[1]
    for tile in members(known.open):
        others = known.open ^ only(tile)
        holds = propagate(board, Known(others, known.fish | only(tile)), True, budget)[0]
        if not holds and not propagate(board, Known(others, known.fish), True, budget)[1].open:
            return True
    return False
