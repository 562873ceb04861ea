"""Errors that are shown to users as they are, each with its exit status."""

from collections.abc import Iterable
from difflib import get_close_matches

_LONGEST_QUOTE = 60
_MOST_CHOICES = 24


class PuzzlefarmError(Exception):
    """A failure whose message names the cause and the remedy."""

    exit_status = 2


class AnswerIsNo(PuzzlefarmError):
    """The request was understood, and cannot be met."""

    exit_status = 1


class BadInput(PuzzlefarmError, ValueError):
    """An option, a setting or a file is wrong."""

    exit_status = 2


class Unreachable(PuzzlefarmError):
    """The database or the broker cannot be used just now."""

    exit_status = 3


def quoted(value: object) -> str:
    """A user's value as it may stand in a message: short, with no control characters."""
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"


def unknown(kind: str, name: str, known: Iterable[str]) -> BadInput:
    """The error for a name that is not among `known`, offering the nearest one."""
    names = {one.lower(): one for one in known}
    nearest = get_close_matches(name.lower()[:_LONGEST_QUOTE], names, n=1, cutoff=0.5)
    if nearest:
        return BadInput(f"Unknown {kind} {quoted(name)}. Did you mean {names[nearest[0]]!r}?")
    choices = ", ".join(list(names.values())[:_MOST_CHOICES]) + ", …" * (len(names) > _MOST_CHOICES)
    return BadInput(
        f"Unknown {kind} {quoted(name)}. {f'Choose from {choices}.' if names else 'There are none.'}"
    )
