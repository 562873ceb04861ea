"""Grids on their way into and out of kernels: one byte a square, which is its digit or 0."""

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.sudoku.model import BLANK, DIGITS
from puzzlefarm.kit.rows import Rows, rows_of

Squares = NDArray[np.uint8]

_LETTERS = (BLANK + DIGITS).encode()
_NUMBERS = bytes(range(len(_LETTERS)))
_AS_NUMBERS, _AS_LETTERS = bytes.maketrans(_LETTERS, _NUMBERS), bytes.maketrans(_NUMBERS, _LETTERS)


def squares_of(rows: Rows) -> Squares:
    return np.frombuffer("".join(rows).encode().translate(_AS_NUMBERS), np.uint8)


def as_rows(squares: Squares, side: int) -> Rows:
    return rows_of(squares.tobytes().translate(_AS_LETTERS).decode(), side)
