"""What a game says of a form of text in which people keep its puzzles."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from puzzlefarm.models import Json


class Fit(IntEnum):
    """How much a text looks like a puzzle in some form. Only a best fit with no equal is believed."""

    NONE = 0
    FAINT = 1
    """It was perhaps meant as one, and reading it will say what is wrong."""
    POSSIBLE = 2
    LIKELY = 3


@dataclass(frozen=True)
class Format:
    """A text is one word for a form of one line, and rows with a line break between them for a grid."""

    name: str
    """What `--format` calls it."""
    noun: str
    """Such as "a Sudoku line"."""
    fit: Callable[[str], Fit]
    read: Callable[[str], Json]
    """Gives a record's `puzzle`. Raises `BadInput` with the cause."""
    write: Callable[[Json], str]
    """Takes a record's `puzzle`."""
    in_rows: bool = False
    solution: Callable[[str], Json | None] | None = None
    """Gives a record's `solution`, if the text is one and not a puzzle."""


_OTHER_BLANKS = str.maketrans("0_*·", "....")


def with_dots(text: str) -> str:
    """People write a blank square in several ways."""
    return text.translate(_OTHER_BLANKS)


def share_in(text: str, alphabet: str) -> float:
    """The share of its squares that are in `alphabet`."""
    squares = text.replace("\n", "")
    return sum(map(squares.count, alphabet)) / max(len(squares), 1)
