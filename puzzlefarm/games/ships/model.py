"""Ships' data: a puzzle, its solution, a player's position and a recipe."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from puzzlefarm.errors import quoted
from puzzlefarm.kit.levels import Level
from puzzlefarm.kit.rows import Rows, check_rows
from puzzlefarm.models import Model

LONGEST_SIDE = 16
MOST_SHIPS = (LONGEST_SIDE // 2) ** 2

SYMBOLS = ".~#o<>^v+"
UNKNOWN, WATER, PIECE, SINGLE, LEFT_END, RIGHT_END, TOP_END, BOTTOM_END, MIDDLE = tuple(SYMBOLS)

_SIDES = range(1, LONGEST_SIDE + 1)


def _board_of(alphabet: str, may_be_absent: bool = False) -> AfterValidator:
    in_words = f"one of {' '.join(alphabet)}"

    def checked(rows: Rows) -> Rows:
        if rows or not may_be_absent:
            check_rows(rows, alphabet, in_words, _SIDES)
        return rows

    return AfterValidator(checked)


def _longest_first(fleet: tuple[int, ...]) -> tuple[int, ...]:
    if not 1 <= len(fleet) <= MOST_SHIPS:
        raise ValueError(f"a fleet has 1 to {MOST_SHIPS} ships, not {len(fleet)}")
    return tuple(sorted(fleet, reverse=True))


def _within_a_board(counts: tuple[int, ...], info: ValidationInfo) -> tuple[int, ...]:
    # The size comes first, because a board that is too large often has too large a count as well.
    if len(counts) > LONGEST_SIDE:
        raise ValueError(
            f"the largest board is {LONGEST_SIDE}×{LONGEST_SIDE}, but this has a side of {len(counts)}"
        )
    if (most := max(counts, default=0)) > LONGEST_SIDE:
        raise ValueError(
            f"{info.field_name}[{counts.index(most)}] is at most {LONGEST_SIDE}, not {quoted(most)}"
        )
    return counts


Length = Annotated[int, Field(ge=1, le=LONGEST_SIDE)]
Count = Annotated[int, Field(ge=0, json_schema_extra={"maximum": LONGEST_SIDE})]
Counts = Annotated[tuple[Count, ...], AfterValidator(_within_a_board)]
Fleet = Annotated[tuple[Length, ...], AfterValidator(_longest_first)]


class Puzzle(Model):
    rows: Counts
    cols: Counts
    fleet: Fleet
    given: Annotated[Rows, _board_of(SYMBOLS)]

    @model_validator(mode="after")
    def _has_a_count_for_each_line(self) -> Self:
        if len(self.rows) != len(self.given):
            raise ValueError(f"rows has {len(self.rows)} counts, but given has {len(self.given)} rows")
        if len(self.cols) != len(self.given[0]):
            raise ValueError(f"cols has {len(self.cols)} counts, but given has {len(self.given[0])} columns")
        return self

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.cols)


class Solution(Model):
    grid: Annotated[Rows, _board_of(PIECE + WATER)]


class Position(Model):
    grid: Annotated[Rows, _board_of(PIECE + WATER + UNKNOWN, may_be_absent=True)] = ()
    """The squares marked so far, with the given ones or without."""


class Rules(Model):
    """Ships has no rule settings."""


class Recipe(Model):
    height: Length = 6
    width: Length = 6
    fleet: Fleet = (3, 2, 2, 1, 1, 1)
    level: Level = "easy"
    revealed: Annotated[int, Field(ge=0, le=LONGEST_SIDE**2)] = 0
    """How many squares are revealed by chance at the start."""
    drop_spares: bool = False
    """Whether revealed squares that the solver can do without are hidden again."""
    max_tries: Annotated[int, Field(ge=1, le=100_000)] = 2_000
