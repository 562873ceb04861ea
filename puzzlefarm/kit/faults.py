"""What is wrong with a puzzle, for games whose checks put their problems in their own words."""

from collections.abc import Sequence

Fault = tuple[str, str]
"""A problem's name, and the problem in words."""


def problems_and_message(faults: Sequence[Fault]) -> tuple[tuple[str, ...], str | None]:
    """As a `Finding` holds them."""
    if not faults:
        return (), None
    problems, sentences = zip(*faults, strict=True)
    return problems, " ".join(sentences)
