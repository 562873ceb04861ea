"""A puzzle on its way into a kernel, its twins there, and the clues that are read from it.

A sheet lists the rows' counts, the columns' counts, and then each square's index in `SYMBOLS`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.ships.duplicates import TURNED_ENDS
from puzzlefarm.games.ships.model import SYMBOLS, Puzzle
from puzzlefarm.games.ships.vectors import (
    PLACES,
    SIDE,
    Squares,
    Tally,
    block,
    in_every_line,
    no_squares,
    with_count,
)
from puzzlefarm.kit.kernels import Slots, inlined, kernel, slots
from puzzlefarm.kit.motions import RECTANGLE_MOTIONS, SQUARE_MOTIONS
from puzzlefarm.kit.rows import Rows, rows_of

Bytes = NDArray[np.uint8]

KINDS = len(SYMBOLS)
UNKNOWN, WATER, PIECE, SINGLE, LEFT_END, RIGHT_END, TOP_END, BOTTOM_END, MIDDLE = range(KINDS)
ENTRIES = 2 * SIDE + PLACES
LENGTHS = SIDE + 1

_TO_KINDS = bytes.maketrans(SYMBOLS.encode(), bytes(range(KINDS)))
_TO_SYMBOLS = bytes.maketrans(bytes(range(KINDS)), SYMBOLS.encode())

_FEWER_MOTIONS, _ALL_MOTIONS = len(RECTANGLE_MOTIONS), len(SQUARE_MOTIONS)
_MOTIONS = np.array(SQUARE_MOTIONS)
_TURNED = np.array(
    [[SYMBOLS.index(new) for new in SYMBOLS.translate(TURNED_ENDS[one])] for one in SQUARE_MOTIONS]
)
_INVERSES = np.array([SQUARE_MOTIONS.index(motion.inverse) for motion in SQUARE_MOTIONS])


class Sheet(NamedTuple):
    height: int
    width: int
    entries: Slots[int]


class Clues(NamedTuple):
    rows: Tally
    columns: Tally
    shown: Slots[Squares]
    """By kind. `PIECE` has the pieces of every shape, and `WATER` has all that is off the board too."""
    fleet: Slots[int]
    """How many ships have each length."""
    longest: int


def spelled(puzzle: Puzzle) -> bytes:
    return bytes(puzzle.rows + puzzle.cols) + kinds_of(puzzle.given)


def kinds_of(rows: Rows) -> bytes:
    return "".join(rows).encode().translate(_TO_KINDS)


def as_rows(kinds: bytes, width: int) -> Rows:
    return rows_of(kinds.translate(_TO_SYMBOLS).decode(), width)


@inlined
def blank_sheet(height: int, width: int) -> Sheet:
    return Sheet(height, width, slots(ENTRIES, height))


@kernel
def entry_at(sheet: Sheet, row: int, column: int) -> int:
    return sheet.height + sheet.width * (row + 1) + column


@kernel
def fill_in(sheet: Sheet, spelling: bytes) -> None:
    for entry in range(len(spelling)):
        sheet.entries[entry] = spelling[entry]


@kernel
def turn(sheet: Sheet, motion: int, turned: Sheet) -> None:
    height, width = sheet.height, sheet.width
    flips_rows, flips_columns, transposes = _MOTIONS[motion, 0], _MOTIONS[motion, 1], _MOTIONS[motion, 2]
    for row in range(height):
        new_row = height - 1 - row if flips_rows else row
        turned.entries[new_row + height * transposes] = sheet.entries[row]
        for column in range(width):
            new_column = width - 1 - column if flips_columns else column
            entry = (
                entry_at(sheet, new_column, new_row) if transposes else entry_at(sheet, new_row, new_column)
            )
            turned.entries[entry] = _TURNED[motion, sheet.entries[entry_at(sheet, row, column)]]
    for column in range(width):
        new_column = width - 1 - column if flips_columns else column
        turned.entries[new_column + height * (1 - transposes)] = sheet.entries[height + column]


@kernel
def turn_to_least(sheet: Sheet, least: Sheet) -> int:
    """Writes the twin whose entries come first in order to `least`, and gives its motion."""
    twin, best = blank_sheet(sheet.height, sheet.width), 0
    last = entry_at(sheet, sheet.height - 1, sheet.width - 1)
    for motion in range(_ALL_MOTIONS if sheet.height == sheet.width else _FEWER_MOTIONS):
        turn(sheet, motion, twin)
        entry = 0
        while motion and entry < last and twin.entries[entry] == least.entries[entry]:
            entry += 1
        if not motion or twin.entries[entry] < least.entries[entry]:
            best = motion
            for entry in range(last + 1):
                least.entries[entry] = twin.entries[entry]
    return best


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


@kernel
def mark(sheet: Sheet, squares: Squares, kind: int) -> None:
    for row in range(sheet.height):
        for column in range(sheet.width):
            if squares & block(row, column, 1, 1):
                sheet.entries[entry_at(sheet, row, column)] = kind


@kernel
def write_out(sheet: Sheet, motion: int, out: Bytes, index: int) -> None:
    """Undo the motion that made this sheet, and put its entries in a row of `out`."""
    original = blank_sheet(sheet.height, sheet.width)
    turn(sheet, _INVERSES[motion], original)
    for entry in range(out.shape[1]):
        out[index, entry] = original.entries[entry]
