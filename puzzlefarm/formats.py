"""How a game describes the text formats, other than JSON records, in which people keep its puzzles."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum

from puzzlefarm.errors import BadInput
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
    titled: Callable[[str], Json] | None = None
    """Returns the keys of `puzzle` that a title above the text states. A column counts as "name: cell"."""


Found = tuple[int, Json | BadInput]
"""A record's `puzzle` or the reason why it cannot be read, after its line, from 1 where the format opens."""


@dataclass(frozen=True)
class FileFormat:
    """A format that is read only, and says where it starts. A game lists these in `Game.file_formats`."""

    opens: Callable[[str], bool]
    """Returns whether the format starts at this line."""
    read: Callable[[Iterator[str]], Iterator[Found]]
    """Takes the lines from there on, with their ends, and stops where the format does.

    A very long line comes in several pieces.
    """


_OTHER_BLANKS = str.maketrans("0_*·", "....")


def with_dots(text: str) -> str:
    """Replace the other common spellings of a blank square with a dot.

    Example:
        >>> with_dots("10_*·2")
        '1....2'
    """
    return text.translate(_OTHER_BLANKS)


def with_any_blank(text: str) -> str:
    """Do as `with_dots` does. In a grid of digits that has no blank then, a dash, x or ? is the blank.

    Beside another blank, such a mark is more likely a slip, so it stays to be reported.

    Example:
        >>> with_any_blank("1xX2"), with_any_blank("1x.2"), with_any_blank("1x-2")
        ('1..2', '1x.2', '1x-2')
    """
    text = with_dots(text)
    if "." in text:
        return text
    marks = set(text.lower()).difference("123456789\n")
    if len(marks) == 1 and (mark := marks.pop()) in "-–—x?":
        return text.lower().replace(mark, ".")
    return text


def share_in(text: str, alphabet: str) -> float:
    r"""Return the fraction of the characters of `text` that are in `alphabet`, ignoring line breaks.

    Example:
        >>> share_in("12\n3x", "1234")
        0.75
    """
    squares = text.replace("\n", "")
    return sum(map(squares.count, alphabet)) / max(len(squares), 1)
