"""Builds ships and their surroundings as bitboards. A ship starts at its top or left end."""

from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.vectors import STRIDE, Squares, above, beneath, beside, block, left_of, right_of

ACROSS, DOWN = range(2)
"""The ways that a ship can lie. A single lies across."""


@kernel
def ship_at(place: int, length: int, way: int) -> Squares:
    return block(place // STRIDE, place % STRIDE, length if way == DOWN else 1, 1 if way == DOWN else length)


@kernel
def after(squares: Squares, way: int) -> Squares:
    """Shift the squares one step down or to the right."""
    return beneath(squares) if way == DOWN else right_of(squares)


@kernel
def before(squares: Squares, way: int) -> Squares:
    """Shift the squares one step up or to the left."""
    return above(squares) if way == DOWN else left_of(squares)


@kernel
def corners_of(squares: Squares) -> Squares:
    sides = left_of(squares) | right_of(squares)
    return above(sides) | beneath(sides)


@kernel
def surroundings(ships: Squares) -> Squares:
    """Return the squares that touch the ships at a side or a corner."""
    return (beside(ships) | corners_of(ships)) & ~ships


@kernel
def starts_between(first: Squares, inner: Squares, last: Squares, length: int, way: int) -> Squares:
    """Return the starts of the ships whose first, inner and last squares lie in these three sets."""
    rest = last
    for _ in range(length - 2):
        rest = inner & before(rest, way)
    return first & (before(rest, way) if length > 1 else last)


@kernel
def ships_from(starts: Squares, length: int, way: int) -> Squares:
    """Return the squares covered by ships that begin at `starts`."""
    for _ in range(length - 1):
        starts |= after(starts, way)
    return starts
