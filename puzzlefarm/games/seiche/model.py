"""Seiche's data: a pond, its solution, a player's position, a recipe and the rule settings."""

from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Literal, Self, TypeVar

from pydantic import AfterValidator, Field, model_validator

from puzzlefarm.errors import quoted
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.rows import Rows, check_rows
from puzzlefarm.models import Json, Model

WATER, BANK = ".", "#"
SHORTEST_SIDE, LONGEST_SIDE = 4, 11
MOST_TILES = LONGEST_SIDE * LONGEST_SIDE
LONGEST_RADIUS = 2 * (LONGEST_SIDE - 1)

Ripple = tuple[int, int, int]
"""(row, column, radius)."""
Shape = Literal["plain", "stones", "bay", "island", "ell", "pools"]
Lesson = Literal["last-fish", "empty-inside", "one-fish-a-ring", "one-tile-left", "counting", "what-if"]

_SIDES = range(SHORTEST_SIDE, LONGEST_SIDE + 1)
_Item = TypeVar("_Item", Cell, Ripple)


@lru_cache(maxsize=64)
def _check_water(rows: Rows) -> Rows:
    check_rows(rows, WATER + BANK, f"{WATER!r} (water) or {BANK!r} (bank)", _SIDES, "pond", "tile")
    return rows


def _in_order(items: tuple[_Item, ...]) -> tuple[_Item, ...]:
    return tuple(sorted(items))


Water = Annotated[Rows, AfterValidator(_check_water)]
Cells = Annotated[tuple[Cell, ...], Field(max_length=MOST_TILES), AfterValidator(_in_order)]
Side = Annotated[int, Field(ge=SHORTEST_SIDE, le=LONGEST_SIDE)]
Count = Annotated[int, Field(ge=1, le=MOST_TILES)]
Bound = Annotated[int, Field(ge=0, le=10_000)]
Share = Annotated[float, Field(ge=0, le=1)]


def exactly(share: float) -> Fraction:
    """Return a share as the decimal that was typed, so that 0.55 of 20 is exactly 11."""
    return Fraction(repr(share))


class Puzzle(Model):
    water: Water
    fish: Count
    ripples: Annotated[tuple[Ripple, ...], Field(max_length=MOST_TILES), AfterValidator(_in_order)]

    @property
    def height(self) -> int:
        return len(self.water)

    @property
    def width(self) -> int:
        return len(self.water[0])

    @model_validator(mode="after")
    def _ripples_are_on_water(self) -> Self:
        water, height, width = self.water, len(self.water), len(self.water[0])
        for row, column, radius in self.ripples:
            if not (0 <= row < height and 0 <= column < width):
                fault = f"is off the board, which has {height} rows and {width} columns"
            elif water[row][column] == BANK:
                fault = "is on the bank"
            elif not 1 <= radius <= LONGEST_RADIUS:
                fault = f"needs a radius from 1 to {LONGEST_RADIUS}"
            else:
                continue
            raise ValueError(f"the ripple {quoted([row, column, radius])} {fault}")
        return self

    def to_dict(self) -> Json:
        """Return the same JSON as pydantic would, but faster."""
        ripples = [[row, column, radius] for row, column, radius in self.ripples]
        return {"water": list(self.water), "fish": self.fish, "ripples": ripples}


class Solution(Model):
    fish: Cells

    def to_dict(self) -> Json:
        return {"fish": [[row, column] for row, column in self.fish]}


class Position(Model):
    fish: Cells = ()
    empty: Cells = ()
    """Tiles known to hold no fish, misses included."""


class Rules(Model):
    max_rings: Count = 8
    min_ring_share: Share = 0.6
    """The share of a ring's 4 × radius tiles that must lie in the rectangle, on water or on bank."""
    fish_gap: Annotated[int, Field(ge=1, le=LONGEST_SIDE)] = 2
    """Any two fish differ by at least this much in row or in column."""
    alike_share: Share = 0.5
    """Ponds are alike if more than this share of their fish, and of their ripples, coincide."""


class Recipe(Model):
    width: Side = 7
    height: Side = 7
    shape: Shape = "plain"
    mask: Water | None = None
    """The water, typed out row by row. It replaces `width`, `height` and `shape`."""
    fish: Count = 6
    method: Literal["search", "prune"] = "search"
    whole_rings: bool = False
    max_extra_rings: Bound | None = None
    """The most rings allowed beyond the one that each fish needs."""
    teaches: Lesson | None = None
    min_score: Bound = 0
    max_score: Bound | None = None
    min_what_ifs: Bound = 0
    max_what_ifs: Bound | None = None
    max_tries: Annotated[int, Field(ge=1, le=1_000_000)] = 10_000

    def most_rings(self, rules: Rules) -> int:
        """Return the most rings that both the recipe and the rule settings allow."""
        if self.max_extra_rings is None:
            return rules.max_rings
        return min(rules.max_rings, self.fish + self.max_extra_rings)

    def ring_share(self, rules: Rules) -> float:
        """Return the share of each ring that must lie in the rectangle."""
        return 1.0 if self.whole_rings else rules.min_ring_share
