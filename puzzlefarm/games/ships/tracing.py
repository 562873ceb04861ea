"""Traces the grading solver on the least twin. Each square that a step settles is one deduction."""

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.ships.boards import blank_board, packed, unpack
from puzzlefarm.games.ships.clues import Clues, clues_of
from puzzlefarm.games.ships.grades import LOOKAHEAD, NONE
from puzzlefarm.games.ships.least_twin import least_twin
from puzzlefarm.games.ships.model import Puzzle
from puzzlefarm.games.ships.solver import ANY_PASSES, given_squares, propagate, simplest_step
from puzzlefarm.games.ships.techniques import Known, open_squares
from puzzlefarm.kit.features import SolverStep
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.slots import slots
from puzzlefarm.kit.vectors import PLACES, first_place, no_squares, size, square_at


def trace(puzzle: Puzzle) -> tuple[list[SolverStep], int]:
    """Return the steps of a sound puzzle's solve, and the most passes that one of its lookaheads takes."""
    table = np.empty((PLACES, len(SolverStep._fields)), np.int64)
    steps, longest = _trace(puzzle.height, puzzle.width, packed(puzzle), bytes(puzzle.fleet), table)
    return list(map(SolverStep._make, table[:steps].tolist())), longest


@entry_kernel
def _trace(
    height: int, width: int, encoded: bytes, fleet: bytes, table: NDArray[np.int64]
) -> tuple[int, int]:
    """Write a row of `table` for each step. Return their number, and the passes of the longest lookahead."""
    board, twin = blank_board(height, width), blank_board(height, width)
    unpack(board, encoded)
    least_twin(board, twin)
    clues, open_before = clues_of(twin, fleet), slots(PLACES, no_squares())
    known, steps, longest = given_squares(clues), 0, 0
    while open_squares(known):
        step = simplest_step(clues, known)
        if step.technique <= NONE:
            break
        if step.technique == LOOKAHEAD:
            longest = max(longest, step.subject)
        settled = size(step.ships | step.water)
        table[steps, 0], table[steps, 1], table[steps, 2] = step.technique, settled, settled
        open_before[steps] = open_squares(known)
        known, steps = Known(known.ships | step.ships, known.water | step.water), steps + 1
    # A lookahead settles one square of several that it could. They are counted now that the answer is known.
    for index in range(steps):
        if table[index, 0] == LOOKAHEAD:
            before = Known(known.ships & ~open_before[index], known.water & ~open_before[index])
            table[index, 2] = _open_lookaheads(clues, before, known)
    return steps, longest


@kernel
def _open_lookaheads(clues: Clues, known: Known, solution: Known) -> int:
    """Count the open squares on which the wrong supposition leads to a contradiction."""
    untried, moves = open_squares(known), 0
    while untried:
        square = square_at(first_place(untried))
        supposed = Known(known.ships | square & solution.water, known.water | square & solution.ships)
        end, _, fails = propagate(clues, supposed, True, ANY_PASSES)
        untried &= ~square
        if fails:
            moves += 1
        else:
            # This supposition reached a fixed point, so none of its consequences can fail either.
            untried &= ~(end.ships & solution.water | end.water & solution.ships)
    return moves
