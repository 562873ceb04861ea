"""How a game describes the text formats, other than JSON records, in which people keep its puzzles."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from puzzlefarm.models import Json


class Fit(IntEnum):
    """How much a text looks like a puzzle in some format.

    A format is detected only if it fits better than every other.
    """

    NONE = 0
    FAINT = 1
    """The text may be a faulty puzzle in this format. Reading it will say what is wrong."""
    POSSIBLE = 2
    LIKELY = 3


@dataclass(frozen=True)
class Format:
    """A text format for a game's puzzles. A game lists its formats in `Game.formats`.

    The text of one puzzle is a single word or, if `in_rows` is set, rows that are separated by line breaks.

    Example:
        >>> line = Format(
        ...     name="line",
        ...     noun="a line of squares",
        ...     fit=lambda text: Fit.LIKELY if share_in(text, ".1234") == 1 else Fit.NONE,
        ...     read=lambda text: {"squares": with_dots(text)},
        ...     write=lambda puzzle: puzzle["squares"],
        ... )
        >>> line.fit("1..4").name, line.read("1004")
        ('LIKELY', {'squares': '1..4'})
    """

    name: str
    """The name that `--format` takes."""
    noun: str
    """What messages call such a text, for example "a Sudoku line"."""
    fit: Callable[[str], Fit]
    """Returns how much a text looks like this format."""
    read: Callable[[str], Json]
    """Turns a text into a record's `puzzle`, or raises `BadInput` with the cause."""
    write: Callable[[Json], str]
    """Turns a record's `puzzle` into text."""
    in_rows: bool = False
    solution: Callable[[str], Json | None] | None = None
    """Turns a text into a record's `solution`, or returns None if the text is not a solution."""


_OTHER_BLANKS = str.maketrans("0_*·", "....")


def with_dots(text: str) -> str:
    """Replace the other common spellings of a blank square with a dot.

    Example:
        >>> with_dots("10_*·2")
        '1....2'
    """
    return text.translate(_OTHER_BLANKS)


def share_in(text: str, alphabet: str) -> float:
    r"""Return the fraction of the characters of `text` that are in `alphabet`, ignoring line breaks.

    Example:
        >>> share_in("12\n3x", "1234")
        0.75
    """
    squares = text.replace("\n", "")
    return sum(map(squares.count, alphabet)) / max(len(squares), 1)
