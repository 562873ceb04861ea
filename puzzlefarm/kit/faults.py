"""A puzzle's faults, for games whose checks word their own messages."""

from collections.abc import Sequence

Fault = tuple[str, str]
"""A problem's name, and the problem in words."""


def problems_and_message(faults: Sequence[Fault]) -> tuple[tuple[str, ...], str | None]:
    """Split `faults` into the `problems` and the `message` of a `Finding`.

    Example:
        >>> problems_and_message([("low-sum", "A sum is 0."), ("too-small", "The grid is 1×1.")])
        (('low-sum', 'too-small'), 'A sum is 0. The grid is 1×1.')
    """
    if not faults:
        return (), None
    problems, sentences = zip(*faults, strict=True)
    return problems, " ".join(sentences)
