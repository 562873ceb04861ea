"""Gives hints. A hint is the solver's next step: a star to place or squares to cross out."""

import numpy as np

from puzzlefarm.game import Hint
from puzzlefarm.games.stars.boards import (
    FIRST_NAME,
    Bytes,
    add_to_region,
    blank_board,
    every_square,
    packed,
    ruled_out_by,
)
from puzzlefarm.games.stars.checking import check
from puzzlefarm.games.stars.grades import LAST_SQUARE, TECHNIQUES
from puzzlefarm.games.stars.model import Position, Puzzle, Rules
from puzzlefarm.games.stars.sentences import Units, sentence_of
from puzzlefarm.games.stars.solver import next_step
from puzzlefarm.games.stars.techniques import squares_in
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.hints import check_position, mistake, out_of_techniques, solution_for_hints, solved
from puzzlefarm.kit.kernels import entry_kernel
from puzzlefarm.kit.masks import Mask
from puzzlefarm.kit.vectors import STRIDE, places, square_at
from puzzlefarm.kit.wording import square_name

_STAR, _EMPTY, _REASON, _RESULT = range(1, 5)
"""The values in a `marks` array: the player's stars and crosses, then a step's reasons and results."""


def hint(puzzle: Puzzle, position: Position) -> Hint:
    check_position(position.stars + position.empty, puzzle.side, puzzle.side)
    stars = solution_for_hints(check(puzzle, Rules(), None, 2), "board").stars
    for cell in position.stars:
        if cell not in stars:
            return mistake(f"The star at {square_name(cell)} is wrong. Take it back.", [cell])
    for cell in position.empty:
        if cell in stars:
            return mistake(f"The cross at {square_name(cell)} is wrong. Take it back.", [cell])
    if position.stars == stars:
        return solved("Every row, column and region has its star.")
    if step := deduction(puzzle, position):
        return step
    raise out_of_techniques("board")


def deduction(puzzle: Puzzle, position: Position) -> Hint | None:
    """Return the next step, assuming that the position is right, or None if the solver is stuck.

    It does not look at any solution.
    """
    side = puzzle.side
    marks = np.zeros((side, side), np.uint8)
    for mark, cells in (_STAR, position.stars), (_EMPTY, position.empty):
        for cell in cells:
            marks[cell] = mark
    technique, units, within = _mark_next_step(side, packed(puzzle), marks)
    decided = _cells_with(marks, _RESULT)
    if not decided:
        return None
    start, bound = Units.of(units, side), Units.of(within, side)
    is_star, listed = technique == LAST_SQUARE, [list(cell) for cell in decided]
    details = {"stars": listed if is_star else [], "empty": [] if is_star else listed}
    return Hint(
        TECHNIQUES[technique],
        sentence_of(puzzle, technique, start, bound, decided),
        decided if is_star else _cells_with(marks, _REASON),
        details | Units.of(units | within, side).to_dict(),
    )


def _cells_with(marks: Bytes, mark: int) -> list[Cell]:
    return [(row, column) for row, column in np.argwhere(marks == mark).tolist()]


@entry_kernel
def _mark_next_step(side: int, letters: Bytes, marks: Bytes) -> tuple[int, Mask, Mask]:
    """Write the next step's reasons and results to `marks`. Return its technique, `units` and `within`."""
    board = blank_board(side)
    open_ = every_square(board)
    for place in places(every_square(board)):
        add_to_region(board, square_at(place), letters[place // STRIDE * side + place % STRIDE] - FIRST_NAME)
    for place in places(every_square(board)):
        if marks[place // STRIDE, place % STRIDE] == _STAR:
            open_ &= ~ruled_out_by(board, place)
        elif marks[place // STRIDE, place % STRIDE] == _EMPTY:
            open_ &= ~square_at(place)
    step = next_step(board, open_)
    for place in places(squares_in(board, step.units) & open_ | step.squares):
        marks[place // STRIDE, place % STRIDE] = _RESULT if step.squares & square_at(place) else _REASON
    return step.technique, step.units, step.within
