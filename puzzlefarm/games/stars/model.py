"""The data of Stars: a board of regions, its solution, a player's position and a recipe."""

from itertools import pairwise
from string import ascii_letters, ascii_uppercase, digits
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, model_validator

from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.rows import Rows, check_rows, renamed, rows_of
from puzzlefarm.models import Json, Model

LONGEST_SIDE = 16
MOST_PLACES = LONGEST_SIDE * LONGEST_SIDE
NAMES = ascii_uppercase[:LONGEST_SIDE]
SIDE_PER_STAR = 4
"""Stars are so crowded on a board with fewer rows than this for each that some must touch."""
MOST_STARS = LONGEST_SIDE // SIDE_PER_STAR

_SIDES = range(1, LONGEST_SIDE + 1)
_ALPHABET = ascii_letters + digits


def _named_in_order(rows: Rows) -> Rows:
    check_rows(rows, _ALPHABET, "a letter or a digit that names its region", _SIDES)
    side, squares = len(rows), "".join(rows)
    if len(rows[0]) != side:
        raise ValueError(f"a board is square, but this has {side} rows of {len(rows[0])}")
    if len(names := set(squares.upper())) >= side:
        squares = squares.upper()
    else:
        names = set(squares)
    if len(names) != side:
        raise ValueError(
            f"a {side}×{side} board needs as many regions as rows, "
            f"but this has {len(names)}: {', '.join(sorted(names))}"
        )
    return rows_of(renamed(squares, NAMES), side)


def _in_order(cells: tuple[Cell, ...]) -> tuple[Cell, ...]:
    ordered = sorted(cells)
    for one, other in pairwise(ordered):
        if one == other:
            raise ValueError(f"the cell {list(one)} is listed twice")
    return tuple(ordered)


Cells = Annotated[tuple[Cell, ...], Field(max_length=MOST_PLACES), AfterValidator(_in_order)]
StarCount = Annotated[int, Field(ge=1, le=MOST_STARS)]


class Puzzle(Model):
    regions: Annotated[Rows, AfterValidator(_named_in_order)]
    stars: StarCount = 1
    """The stars in each row, column and region."""

    @property
    def side(self) -> int:
        return len(self.regions)

    def to_dict(self) -> Json:
        # One star is left out, because a board's id is the hash of this.
        regions: Json = {"regions": list(self.regions)}
        return regions if self.stars == 1 else regions | {"stars": self.stars}


class Solution(Model):
    stars: Cells

    def to_dict(self) -> Json:
        return {"stars": [[*cell] for cell in self.stars]}


class Position(Model):
    stars: Cells = ()
    empty: Cells = ()
    """The squares crossed out. Those that a star rules out need not be listed."""

    @model_validator(mode="after")
    def _one_mark_a_square(self) -> "Position":
        if both := set(self.stars) & set(self.empty):
            raise ValueError(f"the cell {list(min(both))} is in both stars and empty")
        return self


class Rules(Model):
    """Stars has no rule settings."""


class Recipe(Model):
    size: Annotated[int, Field(ge=4, le=LONGEST_SIDE)] = 8
    stars: StarCount = 1
    groups: Literal["never", "allowed", "needed"] = "allowed"
    """Whether solving it takes reasoning about groups of regions."""
    beyond_groups: Literal["never", "counting", "what-if"] = "never"
    """The hardest reasoning that solving it takes, if groups are not to be enough."""
    single_square: bool = False
    """Whether one region may be a single square."""
    max_share: Annotated[int, Field(ge=1, le=100)] = 33
    """The largest share of the board, in percent, that one region may cover."""
    max_tries: Annotated[int, Field(ge=1, le=100_000)] = 500
