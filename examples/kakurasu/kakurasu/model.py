"""Kakurasu's data. These models are the game's JSON, and its first defence against bad input."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from puzzlefarm.kit.cells import Cell
from puzzlefarm.models import Model

LARGEST = 7

Sums = Annotated[tuple[Annotated[int, Field(ge=0)], ...], Field(min_length=2, max_length=LARGEST)]
Cells = Annotated[tuple[Cell, ...], AfterValidator(lambda cells: tuple(sorted(cells)))]


class Grid(Model):
    rows: Sums
    columns: Sums

    @model_validator(mode="after")
    def _is_square(self) -> Self:
        if len(self.rows) != len(self.columns):
            raise ValueError("there must be as many rows as columns")
        return self


class Solution(Model):
    shaded: Cells


class Position(Model):
    shaded: Cells = ()


class Recipe(Model):
    size: int = Field(ge=2, le=LARGEST)
    min_rounds: int = Field(default=1, ge=1)


class Rules(Model):
    min_sum: int = Field(default=1, ge=0)
    """A line whose sum is 0 gives too much away."""
