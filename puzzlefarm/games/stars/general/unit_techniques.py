"""The techniques that look at one unit. Each names a part of what all its placements agree on.

In the examples a unit needs two stars, a letter is an open square of that region, and `x` is crossed out.
"""

from puzzlefarm.games.stars.boards import COLUMNS, REGIONS, ROWS, Board
from puzzlefarm.games.stars.general.blocks import cover, one_in_each
from puzzlefarm.games.stars.general.marks import (
    Deduction,
    Marks,
    Outcome,
    contradiction,
    crossing_out,
    needed,
    nothing,
    plain,
)
from puzzlefarm.games.stars.general.placements import agreement, exactly, placement
from puzzlefarm.games.stars.model import MOST_STARS
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import slots
from puzzlefarm.kit.vectors import STRIDE, first_place, no_squares, size


@kernel
def unit_agreement(board: Board, marks: Marks, unit: int) -> Outcome:
    """Return all that the techniques of this module can decide from a unit."""
    return agreement(board, marks, exactly(board.stars, board.units[unit]))


@kernel
def last_square(board: Board, marks: Marks, unit: int) -> Deduction:
    """Star a unit's open squares if it needs them all, or find that its stars no longer fit."""
    if not placement(board, marks, exactly(board.stars, board.units[unit]))[0]:
        return plain(contradiction(), 0)
    left = board.units[unit] & marks.open_
    return (
        plain(Outcome(left, no_squares(), False), 0)
        if size(left) == needed(board, marks, unit)
        else nothing()
    )


@kernel
def confined(board: Board, marks: Marks, unit: int) -> Deduction:
    """Find another unit that holds all of this one's open squares, and needs no more stars than it does.

    x A A A A x
    """
    left, side = board.units[unit] & marks.open_, board.side
    if left:
        place = first_place(left)
        row, column = ROWS * side + place // STRIDE, COLUMNS * side + place % STRIDE
        for other in row, column, REGIONS * side + board.owners[place]:
            rest = board.units[other] & marks.open_ & ~left
            is_within = (other < REGIONS * side) != (unit < REGIONS * side) and not left & ~board.units[other]
            if rest and is_within and needed(board, marks, other) == needed(board, marks, unit):
                return plain(crossing_out(rest), 1 << other)
    return nothing()


@kernel
def two_by_two(board: Board, marks: Marks, unit: int) -> Deduction:
    """Cover a unit with as many 2×2 blocks as it needs stars, so that each block holds one.

    . . x x
    A A A A
    A A x x
    """
    count, blocks = needed(board, marks, unit), slots(MOST_STARS, marks.open_)
    if count > 1 and cover(board.units[unit] & marks.open_, count, blocks):
        return one_in_each(board, marks, blocks, count)
    return nothing()


@kernel
def blocking_square(board: Board, marks: Marks, unit: int) -> Deduction:
    """Cross out the squares where a star would leave no room for the rest of a unit's stars."""
    return plain(crossing_out(unit_agreement(board, marks, unit).crossed), 0)


@kernel
def needed_square(board: Board, marks: Marks, unit: int) -> Deduction:
    """Star the squares without which a unit's stars do not fit."""
    return plain(Outcome(unit_agreement(board, marks, unit).starred, no_squares(), False), 0)
