"""The errors that Puzzlefarm raises on purpose. A command prints the message and exits with the status.

    PuzzlefarmError       exit status 2
    ├── AnswerIsNo        exit status 1
    ├── BadInput          exit status 2, and also a ValueError
    └── Unreachable       exit status 3

Example:
    >>> import puzzlefarm
    >>> try:
    ...     puzzlefarm.generate("sudoko", "easy", seed=1)
    ... except puzzlefarm.PuzzlefarmError as error:
    ...     print(error.exit_status, error)
    2 Unknown game 'sudoko'. Did you mean 'sudoku'?
"""

from collections.abc import Iterable
from difflib import get_close_matches

_LONGEST_QUOTE = 60
_MOST_CHOICES = 24


class PuzzlefarmError(Exception):
    """The base class of these errors. Its message is for users, and names the cause and the remedy."""

    exit_status = 2


class AnswerIsNo(PuzzlefarmError):
    """The request is valid but cannot be met, as when a seed gives no puzzle."""

    exit_status = 1


class BadInput(PuzzlefarmError, ValueError):
    """An argument, an option, a setting or a file is wrong."""

    exit_status = 2


class Unreachable(PuzzlefarmError):
    """The database or the broker cannot be used at the moment."""

    exit_status = 3


def quoted(value: object) -> str:
    r"""Return `repr(value)`, cut to 60 characters, so that a user's value is safe to put in a message.

    Example:
        >>> print(quoted("two\nlines"))
        'two\nlines'
    """
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"


def unknown(kind: str, name: str, known: Iterable[str]) -> BadInput:
    """Return the error for an unknown name. It suggests the closest known name, or else lists the choices.

    Parameters:
        kind: What the name should refer to, such as "recipe".
        name: The name that the user gave.
        known: The valid names.

    Example:
        >>> unknown("recipe", "eazy", ["easy", "hard"])
        BadInput("Unknown recipe 'eazy'. Did you mean 'easy'?")
    """
    names = {one.lower(): one for one in known}
    nearest = get_close_matches(name.lower()[:_LONGEST_QUOTE], names, n=1, cutoff=0.5)
    if nearest:
        return BadInput(f"Unknown {kind} {quoted(name)}. Did you mean {names[nearest[0]]!r}?")
    choices = ", ".join(list(names.values())[:_MOST_CHOICES]) + ", …" * (len(names) > _MOST_CHOICES)
    return BadInput(
        f"Unknown {kind} {quoted(name)}. {f'Choose from {choices}.' if names else 'There are none.'}"
    )
