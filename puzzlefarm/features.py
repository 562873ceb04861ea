"""How a game declares its features: the named numbers and words by which its puzzles can be filtered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

Value = int | float | str
Source = Literal["layout", "grade", "solve"]
Bounds = Mapping[str, tuple[Value, Value]]
"""For some features, the least and the greatest value that a recipe's puzzles can have."""


@dataclass(frozen=True)
class Feature:
    """A number or a word that describes a sound puzzle, and is the same for all of its twins.

    Parameters:
        name: What a filter calls it, in letters, digits, hyphens and underscores.
        meaning: One sentence, which `puzzlefarm games GAME --features` prints.
        source: Where its value comes from. "layout" is `Game.layout_features`, which needs no solver.
            "grade" is the puzzle's grade. "solve" is `Game.solve_features`, which runs the grading solver
            again. A filter tests features in this order, and stops at the first that fails.
        words: None for a number. For a word, the possible ones from least to greatest, which lets a filter
            say `level>=hard`. If it is empty, any word is possible, and only `=` and `!=` apply.

    Example:
        >>> Feature("walls", "How many walls the board has.", "layout").name
        'walls'
    """

    name: str
    meaning: str
    source: Source = "grade"
    words: Sequence[str] | None = None
