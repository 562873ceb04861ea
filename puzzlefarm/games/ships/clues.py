"""What a sheet tells the solver and the counter, as sets of squares."""

from typing import NamedTuple

import numpy as np

from puzzlefarm.games.ships.model import LONGEST_SIDE
from puzzlefarm.games.ships.sheets import KINDS, PIECE, UNKNOWN, WATER, Sheet, entry_at
from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.slots import Slots, slots
from puzzlefarm.kit.vectors import LineCounts, Squares, block, in_every_line, no_squares, with_count

LENGTHS = LONGEST_SIDE + 1


class Clues(NamedTuple):
    rows: LineCounts
    columns: LineCounts
    shown: Slots[Squares]
    """By kind. `PIECE` has the pieces of every shape, and `WATER` has all that is off the board too."""
    fleet: Slots[int]
    """How many ships have each length."""
    longest: int


@kernel
def length_of(lengths: bytes, ship: int) -> int:
    """As a whole word, or numba would compile what takes it once more for a byte."""
    return np.int64(lengths[ship])  # type: ignore[return-value]


@inlined
def clues_of(sheet: Sheet, lengths: bytes) -> Clues:
    return _read(sheet, lengths, slots(KINDS, no_squares()), slots(LENGTHS, sheet.height))


@kernel
def _read(sheet: Sheet, lengths: bytes, shown: Slots[Squares], fleet: Slots[int]) -> Clues:
    rows = columns = in_every_line(0)
    for kind in range(KINDS):
        shown[kind] = no_squares()
    for row in range(sheet.height):
        rows = with_count(rows, row, sheet.entries[row])
        for column in range(sheet.width):
            shown[sheet.entries[entry_at(sheet, row, column)]] |= block(row, column, 1, 1)
    for column in range(sheet.width):
        columns = with_count(columns, column, sheet.entries[sheet.height + column])
    shown[WATER] |= ~block(0, 0, sheet.height, sheet.width)
    shown[PIECE] = ~(shown[WATER] | shown[UNKNOWN])
    for length in range(LENGTHS):
        fleet[length] = 0
    for ship in range(len(lengths)):
        fleet[lengths[ship]] += 1
    return Clues(rows, columns, shown, fleet, length_of(lengths, 0))
