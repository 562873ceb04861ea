"""Trail's data: a board with numbers and walls, its solution, a player's position and a recipe."""

from typing import Annotated

from pydantic import Field, ValidationInfo, field_validator

from puzzlefarm.errors import quoted
from puzzlefarm.kit.cells import Cell, check_cells, steps_between
from puzzlefarm.kit.walls import Wall, walls_in_order
from puzzlefarm.models import Model

LONGEST_SIDE = 16
MOST_PLACES = LONGEST_SIDE**2
"""A place, which is a square's index in reading order, fits in a byte."""
MOST_LINKS = 2 * LONGEST_SIDE * (LONGEST_SIDE - 1)

Link = tuple[Cell, Cell]
"""Two neighbouring cells, in reading order."""

Side = Annotated[int, Field(ge=2, le=LONGEST_SIDE)]


def _size_in(info: ValidationInfo) -> tuple[int, int]:
    """Return the height and width. An invalid one gets a default, because its own error is reported first."""
    return info.data.get("height", LONGEST_SIDE), info.data.get("width", LONGEST_SIDE)


class Puzzle(Model):
    height: Side
    width: Side
    numbers: tuple[Cell, ...]
    """The numbered cells in order, starting with 1."""
    walls: tuple[Wall, ...] = ()

    @field_validator("numbers")
    @classmethod
    def _on_squares_of_their_own(cls, numbers: tuple[Cell, ...], info: ValidationInfo) -> tuple[Cell, ...]:
        if len(numbers) < 2:
            raise ValueError(f"a board has at least two, for the ends of its path, not {len(numbers)}")
        check_cells(numbers, *_size_in(info))
        if len(set(numbers)) < len(numbers):
            twice = next(cell for index, cell in enumerate(numbers) if numbers.index(cell) < index)
            raise ValueError(f"the cell {list(twice)} has two numbers")
        return numbers

    @field_validator("walls")
    @classmethod
    def _in_order(cls, walls: tuple[Wall, ...], info: ValidationInfo) -> tuple[Wall, ...]:
        return walls_in_order(walls, *_size_in(info))


class Solution(Model):
    path: tuple[Cell, ...]


class Position(Model):
    path: tuple[Cell, ...] = ()
    """The path so far, from 1."""
    links: tuple[Link, ...] = ()
    """Links that are laid anywhere else."""
    ruled_out: tuple[Link, ...] = ()
    """Links that the path does not take."""

    @field_validator("links", "ruled_out")
    @classmethod
    def _between_neighbours(cls, links: tuple[Link, ...]) -> tuple[Link, ...]:
        for one, other in links:
            if steps_between(one, other) != 1:
                raise ValueError(f"the link {quoted([list(one), list(other)])} does not join neighbours")
        return tuple(sorted({(min(link), max(link)) for link in links}))


class Rules(Model):
    """Trail has no rule settings."""


WallCount = Annotated[int, Field(ge=0, le=MOST_LINKS)]


class Recipe(Model):
    height: Side = 6
    width: Side = 6
    min_walls: WallCount = 0
    max_walls: WallCount = 0
    spacing: Annotated[int, Field(ge=2, le=MOST_PLACES)] = 6
    """The first numbers go about this many steps apart."""
    thinned: bool = False
    """Whether to remove each number without which the path stays unique."""
    max_numbered: Annotated[int, Field(ge=1, le=100)] = 40
    """The share of the squares that may have a number, in percent."""
    max_run: Annotated[int, Field(ge=1, le=MOST_PLACES)] = 2
    """The most numbers that the path may meet with no plain square between."""
    max_steps: Annotated[int, Field(ge=1, le=10_000)] = 200
    """The limit for each search for a second solution."""
    max_tries: Annotated[int, Field(ge=1, le=100_000)] = 500
