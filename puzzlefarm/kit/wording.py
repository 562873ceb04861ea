"""Cells and lists in a player's words. Rows and columns count from 1."""

from collections.abc import Iterable

from puzzlefarm.kit.cells import Cell, beside

_WAYS = ("up", "left", "right", "down")
"""In the order of `beside`."""


def square_name(cell: Cell) -> str:
    return f"row {cell[0] + 1}, column {cell[1] + 1}"


def way_name(start: Cell, end: Cell) -> str:
    """Of the step from a cell to one beside it."""
    return _WAYS[beside(start).index(end)]


def listed(words: Iterable[str], between: str = ", ", before_last: str = " and ") -> str:
    """Such as "1, 2 and 3"."""
    each = list(words)
    return between.join([*each[:-2], before_last.join(each[-2:])])
