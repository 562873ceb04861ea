"""Packs a puzzle into one flat array, a board, to pass it into and out of the kernels.

entries:  | row counts | column counts | squares, row by row, as indexes into SYMBOLS |
length:     height       width           height × width
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.ships.model import LONGEST_SIDE, SYMBOLS, Puzzle
from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.rows import Alphabet
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import PLACES, Squares, block

Bytes = NDArray[np.uint8]

KINDS = len(SYMBOLS)
UNKNOWN, WATER, PIECE, SINGLE, LEFT_END, RIGHT_END, TOP_END, BOTTOM_END, MIDDLE = range(KINDS)
ENTRIES = 2 * LONGEST_SIDE + PLACES

ALPHABET = Alphabet(SYMBOLS)


class Board(NamedTuple):
    height: int
    width: int
    entries: Slots[int]


def packed(puzzle: Puzzle) -> bytes:
    return bytes(puzzle.rows + puzzle.cols) + ALPHABET.numbers_of(puzzle.given)


@inlined
def blank_board(height: int, width: int) -> Board:
    return Board(height, width, slots(ENTRIES, height))


@kernel
def entry_at(board: Board, row: int, column: int) -> int:
    """Return the index of a square in `entries`."""
    return board.height + board.width * (row + 1) + column


@kernel
def unpack(board: Board, encoded: bytes) -> None:
    for entry in range(len(encoded)):
        board.entries[entry] = encoded[entry]


@kernel
def fill(board: Board, squares: Squares, kind: int) -> None:
    """Set these squares of the board to `kind`."""
    for row in range(board.height):
        for column in range(board.width):
            if squares & block(row, column, 1, 1):
                board.entries[entry_at(board, row, column)] = kind
