"""The motions that map a rectangle onto itself."""

from collections.abc import Sequence
from typing import NamedTuple

from puzzlefarm.kit.cells import Cell


class Motion(NamedTuple):
    flips_rows: bool
    flips_columns: bool

    def of_cell(self, cell: Cell, height: int, width: int) -> Cell:
        row, column = cell
        return (
            height - 1 - row if self.flips_rows else row,
            width - 1 - column if self.flips_columns else column,
        )

    def of_rows(self, rows: Sequence[str]) -> tuple[str, ...]:
        ordered = reversed(rows) if self.flips_rows else rows
        return tuple(row[::-1] if self.flips_columns else row for row in ordered)


RECTANGLE_MOTIONS = (Motion(False, False), Motion(False, True), Motion(True, False), Motion(True, True))
"""None, the left-right mirror, the top-bottom mirror and the half turn."""
