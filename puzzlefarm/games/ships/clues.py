"""Converts a board to the bitboards (sets of squares) that the solver and the counter work on."""

from typing import NamedTuple

import numpy as np

from puzzlefarm.games.ships.boards import KINDS, PIECE, UNKNOWN, WATER, Board, entry_at
from puzzlefarm.games.ships.model import LONGEST_SIDE
from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import LineCounts, Squares, block, in_every_line, no_squares, with_count

LENGTHS = LONGEST_SIDE + 1


class Clues(NamedTuple):
    rows: LineCounts
    columns: LineCounts
    shown: Slots[Squares]
    """The given squares of each kind. `PIECE` includes every shape, and `WATER` all squares off the board."""
    fleet: Slots[int]
    """How many ships have each length."""
    longest: int


@kernel
def length_of(lengths: bytes, ship: int) -> int:
    """Return a ship's length as an int64, so that numba does not compile its users again for a byte."""
    return np.int64(lengths[ship])  # type: ignore[return-value]


@inlined
def clues_of(board: Board, lengths: bytes) -> Clues:
    return _read(board, lengths, slots(KINDS, no_squares()), slots(LENGTHS, board.height))


@kernel
def _read(board: Board, lengths: bytes, shown: Slots[Squares], fleet: Slots[int]) -> Clues:
    rows = columns = in_every_line(0)
    for kind in range(KINDS):
        shown[kind] = no_squares()
    for row in range(board.height):
        rows = with_count(rows, row, board.entries[row])
        for column in range(board.width):
            shown[board.entries[entry_at(board, row, column)]] |= block(row, column, 1, 1)
    for column in range(board.width):
        columns = with_count(columns, column, board.entries[board.height + column])
    shown[WATER] |= ~block(0, 0, board.height, board.width)
    shown[PIECE] = ~(shown[WATER] | shown[UNKNOWN])
    for length in range(LENGTHS):
        fleet[length] = 0
    for ship in range(len(lengths)):
        fleet[lengths[ship]] += 1
    return Clues(rows, columns, shown, fleet, length_of(lengths, 0))
