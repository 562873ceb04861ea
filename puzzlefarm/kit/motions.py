"""The motions that map a rectangle or a square onto itself."""

from collections.abc import Sequence
from typing import NamedTuple

from puzzlefarm.kit.cells import Cell


class Motion(NamedTuple):
    flips_rows: bool
    flips_columns: bool
    transposes: bool = False
    """After the flips, rows become columns."""

    def of_cell(self, cell: Cell, height: int, width: int) -> Cell:
        row, column = cell
        row = height - 1 - row if self.flips_rows else row
        column = width - 1 - column if self.flips_columns else column
        return (column, row) if self.transposes else (row, column)

    @property
    def inverse(self) -> "Motion":
        return Motion(self.flips_columns, self.flips_rows, True) if self.transposes else self

    def of_rows(self, rows: Sequence[str]) -> tuple[str, ...]:
        ordered = reversed(rows) if self.flips_rows else rows
        flipped = tuple(row[::-1] if self.flips_columns else row for row in ordered)
        return tuple(map("".join, zip(*flipped, strict=True))) if self.transposes else flipped


RECTANGLE_MOTIONS = (Motion(False, False), Motion(False, True), Motion(True, False), Motion(True, True))
"""None, the left-right mirror, the top-bottom mirror and the half turn."""

SQUARE_MOTIONS = (*RECTANGLE_MOTIONS, *(motion._replace(transposes=True) for motion in RECTANGLE_MOTIONS))
"""Those four, then the two diagonal mirrors and the two quarter turns."""


def motions_of(height: int, width: int) -> tuple[Motion, ...]:
    return SQUARE_MOTIONS if height == width else RECTANGLE_MOTIONS


def moved_texts(rows: Sequence[str], transposing: bool, between: str = "") -> list[str]:
    """The rows under the motions of a rectangle, or else of a square, joined by `between`. For keys."""
    boards = [rows]
    if transposing:
        squares, width = "".join(rows), len(rows[0])
        boards.append([squares[column::width] for column in range(width)])
    texts: list[str] = []
    for board in boards:
        upright, upside_down = between.join(board), between.join(board[::-1])
        texts += upright, upside_down[::-1], upside_down, upright[::-1]
    return texts
