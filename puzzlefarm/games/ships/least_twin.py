"""The twin that stands for them all in kernels, so that every twin is counted and graded alike."""

import numpy as np

from puzzlefarm.games.ships.duplicates import TURNED_ENDS
from puzzlefarm.games.ships.model import SYMBOLS
from puzzlefarm.games.ships.sheets import Bytes, Sheet, blank_sheet, entry_at
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.motions import RECTANGLE_MOTIONS, SQUARE_MOTIONS

_FEWER_MOTIONS, _ALL_MOTIONS = len(RECTANGLE_MOTIONS), len(SQUARE_MOTIONS)
_MOTIONS = np.array(SQUARE_MOTIONS)
_TURNED = np.array(
    [[SYMBOLS.index(new) for new in SYMBOLS.translate(TURNED_ENDS[one])] for one in SQUARE_MOTIONS]
)
_INVERSES = np.array([SQUARE_MOTIONS.index(motion.inverse) for motion in SQUARE_MOTIONS])


@kernel
def _turn(sheet: Sheet, motion: int, turned: Sheet) -> None:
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
def least_twin(sheet: Sheet, least: Sheet) -> int:
    """Writes the twin whose entries come first in order to `least`, and gives its motion."""
    twin, best = blank_sheet(sheet.height, sheet.width), 0
    last = entry_at(sheet, sheet.height - 1, sheet.width - 1)
    for motion in range(_ALL_MOTIONS if sheet.height == sheet.width else _FEWER_MOTIONS):
        _turn(sheet, motion, twin)
        entry = 0
        while motion and entry < last and twin.entries[entry] == least.entries[entry]:
            entry += 1
        if not motion or twin.entries[entry] < least.entries[entry]:
            best = motion
            for entry in range(last + 1):
                least.entries[entry] = twin.entries[entry]
    return best


@kernel
def write_out(sheet: Sheet, motion: int, out: Bytes, index: int) -> None:
    """Undo the motion that made this sheet, and put its entries in a row of `out`."""
    original = blank_sheet(sheet.height, sheet.width)
    _turn(sheet, _INVERSES[motion], original)
    for entry in range(out.shape[1]):
        out[index, entry] = original.entries[entry]
