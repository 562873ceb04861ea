"""Wording for hints. In a player's text, rows and columns count from 1.

Example:
    >>> square_name((0, 2)), way_name((0, 2), (1, 2))
    ('row 1, column 3', 'down')
    >>> listed(["1", "2", "3"], before_last=" or ")
    '1, 2 or 3'
"""

from collections.abc import Iterable

from puzzlefarm.kit.cells import Cell, beside

_WAYS = ("up", "left", "right", "down")
"""The directions, in the order in which `beside` returns cells."""


def square_name(cell: Cell) -> str:
    """Return the name of `cell` for a player."""
    return f"row {cell[0] + 1}, column {cell[1] + 1}"


def way_name(start: Cell, end: Cell) -> str:
    """Return the direction from `start` to `end`: "up", "left", "right" or "down".

    Raises:
        ValueError: The two cells are not neighbours.
    """
    return _WAYS[beside(start).index(end)]


def listed(words: Iterable[str], between: str = ", ", before_last: str = " and ") -> str:
    """Join `words` into a list in prose, with `before_last` between the last two and `between` elsewhere."""
    each = list(words)
    return between.join([*each[:-2], before_last.join(each[-2:])])
