"""Counts solutions by laying whole ships. It shares no reasoning with the solver.

While some square must hold a piece, it tries every ship that could cover that square. Otherwise it tries
every place for the longest ship left. A place that was tried is barred to the later ships of that length,
so no solution is met twice.
"""

from typing import NamedTuple

from puzzlefarm.games.ships.clues import LENGTHS, Clues
from puzzlefarm.games.ships.model import MOST_SHIPS
from puzzlefarm.games.ships.shapes import ACROSS, DOWN, corners_of, round_about, ship_at, starts_between
from puzzlefarm.games.ships.sheets import (
    BOTTOM_END,
    LEFT_END,
    MIDDLE,
    PIECE,
    RIGHT_END,
    SINGLE,
    TOP_END,
    WATER,
)
from puzzlefarm.kit.budget import Budget, is_spent, spend
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import (
    STRIDE,
    LineCounts,
    Squares,
    block,
    columns_under,
    first_place,
    in_columns,
    in_every_line,
    in_rows,
    no_squares,
    rows_under,
    square_at,
)

_DEPTHS = MOST_SHIPS + 1


class _Sea(NamedTuple):
    """The board with some ships laid."""

    laid: Squares
    free: Squares
    """Where the other ships may lie."""
    owed: Squares
    """Where they must."""
    rows: LineCounts
    columns: LineCounts
    """The pieces that each line still lacks."""
    longest: int
    """Of the other ships."""


@kernel
def count_solutions(clues: Clues, most: int, budget: Budget, kept: Slots[Squares]) -> int:
    """Up to `most`. The first two go to `kept`. The counts must add up to the fleet."""
    left = slots(LENGTHS, most)
    for length in range(LENGTHS):
        left[length] = clues.fleet[length]
    fits, sea = _narrowed(
        _Sea(no_squares(), ~clues.shown[WATER], clues.shown[PIECE], clues.rows, clues.columns, clues.longest)
    )
    # At each depth: the ship in hand as 2 × length + way, its untried starts, and by way the barred ones.
    seas, in_hand = slots(_DEPTHS, sea), slots(_DEPTHS, most)
    untried, barred = slots(_DEPTHS, sea.free), slots(_DEPTHS, (sea.free, sea.free))
    seas[0], in_hand[0], untried[0], barred[0] = sea, 2 * sea.longest + 2, sea.laid, (sea.laid, sea.laid)
    found, depth = 0, 0 if fits else -1
    while depth >= 0 and found < most and not is_spent(budget):
        spend(budget, 1)
        sea, starts, ship = seas[depth], untried[depth], in_hand[depth]
        across, down = barred[depth]
        while not starts and ship > (2 if sea.owed else 2 * sea.longest):
            ship -= 1
            if left[ship // 2]:
                starts = _starts(clues, sea, ship // 2, ship % 2)
                if ship // 2 == sea.longest:
                    starts &= ~(down if ship % 2 == DOWN else across)
        if not starts:
            depth -= 1
            if depth >= 0:
                left[in_hand[depth] // 2] += 1
            continue
        place, length, way = first_place(starts), ship // 2, ship % 2
        if not sea.owed:
            across, down = (
                (across, down | square_at(place)) if way == DOWN else (across | square_at(place), down)
            )
        in_hand[depth], untried[depth], barred[depth] = ship, starts & ~square_at(place), (across, down)
        left[length] -= 1
        longest = sea.longest
        while longest and not left[longest]:
            longest, across, down = longest - 1, no_squares(), no_squares()
        fits, sea = _with_ship(sea, ship_at(place, length, way), longest, across)
        if fits and longest:
            depth += 1
            seas[depth], in_hand[depth] = sea, 2 * longest + 2
            untried[depth], barred[depth] = no_squares(), (across, down)
            continue
        left[length] += 1
        if fits:
            if found < 2:
                kept[found] = sea.laid
            found += 1
    return found


@kernel
def _starts(clues: Clues, sea: _Sea, length: int, way: int) -> Squares:
    """Where such a ship may start: on the first square owed if there is one, and true to the given shapes."""
    shown, free = clues.shown, sea.free
    ends = shown[LEFT_END] | shown[RIGHT_END] | shown[TOP_END] | shown[BOTTOM_END]
    shapeless = ~(ends | shown[SINGLE] | shown[MIDDLE])
    if length == 1:
        starts = free & (shapeless | shown[SINGLE]) if way == ACROSS else no_squares()
    else:
        first = free & (shapeless | shown[TOP_END if way == DOWN else LEFT_END])
        last = free & (shapeless | shown[BOTTOM_END if way == DOWN else RIGHT_END])
        starts = starts_between(first, free & (shapeless | shown[MIDDLE]), last, length, way)
        whole = in_every_line(length)
        starts &= ~(columns_under(sea.columns, whole) if way == DOWN else rows_under(sea.rows, whole))
    if sea.owed:
        place = first_place(sea.owed)
        row, column = place // STRIDE, place % STRIDE
        if way == DOWN:
            return starts & block(row - length + 1, column, length, 1)
        return starts & block(row, max(0, column - length + 1), 1, min(length, column + 1))
    if sea.longest == 1:
        # Only singles are left, and the first row that lacks a piece takes one of them.
        return starts & block(first_place(free) // STRIDE, 0, 1, STRIDE)
    return starts


@kernel
def _with_ship(sea: _Sea, ship: Squares, longest: int, barred: Squares) -> tuple[bool, _Sea]:
    free = sea.free & ~(ship | round_about(ship))
    if longest == 1:
        free &= ~barred
    rows, columns = sea.rows - in_rows(ship), sea.columns - in_columns(ship)
    return _narrowed(_Sea(sea.laid | ship, free, sea.owed & ~ship, rows, columns, longest))


@kernel
def _narrowed(sea: _Sea) -> tuple[bool, _Sea]:
    """Whether every line can still get its count, and what that leaves free and owed."""
    free, owed, rows, columns = sea.free, sea.owed, sea.rows, sea.columns
    while True:
        owed_rows, owed_columns = in_rows(owed), in_columns(owed)
        free &= (owed | rows_under(owed_rows, rows) & columns_under(owed_columns, columns)) & ~corners_of(
            owed
        )
        free_rows, free_columns = in_rows(free), in_columns(free)
        over = rows_under(rows, owed_rows) | columns_under(columns, owed_columns)
        if owed & ~free | over | rows_under(free_rows, rows) | columns_under(free_columns, columns):
            return False, sea
        more = free & ~owed & ~(rows_under(rows, free_rows) & columns_under(columns, free_columns))
        if not more:
            return True, _Sea(sea.laid, free, owed, rows, columns, sea.longest)
        owed |= more
