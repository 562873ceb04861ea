"""The basic propagation rules, which ignore the fleet. In the examples `*` marks what is deduced."""

from typing import NamedTuple

from puzzlefarm.games.ships.boards import BOTTOM_END, LEFT_END, MIDDLE, RIGHT_END, SINGLE, TOP_END
from puzzlefarm.games.ships.clues import Clues
from puzzlefarm.games.ships.shapes import corners_of
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.vectors import (
    Squares,
    above,
    beneath,
    beside,
    columns_under,
    in_columns,
    in_rows,
    left_of,
    right_of,
    rows_under,
)


class Known(NamedTuple):
    """The squares that are known to be ship, and those known to be water."""

    ships: Squares
    water: Squares
    """This includes every square off the board."""


class Step(NamedTuple):
    """One deduction: its technique, and the squares that it shows to be ship or water."""

    technique: int
    """A negative value is a contradiction instead."""
    ships: Squares
    water: Squares
    subject: int
    """The ship length or the place that the step is about, if any. For a lookahead, its number of passes."""


@kernel
def open_squares(known: Known) -> Squares:
    """Return the squares that are still undecided."""
    return ~(known.ships | known.water)


@kernel
def broken_lines(clues: Clues, known: Known) -> Squares:
    """Return the lines that have too many pieces, or too little room for their count."""
    ships, room = known.ships, ~known.water
    over = rows_under(clues.rows, in_rows(ships)) | columns_under(clues.columns, in_columns(ships))
    return over | rows_under(in_rows(room), clues.rows) | columns_under(in_columns(room), clues.columns)


@kernel
def full_lines(clues: Clues, known: Known) -> Squares:
    """A line that has all its pieces is water elsewhere.

    * # * # *   2
    """
    ships = known.ships
    lacking = rows_under(in_rows(ships), clues.rows) & columns_under(in_columns(ships), clues.columns)
    return open_squares(known) & ~lacking


@kernel
def forced_lines(clues: Clues, known: Known) -> Squares:
    """A line with just enough room has a piece on every open square.

    ~ * ~ # *   3
    """
    room = ~known.water
    roomy = rows_under(clues.rows, in_rows(room)) & columns_under(clues.columns, in_columns(room))
    return open_squares(known) & ~roomy


@kernel
def water_round(clues: Clues, pieces: Squares) -> Squares:
    """There is water at a piece's corners, and on each side where its shape shows that the ship stops.

    * . *     * * *     * * *
    . # .     * < .     * o *
    * . *     * * *     * * *
    """
    shown = clues.shown
    level, upright = shown[LEFT_END] | shown[RIGHT_END], shown[TOP_END] | shown[BOTTOM_END]
    return (
        corners_of(pieces)
        | beside(pieces & shown[SINGLE])
        | left_of(pieces & (upright | shown[LEFT_END]))
        | right_of(pieces & (upright | shown[RIGHT_END]))
        | above(pieces & (level | shown[TOP_END]))
        | beneath(pieces & (level | shown[BOTTOM_END]))
    )


@kernel
def ship_ends(clues: Clues, known: Known, pieces: Squares) -> Squares:
    """A ship goes on from its end, and both ways from a middle that is blocked on one of the other sides.

    < *       . ~ .
              * + *
    """
    shown, room = clues.shown, ~known.water
    level = shown[MIDDLE] & ~(above(room) & beneath(room))
    upright = shown[MIDDLE] & ~(left_of(room) & right_of(room))
    return (
        right_of(pieces & (level | shown[LEFT_END]))
        | left_of(pieces & (level | shown[RIGHT_END]))
        | beneath(pieces & (upright | shown[TOP_END]))
        | above(pieces & (upright | shown[BOTTOM_END]))
    )
