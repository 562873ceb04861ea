"""Slidesmith's data: a run, its solution, a player's position and a recipe."""

from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, Field

from puzzlefarm.kit.cells import Cell, all_cells, beside
from puzzlefarm.kit.connectivity import pieces
from puzzlefarm.kit.rows import Rows, check_rows
from puzzlefarm.kit.walls import Wall, walls_in_order
from puzzlefarm.models import Model

SIDE, ROUNDS = 5, 5
AREA = SIDE * SIDE
CELLS = all_cells(SIDE, SIDE)
"""A cell's place is its index here."""
COLOURS, TILES_A_COLOUR = "ABCDEF", 4
BLANK = "."
"""The gap in a board. In a pattern, a cell that is not part of it."""
MOST_WALLS = 2 * SIDE * (SIDE - 1)
MOST_TAPS = 10_000
PATTERN_CACHE_SIZE = 1 << 15
"""A cache of this size has room for every pattern of three or four tiles."""


_ALPHABET, _BOARD_SIDES, _PATTERN_SIDES = COLOURS + BLANK, range(SIDE, SIDE + 1), range(1, SIDE + 1)
_ON_A_BOARD = f"a colour from A to F or {BLANK!r} (the gap)"
_IN_A_PATTERN = f"a colour from A to F or {BLANK!r} (no cell)"
_FULL_SET = sorted(BLANK + COLOURS * TILES_A_COLOUR)
AS_SHAPE = str.maketrans(COLOURS, "#" * len(COLOURS))
"""A table for `str.translate` that replaces every colour with the same character."""


def _check_board(rows: Rows) -> Rows:
    check_rows(rows, _ALPHABET, _ON_A_BOARD, _BOARD_SIDES, "board", "cell")
    text = "".join(rows)
    if sorted(text) != _FULL_SET:
        counts = ", ".join(f"{text.count(letter)} of {letter!r}" for letter in BLANK + COLOURS)
        raise ValueError(f"a board has one gap and {TILES_A_COLOUR} tiles of each colour, not {counts}")
    return rows


@lru_cache(maxsize=PATTERN_CACHE_SIZE)
def trimmed_pattern(rows: Rows) -> Rows:
    """Validate a pattern and strip its blank outer rows and columns, so that it has only one spelling."""
    check_rows(rows, _ALPHABET, _IN_A_PATTERN, _PATTERN_SIDES, "pattern", "cell")
    down, across = _extent(tuple([row.translate(AS_SHAPE) for row in rows]))
    return tuple([row[across] for row in rows[down]])


@lru_cache(maxsize=1024)
def _extent(shape: Rows) -> tuple[slice, slice]:
    """Return the rows and columns that a shape covers. Raises if it is empty or not connected."""
    cells = [(row, column) for row, line in enumerate(shape) for column, c in enumerate(line) if c != BLANK]
    if not cells:
        raise ValueError("a pattern needs at least one coloured cell")
    if len(pieces(cells, beside)) > 1:
        raise ValueError("a pattern's cells must be joined edge to edge")
    rows, columns = zip(*cells, strict=True)
    return slice(min(rows), max(rows) + 1), slice(min(columns), max(columns) + 1)


def _five_patterns(patterns: tuple[Rows, ...]) -> tuple[Rows, ...]:
    if len(patterns) != ROUNDS:
        raise ValueError(f"a run has {ROUNDS} patterns, not {len(patterns)}")
    return patterns


def _in_order(walls: tuple[Wall, ...]) -> tuple[Wall, ...]:
    return walls_in_order(walls, SIDE, SIDE)


def tiles_in(pattern: Rows) -> int:
    return len("".join(pattern).replace(BLANK, ""))


Taps = Annotated[
    tuple[Annotated[tuple[Cell, ...], Field(max_length=MOST_TAPS)], ...], Field(max_length=ROUNDS)
]
"""The cells tapped, in one list for each round."""


class Puzzle(Model):
    board: Annotated[Rows, AfterValidator(_check_board)]
    walls: Annotated[tuple[Wall, ...], Field(max_length=MOST_WALLS), AfterValidator(_in_order)]
    patterns: Annotated[
        tuple[Annotated[Rows, AfterValidator(trimmed_pattern)], ...], AfterValidator(_five_patterns)
    ]
    par: Annotated[int, Field(ge=0, le=MOST_TAPS)]


class Solution(Model):
    taps: Taps


class Position(Model):
    taps: Taps = ()


class Rules(Model):
    """Slidesmith has no rule settings."""


_EACH_ROUND = Field(min_length=ROUNDS, max_length=ROUNDS)
Sizes = Annotated[tuple[Annotated[int, Field(ge=2, le=9)], ...], _EACH_ROUND]
Costs = Annotated[tuple[Annotated[int, Field(ge=1, le=8)], ...], _EACH_ROUND]
Par = Annotated[int, Field(ge=0, le=MOST_TAPS)]
Bars = Annotated[int, Field(ge=0, le=MOST_WALLS)]
BarLength = Annotated[int, Field(ge=1, le=MOST_WALLS)]


class Recipe(Model):
    tiles: Sizes = (3, 3, 3, 3, 3)
    min_costs: Costs = (1, 1, 1, 1, 2)
    max_costs: Costs = (1, 2, 2, 2, 2)
    min_par: Par = 0
    max_par: Par = MOST_TAPS
    min_bars: Bars = 1
    max_bars: Bars = 2
    min_bar_length: BarLength = 1
    max_bar_length: BarLength = 2
    fair: bool = True
    """If false, par follows the luckiest finishes.

    This is for experiments: `check` still requires fairness.
    """
    max_tries: Annotated[int, Field(ge=1, le=1_000_000)] = 10_000
