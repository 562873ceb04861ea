"""The shapes that the rules speak of, as sets of squares. A ship starts at its top or left end."""

from puzzlefarm.games.ships.vectors import (
    SIDE,
    Squares,
    above,
    beneath,
    block,
    left_of,
    right_of,
    row_of,
    size,
)
from puzzlefarm.kit.draws import Draws, below
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import count_of, first_of, less_first

ACROSS, DOWN = range(2)
"""The ways that a ship can lie. A single lies across."""


@kernel
def square_at(place: int) -> Squares:
    return block(place // SIDE, place % SIDE, 1, 1)


@kernel
def ship_at(place: int, length: int, way: int) -> Squares:
    return block(place // SIDE, place % SIDE, length if way == DOWN else 1, 1 if way == DOWN else length)


@kernel
def after(squares: Squares, way: int) -> Squares:
    return beneath(squares) if way == DOWN else right_of(squares)


@kernel
def before(squares: Squares, way: int) -> Squares:
    return above(squares) if way == DOWN else left_of(squares)


@kernel
def beside(squares: Squares) -> Squares:
    return left_of(squares) | right_of(squares) | above(squares) | beneath(squares)


@kernel
def corners_of(squares: Squares) -> Squares:
    sides = left_of(squares) | right_of(squares)
    return above(sides) | beneath(sides)


@kernel
def round_about(ships: Squares) -> Squares:
    """The squares that touch them."""
    return (beside(ships) | corners_of(ships)) & ~ships


@kernel
def starts_between(first: Squares, inner: Squares, last: Squares, length: int, way: int) -> Squares:
    """Where a ship can start that has its first, inner and last squares in these sets."""
    rest = last
    for _ in range(length - 2):
        rest = inner & before(rest, way)
    return first & (before(rest, way) if length > 1 else last)


@kernel
def ships_from(starts: Squares, length: int, way: int) -> Squares:
    for _ in range(length - 1):
        starts |= after(starts, way)
    return starts


@kernel
def any_place(draws: Draws, squares: Squares) -> int:
    """One place of a set that is not empty, each as likely as another."""
    skipped, row = below(draws, size(squares)), 0
    while skipped >= count_of(row_of(squares, row)):
        skipped -= count_of(row_of(squares, row))
        row += 1
    columns = row_of(squares, row)
    for _ in range(skipped):
        columns = less_first(columns)
    return SIDE * row + first_of(columns)
