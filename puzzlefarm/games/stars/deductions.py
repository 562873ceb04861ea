"""Runs the one-star solver as far as the next star, and keeps the deductions that this star depends on.

It does not look at any solution.
"""

from dataclasses import dataclass

import numpy as np

from puzzlefarm.games.stars.boards import Bytes, board_of, every_square, packed
from puzzlefarm.games.stars.grades import BLOCKING_SQUARE, LAST_SQUARE
from puzzlefarm.games.stars.model import Puzzle
from puzzlefarm.games.stars.solver import next_step
from puzzlefarm.games.stars.units import KINDS, Cells, closed_by, squares_of
from puzzlefarm.kit.kernels import entry_kernel
from puzzlefarm.kit.masks import Mask
from puzzlefarm.kit.vectors import STRIDE, no_squares, places, square_at

_OPEN, _DECIDED = 1, 2


@dataclass(frozen=True, slots=True)
class Deduction:
    """One use of a technique. `units` and `within` are as in `techniques.Pattern`."""

    technique: int
    units: tuple[int, ...]
    within: tuple[int, ...]
    premises: Cells
    """The squares that must be closed for it to hold."""
    decided: Cells
    """The star of a last square, or else all the squares that it shows to be empty, open or not."""


def deductions_to_a_star(puzzle: Puzzle, open_: Cells) -> list[Deduction]:
    """Return the deductions that the next star needs, and then that star.

    If the solver gets stuck first, none is known to be needless, so all that it made are returned.
    """
    made: list[tuple[Deduction, Cells]] = []
    while (found := _next_deductions(puzzle, open_)) and found[0].technique != LAST_SQUARE:
        for deduction in found:
            made.append((deduction, deduction.decided & open_))
            open_ -= deduction.decided
    if not found:
        return [deduction for deduction, _ in made]
    needed, wanted = found, found[0].premises
    for deduction, newly_crossed in reversed(made):
        if newly_crossed & wanted:
            needed.append(deduction)
            wanted = wanted - deduction.decided | deduction.premises
    return needed[::-1]


def _next_deductions(puzzle: Puzzle, open_: Cells) -> list[Deduction]:
    """Take one step of the solver. Each blocking square has its own what-if, and so its own deduction."""
    marks = np.zeros((puzzle.side, puzzle.side), np.uint8)
    for cell in open_:
        marks[cell] = _OPEN
    technique, *masks = _mark_next_step(puzzle.side, packed(puzzle), marks)
    decided = [(row, column) for row, column in np.argwhere(marks == _DECIDED).tolist()]
    if not decided:
        return []
    every_unit = range(len(KINDS) * puzzle.side)
    units, within = (tuple(unit for unit in every_unit if mask >> unit & 1) for mask in masks)
    own, bounds = squares_of(puzzle, *units), squares_of(puzzle, *within)
    if technique == LAST_SQUARE:
        return [Deduction(technique, units, within, own.difference(decided), frozenset(decided))]
    if technique == BLOCKING_SQUARE:
        return [
            Deduction(technique, units, within, own - closed_by(puzzle, [cell]), frozenset([cell]))
            for cell in decided
        ]
    return [Deduction(technique, units, within, own - bounds, bounds - own)]


@entry_kernel
def _mark_next_step(side: int, letters: Bytes, marks: Bytes) -> tuple[int, Mask, Mask]:
    """Mark the squares that the next step decides. Return its technique, `units` and `within`."""
    board, open_ = board_of(side, 1, letters), no_squares()
    for place in places(every_square(board)):
        if marks[place // STRIDE, place % STRIDE] == _OPEN:
            open_ |= square_at(place)
    step = next_step(board, open_)
    for place in places(step.squares):
        marks[place // STRIDE, place % STRIDE] = _DECIDED
    return step.technique, step.units, step.within
