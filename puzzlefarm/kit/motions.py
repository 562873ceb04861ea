"""Motions: the reflections and rotations that map a rectangle or a square onto itself."""

from collections.abc import Sequence
from typing import NamedTuple

from puzzlefarm.kit.cells import Cell


class Motion(NamedTuple):
    """A reflection or rotation of a board, written as up to two flips and then a transposition.

    Parameters:
        flips_rows: The order of the rows is reversed, so top and bottom change places.
        flips_columns: The order of the columns is reversed, so left and right change places.
        transposes: After the flips, rows become columns.

    Example:
        >>> clockwise = Motion(flips_rows=True, flips_columns=False, transposes=True)
        >>> clockwise.of_rows(["ab", "cd"])
        ('ca', 'db')
        >>> clockwise.of_cell((0, 0), 2, 2), clockwise.inverse.of_cell((0, 1), 2, 2)
        ((0, 1), (0, 0))
    """

    flips_rows: bool
    flips_columns: bool
    transposes: bool = False

    def of_cell(self, cell: Cell, height: int, width: int) -> Cell:
        """Return where `cell` moves to. `height` and `width` are the board's before the motion."""
        row, column = cell
        row = height - 1 - row if self.flips_rows else row
        column = width - 1 - column if self.flips_columns else column
        return (column, row) if self.transposes else (row, column)

    @property
    def inverse(self) -> "Motion":
        """The motion that undoes this one."""
        return Motion(self.flips_columns, self.flips_rows, True) if self.transposes else self

    def of_rows(self, rows: Sequence[str]) -> tuple[str, ...]:
        """Return the `rows` of a board after the motion."""
        ordered = rows[::-1] if self.flips_rows else rows
        if self.transposes:
            return tuple(map("".join, zip(*ordered, strict=True)))[:: -1 if self.flips_columns else 1]
        return tuple([row[::-1] for row in ordered] if self.flips_columns else ordered)


RECTANGLE_MOTIONS = (Motion(False, False), Motion(False, True), Motion(True, False), Motion(True, True))
"""The identity, the left-right mirror, the top-bottom mirror and the half turn."""

SQUARE_MOTIONS = (*RECTANGLE_MOTIONS, *(motion._replace(transposes=True) for motion in RECTANGLE_MOTIONS))
"""Those four, then the two diagonal mirrors and the two quarter turns."""


def motions_of(height: int, width: int) -> tuple[Motion, ...]:
    """Return the motions that keep a board's shape: eight for a square, and otherwise four."""
    return SQUARE_MOTIONS if height == width else RECTANGLE_MOTIONS


def moved_texts(rows: Sequence[str], transposing: bool, between: str = "") -> list[str]:
    """Return a board's text under each motion, for duplicate keys. It is faster than `Motion.of_rows`.

    Parameters:
        rows: The board.
        transposing: Whether to use the eight `SQUARE_MOTIONS`, and not just the four `RECTANGLE_MOTIONS`.
        between: A character to put between the rows of each text.

    Example:
        >>> moved_texts(["ab", "cd"], transposing=False, between="/")
        ['ab/cd', 'ba/dc', 'cd/ab', 'dc/ba']
    """
    boards = [rows]
    if transposing:
        squares, width = "".join(rows), len(rows[0])
        boards.append([squares[column::width] for column in range(width)])
    texts: list[str] = []
    for board in boards:
        upright, upside_down = between.join(board), between.join(board[::-1])
        texts += upright, upside_down[::-1], upside_down, upright[::-1]
    return texts
