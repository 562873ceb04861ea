"""Finds the least twin, the puzzle's canonical form, so that all twins are counted and graded alike."""

import numpy as np

from puzzlefarm.games.ships.boards import Board, Bytes, blank_board, entry_at
from puzzlefarm.games.ships.duplicates import TURNED_ENDS
from puzzlefarm.games.ships.model import SYMBOLS
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.motions import RECTANGLE_MOTIONS, SQUARE_MOTIONS

_FEWER_MOTIONS, _ALL_MOTIONS = len(RECTANGLE_MOTIONS), len(SQUARE_MOTIONS)
_MOTIONS = np.array(SQUARE_MOTIONS)
_TURNED = np.array(
    [[SYMBOLS.index(new) for new in SYMBOLS.translate(TURNED_ENDS[one])] for one in SQUARE_MOTIONS]
)
_INVERSES = np.array([SQUARE_MOTIONS.index(motion.inverse) for motion in SQUARE_MOTIONS])


@kernel
def _turn(board: Board, motion: int, turned: Board) -> None:
    height, width = board.height, board.width
    flips_rows, flips_columns, transposes = _MOTIONS[motion, 0], _MOTIONS[motion, 1], _MOTIONS[motion, 2]
    for row in range(height):
        new_row = height - 1 - row if flips_rows else row
        turned.entries[new_row + height * transposes] = board.entries[row]
        for column in range(width):
            new_column = width - 1 - column if flips_columns else column
            entry = (
                entry_at(board, new_column, new_row) if transposes else entry_at(board, new_row, new_column)
            )
            turned.entries[entry] = _TURNED[motion, board.entries[entry_at(board, row, column)]]
    for column in range(width):
        new_column = width - 1 - column if flips_columns else column
        turned.entries[new_column + height * (1 - transposes)] = board.entries[height + column]


@kernel
def least_twin(board: Board, least: Board) -> int:
    """Write the lexicographically least twin to `least`, and return the motion that makes it."""
    twin, best = blank_board(board.height, board.width), 0
    last = entry_at(board, board.height - 1, board.width - 1)
    for motion in range(_ALL_MOTIONS if board.height == board.width else _FEWER_MOTIONS):
        _turn(board, motion, twin)
        entry = 0
        while motion and entry < last and twin.entries[entry] == least.entries[entry]:
            entry += 1
        if not motion or twin.entries[entry] < least.entries[entry]:
            best = motion
            for entry in range(last + 1):
                least.entries[entry] = twin.entries[entry]
    return best


@kernel
def write_out(board: Board, motion: int, out: Bytes, index: int) -> None:
    """Undo the motion that made this board, and put its entries in a row of `out`."""
    original = blank_board(board.height, board.width)
    _turn(board, _INVERSES[motion], original)
    for entry in range(out.shape[1]):
        out[index, entry] = original.entries[entry]
