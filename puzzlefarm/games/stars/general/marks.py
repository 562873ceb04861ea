"""What is known of a board while it is solved, and what one deduction adds to that."""

from typing import NamedTuple

from puzzlefarm.games.stars.boards import COLUMNS, REGIONS, ROWS, Board, every_square
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import Mask
from puzzlefarm.kit.vectors import (
    STRIDE,
    Squares,
    above,
    beneath,
    left_of,
    no_squares,
    places,
    right_of,
    size,
    square_at,
)


class Marks(NamedTuple):
    stars: Squares
    open_: Squares
    """The squares that may still get a star. None touches a star, or lies in a full unit."""


class Outcome(NamedTuple):
    """What a technique decides."""

    starred: Squares
    crossed: Squares
    broken: bool
    """Whether it found that the marks cannot be completed."""


class Deduction(NamedTuple):
    """One use of a technique: its outcome, and what a sentence needs to explain it."""

    outcome: Outcome
    others: Mask
    """The units that it weighs against those that it starts from."""
    focus: Squares
    """A 2×2 block, the part of a region whose stars are limited, or the square of a what-if."""
    limit: int
    """The most stars that the focus can get. In a band's contradiction it is the stars that the regions give,
    and in a what-if the number of deductions.
    """


@kernel
def no_marks(board: Board) -> Marks:
    return Marks(no_squares(), every_square(board))


@kernel
def crossing_out(squares: Squares) -> Outcome:
    return Outcome(no_squares(), squares, False)


@kernel
def contradiction() -> Outcome:
    return Outcome(no_squares(), no_squares(), True)


@kernel
def stars_first(outcome: Outcome) -> Outcome:
    """Drop the crosses of an outcome that has stars, because a step makes one kind of move."""
    return Outcome(outcome.starred, no_squares(), False) if outcome.starred else outcome


@kernel
def is_news(outcome: Outcome) -> bool:
    return outcome.broken or bool(outcome.starred | outcome.crossed)


@kernel
def plain(outcome: Outcome, others: Mask) -> Deduction:
    """Return a deduction that has no focus."""
    return Deduction(outcome, others, no_squares(), 0)


@kernel
def nothing() -> Deduction:
    return plain(crossing_out(no_squares()), 0)


@kernel
def needed(board: Board, marks: Marks, unit: int) -> int:
    """Return how many stars a unit still needs."""
    return board.stars - size(board.units[unit] & marks.stars)


@kernel
def with_star(board: Board, marks: Marks, place: int) -> Marks:
    """Add a star, and close the squares that touch it and the units that it fills."""
    star, side = square_at(place), board.side
    wide = star | left_of(star) | right_of(star)
    stars, open_ = marks.stars | star, marks.open_ & ~(wide | above(wide) | beneath(wide))
    row, column = ROWS * side + place // STRIDE, COLUMNS * side + place % STRIDE
    for unit in row, column, REGIONS * side + board.owners[place]:
        if size(board.units[unit] & stars) == board.stars:
            open_ &= ~board.units[unit]
    return Marks(stars, open_)


@kernel
def after(board: Board, marks: Marks, outcome: Outcome) -> Marks:
    marks = Marks(marks.stars, marks.open_ & ~outcome.crossed)
    for place in places(outcome.starred):
        marks = with_star(board, marks, place)
    return marks
