"""A puzzle on its way into a kernel and out.

A sheet lists the rows' counts, the columns' counts, and then each square's index in `SYMBOLS`.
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


class Sheet(NamedTuple):
    height: int
    width: int
    entries: Slots[int]


def packed(puzzle: Puzzle) -> bytes:
    return bytes(puzzle.rows + puzzle.cols) + ALPHABET.numbers_of(puzzle.given)


@inlined
def blank_sheet(height: int, width: int) -> Sheet:
    return Sheet(height, width, slots(ENTRIES, height))


@kernel
def entry_at(sheet: Sheet, row: int, column: int) -> int:
    return sheet.height + sheet.width * (row + 1) + column


@kernel
def unpack(sheet: Sheet, spelling: bytes) -> None:
    for entry in range(len(spelling)):
        sheet.entries[entry] = spelling[entry]


@kernel
def mark(sheet: Sheet, squares: Squares, kind: int) -> None:
    for row in range(sheet.height):
        for column in range(sheet.width):
            if squares & block(row, column, 1, 1):
                sheet.entries[entry_at(sheet, row, column)] = kind
