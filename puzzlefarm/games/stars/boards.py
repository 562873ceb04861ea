"""A board inside kernels, and on its way in and out. A unit is a row, a column or a region."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.stars.model import LONGEST_SIDE, MOST_PLACES, NAMES, Puzzle, Solution
from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import STRIDE, Squares, crossing, no_squares, places

Bytes = NDArray[np.uint8]

ROWS, COLUMNS, REGIONS = range(3)
"""The kinds of unit. A unit's number is its kind × the board's side + its index."""
MOST_UNITS = 3 * LONGEST_SIDE
FIRST_NAME = ord(NAMES[0])


class Board(NamedTuple):
    side: int
    units: Slots[Squares]
    owners: Slots[int]
    """By place: the index of its region."""
    sights: Slots[Squares]
    """By place: its row, its column and the squares that touch it."""


def packed(puzzle: Puzzle) -> Bytes:
    return np.frombuffer("".join(puzzle.regions).encode(), np.uint8)


def solution_of(columns: Bytes) -> Solution:
    """From the column of each row's star."""
    return Solution(stars=tuple(enumerate(columns.tolist())))


@inlined
def blank_board(side: int) -> Board:
    """Its regions have no squares yet."""
    none = no_squares()
    board = Board(side, slots(MOST_UNITS, none), slots(MOST_PLACES, side), slots(MOST_PLACES, none))
    _rule_lines(board)
    return board


@kernel
def _rule_lines(board: Board) -> None:
    side, every = board.side, (1 << board.side) - 1
    for index in range(side):
        board.units[ROWS * side + index] = crossing(1 << index, every)
        board.units[COLUMNS * side + index] = crossing(every, 1 << index)
        board.units[REGIONS * side + index] = no_squares()
    for row in range(side):
        for column in range(side):
            lines = board.units[ROWS * side + row] | board.units[COLUMNS * side + column]
            board.sights[row * STRIDE + column] = lines | crossing(0b111 << row >> 1, 0b111 << column >> 1)


@kernel
def every_square(board: Board) -> Squares:
    return crossing((1 << board.side) - 1, (1 << board.side) - 1)


@kernel
def region(board: Board, index: int) -> Squares:
    return board.units[REGIONS * board.side + index]


@kernel
def give(board: Board, squares: Squares, index: int) -> None:
    """Add squares to a region."""
    board.units[REGIONS * board.side + index] |= squares
    for place in places(squares):
        board.owners[place] = index


@kernel
def ruled_out_by(board: Board, place: int) -> Squares:
    """Where no other star can be if one is here. It includes the square itself."""
    return board.sights[place] | region(board, board.owners[place])
