"""What a player can deduce from the open squares: those with no star yet that may still get one.

In the examples a letter is an open square of that region, and `x` is one that the technique crosses out.
"""

from typing import NamedTuple

from puzzlefarm.games.stars.boards import COLUMNS, REGIONS, ROWS, Board, region, ruled_out_by
from puzzlefarm.games.stars.grades import (
    BLOCKING_SQUARE,
    CONFINED_LINE,
    CONFINED_REGION,
    LAST_SQUARE,
    LINE_GROUP,
    REGION_GROUP,
)
from puzzlefarm.games.stars.matching import UNPAIRED, pair_up
from puzzlefarm.games.stars.model import LONGEST_SIDE, MOST_PLACES
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import Mask, count_of, first_of, less_first
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import STRIDE, Squares, first_place, last_place, no_squares, places, size


class Step(NamedTuple):
    technique: int
    units: Mask
    """Those whose open squares it starts from."""
    within: Mask
    """The units that they are confined to, if any."""
    squares: Squares
    """The star of a last square, or else those to cross out. None if the technique does not apply."""


@kernel
def last_square(board: Board, open_: Squares) -> Step:
    """A unit with one open square has its star there. Regions come first, as they catch the eye."""
    for unit in range(3 * board.side - 1, -1, -1):
        if size(board.units[unit] & open_) == 1:
            return Step(LAST_SQUARE, 1 << unit, 0, board.units[unit] & open_)
    return Step(LAST_SQUARE, 0, 0, no_squares())


@kernel
def confined_region(board: Board, open_: Squares) -> Step:
    """A region within one line takes that line's star.

    x A A A x
    """
    side = board.side
    for unit in range(REGIONS * side, 3 * side):
        squares = board.units[unit] & open_
        if squares:
            place = first_place(squares)
            for line in ROWS * side + place // STRIDE, COLUMNS * side + place % STRIDE:
                rest = board.units[line] & open_ & ~squares
                if rest and not squares & ~board.units[line]:
                    return Step(CONFINED_REGION, 1 << unit, 1 << line, rest)
    return Step(CONFINED_REGION, 0, 0, no_squares())


@kernel
def confined_line(board: Board, open_: Squares) -> Step:
    """A line within one region takes that region's star.

    A A A A A
    x x B B x    where each x was A's
    """
    for line in range(REGIONS * board.side):
        squares = board.units[line] & open_
        if squares:
            unit = REGIONS * board.side + board.owners[first_place(squares)]
            rest = board.units[unit] & open_ & ~squares
            if rest and not squares & ~board.units[unit]:
                return Step(CONFINED_LINE, 1 << line, 1 << unit, rest)
    return Step(CONFINED_LINE, 0, 0, no_squares())


@kernel
def blockers(board: Board, open_: Squares, unit: int) -> Squares:
    """The open squares whose star would rule out every open square of another unit, which has some."""
    targets = board.units[unit] & open_
    # Few squares rule out both of its far ends, so most units are done with here.
    ends = ruled_out_by(board, first_place(targets)) & ruled_out_by(board, last_place(targets))
    squares = open_ & ~targets & ends
    if squares:
        for place in places(targets):
            squares &= ruled_out_by(board, place)
            if not squares:
                break
    return squares


@kernel
def blocking_square(board: Board, open_: Squares) -> Step:
    """No star may leave a unit without a square. The smallest such unit is the easiest to see.

    . x . .
    x A A .
    . A x .
    """
    step, fewest = Step(BLOCKING_SQUARE, 0, 0, no_squares()), MOST_PLACES + 1
    for unit in range(3 * board.side - 1, -1, -1):
        left = size(board.units[unit] & open_)
        if 0 < left < fewest:
            squares = blockers(board, open_, unit)
            if squares:
                step, fewest = Step(BLOCKING_SQUARE, 1 << unit, 0, squares), left
    return step


@kernel
def smallest_group(board: Board, open_: Squares) -> Step:
    """k regions within k rows, or k columns, take all their stars. So do k such lines within k regions.

    A A x B x
    x A x B B

    Pair each region with a line. A group holds whole pairs, so the least one round a pair is found by
    following what it meets, with no search through subsets.
    """
    side = board.side
    met, partners = slots(LONGEST_SIDE, side), slots(LONGEST_SIDE, side)
    leads, follows = slots(LONGEST_SIDE, side), slots(LONGEST_SIDE, side)
    step, fewest = Step(REGION_GROUP, 0, 0, no_squares()), side
    for kind in range(REGIONS):
        if not pair_up(board, open_, kind, met, partners):
            continue
        _link_pairs(side, met, partners, leads, follows)
        for technique in range(REGION_GROUP, LINE_GROUP + 1):
            for start in range(side):
                group = leads[start] if technique == REGION_GROUP else follows[start]
                if 0 < count_of(group) < fewest:
                    units, within = group << REGIONS * side, _lines_of(group, partners) << kind * side
                    if technique == LINE_GROUP:
                        units, within = within, units
                    rest = open_ & squares_in(board, within) & ~squares_in(board, units)
                    if rest:
                        step, fewest = Step(technique, units, within, rest), count_of(group)
    return step


@kernel
def struck_by_groups(board: Board, open_: Squares, kind: int) -> Squares:
    """What all the groups in lines of this kind cross out together.

    A region keeps only the lines of those that it both leads to and follows.
    """
    side, struck = board.side, no_squares()
    met, partners = slots(LONGEST_SIDE, side), slots(LONGEST_SIDE, side)
    leads, follows = slots(LONGEST_SIDE, side), slots(LONGEST_SIDE, side)
    if pair_up(board, open_, kind, met, partners):
        _link_pairs(side, met, partners, leads, follows)
        for index in range(side):
            lost = met[index] & ~_lines_of(leads[index] & follows[index], partners)
            struck |= region(board, index) & squares_in(board, lost << kind * side)
    return struck


@kernel
def _link_pairs(
    side: int, met: Slots[Mask], partners: Slots[int], leads: Slots[Mask], follows: Slots[Mask]
) -> None:
    """A region leads to those whose lines it meets, and on to all that they lead to. They follow it."""
    holders = slots(LONGEST_SIDE, side)
    for line in range(side):
        holders[line] = 0
    for one in range(side):
        if partners[one] != UNPAIRED:
            holders[partners[one]] = 1 << one
    for one in range(side):
        leads[one] = follows[one] = 0
        lines = met[one]
        while lines:
            leads[one], lines = leads[one] | holders[first_of(lines)], less_first(lines)
    for middle in range(side):
        for one in range(side):
            leads[one] |= leads[middle] * (leads[one] >> middle & 1)
    for one in range(side):
        for other in range(side):
            follows[other] |= (leads[one] >> other & 1) << one


@kernel
def _lines_of(group: Mask, partners: Slots[int]) -> Mask:
    lines = 0
    while group:
        lines, group = lines | 1 << partners[first_of(group)], less_first(group)
    return lines


@kernel
def squares_in(board: Board, units: Mask) -> Squares:
    squares = no_squares()
    while units:
        squares, units = squares | board.units[first_of(units)], less_first(units)
    return squares
