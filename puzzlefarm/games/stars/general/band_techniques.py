"""The techniques that count the stars of a band: some rows, or some columns, side by side.

A band is given as a mask of units. In the examples each unit needs two stars, a letter is an open square of
that region, and `x` is crossed out.
"""

from puzzlefarm.games.stars.boards import REGIONS, Board, region, squares_in
from puzzlefarm.games.stars.general.blocks import one_in_each, room_in
from puzzlefarm.games.stars.general.marks import (
    Deduction,
    Marks,
    contradiction,
    crossing_out,
    is_news,
    needed,
    nothing,
    plain,
    stars_first,
)
from puzzlefarm.games.stars.general.placements import Demand, agreement
from puzzlefarm.games.stars.model import LONGEST_SIDE
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import Mask, count_of, first_of
from puzzlefarm.kit.slots import slots
from puzzlefarm.kit.vectors import Squares, columns_met, crossing, no_squares, rows_met, size


@kernel
def _left_in(board: Board, marks: Marks, band: Mask) -> tuple[Squares, int]:
    """Return a band's open squares, and how many stars it still needs."""
    squares = squares_in(board, band)
    return squares & marks.open_, board.stars * count_of(band) - size(squares & marks.stars)


@kernel
def group(board: Board, marks: Marks, band: Mask, of_regions: bool) -> Deduction:
    """Count a band against whole regions.

    With `of_regions`, those that lie within it need all its stars, so the rest of the band is empty.
    Otherwise it needs all the stars of those that it meets, so the rest of them is empty.

        A A A A x B B x          A A A A B B B B
        x A A x x B B B          A A A B B B B B
                                 x C C C C C x x    where each x was A's or B's
    """
    left, wanted = _left_in(board, marks, band)
    members, squares, stars = 0, no_squares(), 0
    for unit in range(REGIONS * board.side, 3 * board.side):
        own = board.units[unit] & marks.open_
        if own & left and not (of_regions and own & ~left):
            members, squares, stars = members | 1 << unit, squares | own, stars + needed(board, marks, unit)
    if stars == wanted:
        return plain(crossing_out(squares ^ left), members)
    return plain(contradiction(), members) if (stars > wanted) == of_regions else nothing()


@kernel
def squeeze(board: Board, marks: Marks, band: Mask) -> Deduction:
    """Cover two lines with as many 2×2 blocks as they need stars, so that each block holds one.

    . . . x x . . . . .
    A A . B B . C C D D
    A A . . . . C C D D
    """
    left, wanted = _left_in(board, marks, band)
    is_of_rows, every = first_of(band) < board.side, (1 << board.side) - 1
    uncovered = columns_met(left) if is_of_rows else rows_met(left)
    blocks, count = slots(LONGEST_SIDE, left), 0
    while uncovered:
        two = 0b11 << first_of(uncovered)
        blocks[count] = left & (crossing(every, two) if is_of_rows else crossing(two, every))
        uncovered, count = uncovered & ~two, count + 1
    if count < wanted:
        return plain(contradiction(), 0)
    return one_in_each(board, marks, blocks, count) if count == wanted else nothing()


@kernel
def band_count(board: Board, marks: Marks, band: Mask) -> Deduction:
    """Count a band against the room that each region has inside it and outside it.

    What the other regions must put in the band, or can, limits one region's stars on one side of the band's
    edge. Then its placements may agree on more. Here A has two of the row's stars to give, but B must give
    one, so A has a star below:

        A A A A B B B B
        A . . . . . B B
    """
    left, wanted = _left_in(board, marks, band)
    fewest, most = slots(LONGEST_SIDE, wanted), slots(LONGEST_SIDE, wanted)
    spare, surplus = wanted, -wanted
    for index in range(board.side):
        own = region(board, index) & marks.open_
        fewest[index] = most[index] = 0
        if own & left:
            stars = needed(board, marks, REGIONS * board.side + index)
            fewest[index], most[index] = stars - room_in(own & ~left, stars), room_in(own & left, stars)
        spare, surplus = spare - fewest[index], surplus + most[index]
    if spare < 0 or surplus < 0:
        return Deduction(contradiction(), 0, left, wanted - spare if spare < 0 else wanted + surplus)
    for index in range(board.side):
        if most[index] - fewest[index] > min(spare, surplus):
            unit, own = REGIONS * board.side + index, region(board, index)
            inside = own & left, fewest[index] + spare
            outside = own & marks.open_ & ~left, needed(board, marks, unit) - most[index] + surplus
            for part, limit in inside, outside:
                if limit < room_in(part, needed(board, marks, unit)):
                    outcome = agreement(board, marks, Demand(own, board.stars, part, limit))
                    if is_news(outcome):
                        return Deduction(stars_first(outcome), 1 << unit, part, limit)
    return nothing()
