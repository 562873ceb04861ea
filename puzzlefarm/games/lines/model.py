"""The data of Lines: a puzzle, its solution, a player's position and a recipe."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from puzzlefarm.errors import quoted
from puzzlefarm.games.lines.shapes import INSIDE, OUTSIDE, ShapeName, squares_of
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.rows import Rows, check_rows
from puzzlefarm.models import Json, Model

LONGEST_SIDE = 50
MOST_SQUARES = LONGEST_SIDE * LONGEST_SIDE
MOST_LINES = MOST_SQUARES // 2

Line = tuple[Cell, ...]
"""A line's squares, from its tail to its head."""
Order = Annotated[tuple[int, ...], Field(max_length=MOST_LINES)]
"""Indexes into a puzzle's `lines`."""

_SIDES = range(1, LONGEST_SIDE + 1)


def _check_shape(rows: Rows) -> Rows:
    check_rows(rows, INSIDE + OUTSIDE, f"{INSIDE!r} (inside the shape) or {OUTSIDE!r} (outside)", _SIDES)
    return rows


class Puzzle(Model):
    shape: Annotated[Rows, AfterValidator(_check_shape)]
    lines: Annotated[tuple[Line, ...], Field(max_length=MOST_LINES)]
    """The lines keep their listed order, because solutions and positions refer to them by index."""

    @model_validator(mode="after")
    def _lines_are_paths_in_the_shape(self) -> Self:
        if not self.lines:
            raise ValueError("a puzzle needs at least one line")
        gaps = set(squares_of(self.shape))
        for index, line in enumerate(self.lines):
            if len(line) < 2:
                raise ValueError(f"lines[{index}] needs two squares or more, and has {len(line)}")
            before = len(gaps)
            gaps.difference_update(line)
            if before - len(gaps) != len(line):
                raise ValueError(f"lines[{index}] {self._describe_misplaced(index)}")
            row, column = line[0]
            for next_row, next_column in line[1:]:
                if abs(next_row - row) + abs(next_column - column) != 1:
                    raise ValueError(
                        f"lines[{index}] is broken: [{row}, {column}] and [{next_row}, {next_column}] "
                        "do not share a side"
                    )
                row, column = next_row, next_column
        return self

    def _describe_misplaced(self, index: int) -> str:
        """Describe how the line at `index` leaves the board or the shape, or overlaps a line."""
        owners = {cell: other for other, line in enumerate(self.lines[:index]) for cell in line}
        for cell in self.lines[index]:
            if not (0 <= cell[0] < self.height and 0 <= cell[1] < self.width):
                return (
                    f"is off the board of {self.height} rows and {self.width} columns at {quoted(list(cell))}"
                )
            if cell not in squares_of(self.shape):
                return f"is outside the shape at {list(cell)}"
            if cell in owners:
                break
            owners[cell] = index
        other = "itself" if owners[cell] == index else f"lines[{owners[cell]}]"
        return f"overlaps {other} at {list(cell)}"

    def to_dict(self) -> Json:
        """Return the same JSON as pydantic would, but faster."""
        return {"shape": list(self.shape), "lines": [[[r, c] for r, c in line] for line in self.lines]}

    @property
    def height(self) -> int:
        return len(self.shape)

    @property
    def width(self) -> int:
        return len(self.shape[0])


class Solution(Model):
    order: Order

    def to_dict(self) -> Json:
        return {"order": list(self.order)}


class Position(Model):
    order: Order = ()
    """The lines that have left, first to last."""


class Rules(Model):
    """Lines has no rule settings."""


Side = Annotated[int, Field(ge=3, le=LONGEST_SIDE)]
Percent = Annotated[int, Field(ge=0, le=100)]


class Recipe(Model):
    height: Side = 8
    width: Side = 8
    shape: Literal["mixed", ShapeName] = "mixed"
    max_length: Annotated[int, Field(ge=2, le=MOST_SQUARES)] = 5
    """The most squares in one line."""
    min_depth: Annotated[int, Field(ge=1, le=MOST_LINES)] = 3
    min_cover: Percent = 90
    """The least share of the shape's squares that lines must cover."""
    max_free: Percent = 100
    """The greatest share of the lines that may be free at the start, rounded up to a whole line."""
    min_bent: Percent = 0
    """The least share of the lines that must bend."""
    bends: Percent = 50
    """How strongly a growing line prefers turning to going straight on."""
    max_tries: Annotated[int, Field(ge=1, le=1_000_000)] = 1000
