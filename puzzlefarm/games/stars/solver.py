"""A rule-based solver for one star, which works as a person does: simplest technique first, and no guessing.

It works on the bitboards described in `boards.py`.
"""

from puzzlefarm.games.stars.boards import MOST_UNITS, REGIONS, Board, every_square, ruled_out_by
from puzzlefarm.games.stars.grades import LAST_SQUARE, REGION_GROUP, WEIGHTS
from puzzlefarm.games.stars.techniques import (
    Pattern,
    blockers,
    blocking_square,
    confined_line,
    confined_region,
    last_square,
    smallest_group,
    struck_by_groups,
)
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import count_of
from puzzlefarm.kit.slots import slots
from puzzlefarm.kit.vectors import Squares, first_place, no_squares, size

Measures = tuple[int, int, int]
"""The hardest technique, the largest group and the effort."""


@kernel
def next_step(board: Board, open_: Squares) -> Pattern:
    """Return the step of the simplest technique that applies. It has no squares if the solver is stuck."""
    step = last_square(board, open_)
    if not step.squares:
        step = confined_region(board, open_)
    if not step.squares:
        step = confined_line(board, open_)
    if not step.squares:
        step = blocking_square(board, open_)
    if not step.squares:
        step = smallest_group(board, open_)
    return step


@kernel
def open_after(board: Board, open_: Squares, step: Pattern) -> Squares:
    """Return the squares that a step leaves open."""
    if step.technique == LAST_SQUARE:
        return open_ & ~ruled_out_by(board, first_place(step.squares))
    return open_ & ~step.squares


@kernel
def solve(board: Board) -> tuple[Squares, Measures]:
    """Return the stars that the techniques can place, and the measures for the grade."""
    open_, stars = every_square(board), no_squares()
    hardest = group = effort = 0
    while open_:
        step = next_step(board, open_)
        if not step.squares:
            break
        hardest = max(hardest, step.technique)
        effort += WEIGHTS[step.technique] * count_of(step.units) * size(open_)
        if step.technique >= REGION_GROUP:
            group = max(group, count_of(step.units))
        if step.technique == LAST_SQUARE:
            stars |= step.squares
        open_ = open_after(board, open_, step)
    return stars, (hardest, group, effort)


@kernel
def possible_stars(board: Board, with_groups: bool) -> Squares:
    """Return the squares that the techniques cannot cross out. The board must have a solution.

    This reaches the same result as `solve`, but sooner, because it need not name techniques: whatever a last
    square or a confined unit crosses out is also a blocking square.
    """
    possible, seen = every_square(board), slots(MOST_UNITS, no_squares())
    for unit in range(3 * board.side):
        seen[unit] = no_squares()
    before = no_squares()
    while possible != before:
        before = possible
        for unit in range(3 * board.side - 1, -1, -1):
            if board.units[unit] & possible != seen[unit]:
                seen[unit] = board.units[unit] & possible
                possible &= ~blockers(board, possible, unit)
        for kind in range(REGIONS):
            if with_groups and possible == before and size(possible) > board.side:
                possible &= ~struck_by_groups(board, possible, kind)
    return possible
