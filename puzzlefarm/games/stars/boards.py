"""Stores a board as bitboards for kernels. A unit is a row, a column or a region.

A set of squares has 16 bits for each row, so a square's place is 16 × row + column. A 4×4 board has these
units:

    unit    0 1 2 3 | 4 5 6 7 | 8 9 10 11
            rows    | columns | regions
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.stars.model import LONGEST_SIDE, MOST_PLACES, NAMES, Puzzle
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.masks import Mask, first_of, less_first
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import STRIDE, Squares, crossing, no_squares, places, square_at

Bytes = NDArray[np.uint8]

ROWS, COLUMNS, REGIONS = range(3)
"""The kinds of unit. A unit's number is its kind × the board's side + its index."""
MOST_UNITS = 3 * LONGEST_SIDE
FIRST_NAME = ord(NAMES[0])


class Board(NamedTuple):
    """The squares of each unit, and two look-up tables by place."""

    side: int
    stars: int
    """The stars in each unit."""
    units: Slots[Squares]
    owners: Slots[int]
    """For each place, the index of the region that owns it."""
    attacks: Slots[Squares]
    """For each place, its row, its column and the squares that touch it."""


def packed(puzzle: Puzzle) -> Bytes:
    """Return the letter of each square's region, as bytes in reading order."""
    return np.frombuffer("".join(puzzle.regions).encode(), np.uint8)


def stars_of(side: int, columns: Bytes) -> tuple[Cell, ...]:
    """Return the cells of the stars that `write_stars` wrote."""
    numbered, stars = tuple(enumerate(columns.tolist())), len(columns) // side
    return numbered if stars == 1 else tuple([(index // stars, column) for index, column in numbered])


@kernel
def write_stars(stars: Squares, columns: Bytes) -> None:
    """Write the column of each star of a solution, in reading order."""
    for index, place in enumerate(places(stars)):
        columns[index] = place % STRIDE


@inlined
def blank_board(side: int, stars: int) -> Board:
    """Return a board whose regions have no squares yet."""
    none = no_squares()
    board = Board(side, stars, slots(MOST_UNITS, none), slots(MOST_PLACES, side), slots(MOST_PLACES, none))
    _fill_tables(board)
    return board


@inlined
def board_of(side: int, stars: int, letters: Bytes) -> Board:
    """Return the board that `packed` describes."""
    board = blank_board(side, stars)
    _read_regions(board, letters)
    return board


@kernel
def _read_regions(board: Board, letters: Bytes) -> None:
    for place in places(every_square(board)):
        index = place // STRIDE * board.side + place % STRIDE
        add_to_region(board, square_at(place), letters[index] - FIRST_NAME)


@kernel
def write_regions(board: Board, letters: Bytes) -> None:
    for row in range(board.side):
        for column in range(board.side):
            letters[row * board.side + column] = FIRST_NAME + board.owners[row * STRIDE + column]


@kernel
def _fill_tables(board: Board) -> None:
    side, every = board.side, (1 << board.side) - 1
    for index in range(side):
        board.units[ROWS * side + index] = crossing(1 << index, every)
        board.units[COLUMNS * side + index] = crossing(every, 1 << index)
        board.units[REGIONS * side + index] = no_squares()
    for row in range(side):
        for column in range(side):
            lines = board.units[ROWS * side + row] | board.units[COLUMNS * side + column]
            board.attacks[row * STRIDE + column] = lines | crossing(0b111 << row >> 1, 0b111 << column >> 1)


@kernel
def every_square(board: Board) -> Squares:
    return crossing((1 << board.side) - 1, (1 << board.side) - 1)


@kernel
def region(board: Board, index: int) -> Squares:
    return board.units[REGIONS * board.side + index]


@kernel
def add_to_region(board: Board, squares: Squares, index: int) -> None:
    """Add squares to a region. They are not removed from any other."""
    board.units[REGIONS * board.side + index] |= squares
    for place in places(squares):
        board.owners[place] = index


@kernel
def ruled_out_by(board: Board, place: int) -> Squares:
    """Return the squares of a one-star board where no other star can be, including this square."""
    return board.attacks[place] | region(board, board.owners[place])


@kernel
def squares_in(board: Board, units: Mask) -> Squares:
    squares = no_squares()
    while units:
        squares, units = squares | board.units[first_of(units)], less_first(units)
    return squares
