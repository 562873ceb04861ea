"""The one-star solver's deduction rules. They work on the open squares: those that may still get a star.

In the examples a letter is an open square of that region, and `x` is one that the technique crosses out.
"""

from typing import NamedTuple

from puzzlefarm.games.stars.boards import COLUMNS, REGIONS, ROWS, Board, region, ruled_out_by, squares_in
from puzzlefarm.games.stars.grades import (
    BLOCKING_SQUARE,
    CONFINED_LINE,
    CONFINED_REGION,
    LAST_SQUARE,
    LINE_GROUP,
    REGION_GROUP,
)
from puzzlefarm.games.stars.matching import UNMATCHED, match_regions
from puzzlefarm.games.stars.model import LONGEST_SIDE, MOST_PLACES
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import Mask, count_of, first_of, less_first
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import STRIDE, Squares, first_place, last_place, no_squares, places, size


class Pattern(NamedTuple):
    """One use of a technique."""

    technique: int
    units: Mask
    """The units whose open squares the deduction starts from."""
    within: Mask
    """The units that those squares are confined to, if any."""
    squares: Squares
    """The star to place for a last square, or else the squares to cross out. Empty if nothing was found."""


@kernel
def last_square(board: Board, open_: Squares) -> Pattern:
    """Find a unit with one open square, which must hold its star. Regions go first, being easiest to see."""
    for unit in range(3 * board.side - 1, -1, -1):
        if size(board.units[unit] & open_) == 1:
            return Pattern(LAST_SQUARE, 1 << unit, 0, board.units[unit] & open_)
    return Pattern(LAST_SQUARE, 0, 0, no_squares())


@kernel
def confined_region(board: Board, open_: Squares) -> Pattern:
    """Find a region that lies within one line, and so takes that line's star.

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
                    return Pattern(CONFINED_REGION, 1 << unit, 1 << line, rest)
    return Pattern(CONFINED_REGION, 0, 0, no_squares())


@kernel
def confined_line(board: Board, open_: Squares) -> Pattern:
    """Find a line that lies within one region, and so takes that region's star.

    A A A A A
    x x B B x    where each x was A's
    """
    for line in range(REGIONS * board.side):
        squares = board.units[line] & open_
        if squares:
            unit = REGIONS * board.side + board.owners[first_place(squares)]
            rest = board.units[unit] & open_ & ~squares
            if rest and not squares & ~board.units[unit]:
                return Pattern(CONFINED_LINE, 1 << line, 1 << unit, rest)
    return Pattern(CONFINED_LINE, 0, 0, no_squares())


@kernel
def blockers(board: Board, open_: Squares, unit: int) -> Squares:
    """Return the open squares outside a unit where a star would rule out all of the unit's open squares.

    The unit must have an open square.
    """
    targets = board.units[unit] & open_
    # Few squares rule out both the first and the last target, so most units need no further work.
    ends = ruled_out_by(board, first_place(targets)) & ruled_out_by(board, last_place(targets))
    squares = open_ & ~targets & ends
    if squares:
        for place in places(targets):
            squares &= ruled_out_by(board, place)
            if not squares:
                break
    return squares


@kernel
def blocking_square(board: Board, open_: Squares) -> Pattern:
    """Find squares where a star would leave a unit with no square. The smallest unit is easiest to see.

    . x . .
    x A A .
    . A x .
    """
    step, fewest = Pattern(BLOCKING_SQUARE, 0, 0, no_squares()), MOST_PLACES + 1
    for unit in range(3 * board.side - 1, -1, -1):
        left = size(board.units[unit] & open_)
        if 0 < left < fewest:
            squares = blockers(board, open_, unit)
            if squares:
                step, fewest = Pattern(BLOCKING_SQUARE, 1 << unit, 0, squares), left
    return step


@kernel
def smallest_group(board: Board, open_: Squares) -> Pattern:
    """Find the smallest Hall set: k regions within k rows or k columns, or k such lines within k regions.

    The k units take all the stars of the units that contain them.

        A A x B x
        x A x B B

    Regions are first matched to lines. A group consists of whole matched pairs, so the smallest group that
    contains a pair is found by reachability, with no search through subsets.
    """
    side = board.side
    met, line_of = slots(LONGEST_SIDE, side), slots(LONGEST_SIDE, side)
    reaches, reached_by = slots(LONGEST_SIDE, side), slots(LONGEST_SIDE, side)
    step, fewest = Pattern(REGION_GROUP, 0, 0, no_squares()), side
    for kind in range(REGIONS):
        if not match_regions(board, open_, kind, met, line_of):
            continue
        _find_reachable(side, met, line_of, reaches, reached_by)
        for technique in range(REGION_GROUP, LINE_GROUP + 1):
            for start in range(side):
                group = reaches[start] if technique == REGION_GROUP else reached_by[start]
                if 0 < count_of(group) < fewest:
                    units, within = group << REGIONS * side, _lines_of(group, line_of) << kind * side
                    if technique == LINE_GROUP:
                        units, within = within, units
                    rest = open_ & squares_in(board, within) & ~squares_in(board, units)
                    if rest:
                        step, fewest = Pattern(technique, units, within, rest), count_of(group)
    return step


@kernel
def struck_by_groups(board: Board, open_: Squares, kind: int) -> Squares:
    """Return the squares that all the groups in lines of this kind cross out together.

    A region keeps only the lines matched within its strongly connected component, as in Régin's filter for
    the all-different constraint.
    """
    side, struck = board.side, no_squares()
    met, line_of = slots(LONGEST_SIDE, side), slots(LONGEST_SIDE, side)
    reaches, reached_by = slots(LONGEST_SIDE, side), slots(LONGEST_SIDE, side)
    if match_regions(board, open_, kind, met, line_of):
        _find_reachable(side, met, line_of, reaches, reached_by)
        for index in range(side):
            lost = met[index] & ~_lines_of(reaches[index] & reached_by[index], line_of)
            struck |= region(board, index) & squares_in(board, lost << kind * side)
    return struck


@kernel
def _find_reachable(
    side: int, met: Slots[Mask], line_of: Slots[int], reaches: Slots[Mask], reached_by: Slots[Mask]
) -> None:
    """Write the regions that each region reaches, and those that it is reached by.

    A region has an edge to each region whose matched line it meets. Warshall's algorithm gives the closure.
    """
    region_of = slots(LONGEST_SIDE, side)
    for line in range(side):
        region_of[line] = 0
    for one in range(side):
        if line_of[one] != UNMATCHED:
            region_of[line_of[one]] = 1 << one
    for one in range(side):
        reaches[one] = reached_by[one] = 0
        lines = met[one]
        while lines:
            reaches[one], lines = reaches[one] | region_of[first_of(lines)], less_first(lines)
    for middle in range(side):
        for one in range(side):
            reaches[one] |= reaches[middle] * (reaches[one] >> middle & 1)
    for one in range(side):
        for other in range(side):
            reached_by[other] |= (reaches[one] >> other & 1) << one


@kernel
def _lines_of(group: Mask, line_of: Slots[int]) -> Mask:
    lines = 0
    while group:
        lines, group = lines | 1 << line_of[first_of(group)], less_first(group)
    return lines
