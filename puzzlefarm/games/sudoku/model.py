"""Sudoku's data: a grid of clues, its solution, a player's position and a recipe."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from puzzlefarm.games.sudoku.geometry import BOXES, LONGEST_SIDE, MOST_PLACES
from puzzlefarm.games.sudoku.grades import Tier
from puzzlefarm.games.sudoku.symmetry import Symmetry
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.rows import Rows, check_rows
from puzzlefarm.models import Model

BLANK, DIGITS = ".", "123456789"

_SIDES = range(LONGEST_SIDE + 1)
_ALPHABETS = {side: (BLANK + DIGITS[:side], f"a digit from 1 to {side} or {BLANK!r}") for side in BOXES}


def _square(rows: Rows) -> Rows:
    side = len(rows)
    if side not in BOXES:
        raise ValueError(f"a grid has 4, 6 or 9 rows, not {side}")
    if len(rows[0]) != side:
        raise ValueError(f"row 1 has {len(rows[0])} squares, but a grid of {side} rows needs {side}")
    check_rows(rows, *_ALPHABETS[side], _SIDES)
    return rows


def _square_or_none(rows: Rows) -> Rows:
    return rows and _square(rows)


class Puzzle(Model):
    grid: Annotated[Rows, AfterValidator(_square)]


class Solution(Model):
    grid: Annotated[Rows, AfterValidator(_square)]


class Elimination(Model):
    """A digit that a square cannot hold."""

    cell: Cell
    digit: Annotated[int, Field(ge=1, le=LONGEST_SIDE)]


def _in_order(eliminations: tuple[Elimination, ...]) -> tuple[Elimination, ...]:
    return tuple(sorted(set(eliminations), key=lambda one: (one.cell, one.digit)))


class Position(Model):
    grid: Annotated[Rows, AfterValidator(_square_or_none)] = ()
    """The digits written so far, with the clues or without."""
    ruled_out: Annotated[
        tuple[Elimination, ...], Field(max_length=MOST_PLACES * LONGEST_SIDE), AfterValidator(_in_order)
    ] = ()
    """The candidates struck so far. Those that a written digit rules out need not be listed."""


class Rules(Model):
    """Sudoku has no rule settings."""


Clues = Annotated[int, Field(ge=0, le=MOST_PLACES)]


class Recipe(Model):
    size: Literal[4, 6, 9] = 9
    needs: Tier = "singles"
    """The solver finishes with this tier, and not without it."""
    min_clues: Clues = 0
    max_clues: Clues = MOST_PLACES
    max_tries: Annotated[int, Field(ge=1, le=100_000)] = 2_000
    symmetry: Symmetry = "none"
    """The motion that maps the clues' places onto themselves."""
