"""The data of Bridges: a puzzle, its solution, a player's position and a recipe."""

from itertools import pairwise
from typing import Annotated

from pydantic import AfterValidator, Field

from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.levels import Level
from puzzlefarm.kit.rows import Rows, check_rows
from puzzlefarm.models import Json, Model

LONGEST_SIDE = 25
MOST_ISLANDS = LONGEST_SIDE * LONGEST_SIDE
MOST_SPANS = 2 * LONGEST_SIDE * (LONGEST_SIDE - 1)
"""A span is the stretch between two islands that face each other."""
WATER = "."
SQUARES = WATER + "12345678"

Bridge = tuple[Cell, Cell, Annotated[int, Field(ge=1, le=2)]]
"""Two islands, and how many bridges join them."""
Limit = tuple[Cell, Cell, Annotated[int, Field(ge=0, le=1)]]
"""Two islands, and the most bridges that can join them."""

_SIDES = range(1, LONGEST_SIDE + 1)


def _with_islands(rows: Rows) -> Rows:
    check_rows(rows, SQUARES, f"an island from 1 to 8 or {WATER!r} (water)", _SIDES)
    if not "".join(rows).strip(WATER):
        raise ValueError("a puzzle needs at least one island")
    return rows


def _in_order(bridges: tuple[Bridge, ...]) -> tuple[Bridge, ...]:
    ordered = sorted((min(a, b), max(a, b), count) for a, b, count in bridges)
    for one, other in pairwise(ordered):
        if one[:2] == other[:2]:
            raise ValueError(f"{list(one[0])} and {list(one[1])} are listed twice; a double bridge has a 2")
    return tuple(ordered)


BridgeList = Annotated[tuple[Bridge, ...], Field(max_length=MOST_SPANS), AfterValidator(_in_order)]


class Puzzle(Model):
    grid: Annotated[Rows, AfterValidator(_with_islands)]

    def to_dict(self) -> Json:
        return {"grid": list(self.grid)}

    @property
    def height(self) -> int:
        return len(self.grid)

    @property
    def width(self) -> int:
        return len(self.grid[0])

    @property
    def islands(self) -> dict[Cell, int]:
        """Return each island's number by its cell, in reading order."""
        return {
            (row, column): int(square)
            for row, squares in enumerate(self.grid)
            for column, square in enumerate(squares)
            if square != WATER
        }


class Solution(Model):
    bridges: BridgeList

    def to_dict(self) -> Json:
        """Return what pydantic would, in half the time."""
        return {"bridges": [[[r1, c1], [r2, c2], count] for (r1, c1), (r2, c2), count in self.bridges]}


class Position(Model):
    bridges: BridgeList = ()
    """A single bridge may be the first of two."""
    limits: Annotated[tuple[Limit, ...], Field(max_length=MOST_SPANS), AfterValidator(_in_order)] = ()
    """What the player has ruled out."""


class Rules(Model):
    """Bridges has no rule settings."""


Side = Annotated[int, Field(ge=3, le=LONGEST_SIDE)]
Percent = Annotated[int, Field(ge=0, le=100)]


class Recipe(Model):
    height: Side = 7
    width: Side = 7
    level: Level = "easy"
    min_cover: Percent = 18
    max_cover: Percent = 28
    """`min_cover` and `max_cover` bound the percentage of squares that are islands."""
    loops: Percent = 50
    """The chance that a span which the first layout leaves free gets bridges too."""
    doubles: Percent = 40
    """The chance that bridges are laid as a pair."""
    max_edits: Annotated[int, Field(ge=0, le=100_000)] = 200
    """The limit for one try."""
    max_tries: Annotated[int, Field(ge=1, le=1_000_000)] = 200


def cells_along(a: Cell, b: Cell) -> list[Cell]:
    """Return the cells from `a` to the later cell `b` inclusive, or none if they are not in one line."""
    if a[0] != b[0] and a[1] != b[1]:
        return []
    return [(row, column) for row in range(a[0], b[0] + 1) for column in range(a[1], b[1] + 1)]
