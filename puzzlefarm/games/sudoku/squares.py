"""Converts grids to and from the arrays that kernels take: one byte for each square, its digit or 0."""

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.sudoku.model import BLANK, DIGITS
from puzzlefarm.kit.rows import Alphabet, Rows

Squares = NDArray[np.uint8]

_ALPHABET = Alphabet(BLANK + DIGITS)


def squares_of(rows: Rows) -> Squares:
    return np.frombuffer(_ALPHABET.numbers_of(rows), np.uint8)


def as_rows(squares: Squares, side: int) -> Rows:
    return _ALPHABET.rows_of(squares.tobytes(), side)
