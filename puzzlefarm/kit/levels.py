"""The four difficulty levels, for games that grade by them."""

from collections.abc import Sequence
from typing import Literal

Level = Literal["easy", "medium", "hard", "expert"]
LEVELS: tuple[Level, ...] = ("easy", "medium", "hard", "expert")
EASY, MEDIUM, HARD, EXPERT = range(len(LEVELS))
"""Kernels and scores refer to a level by its number."""
LEVEL_POINTS = 100_000
"""What each level adds to a score, so that a harder level always scores more."""


def level_nearest(size: int, sizes: Sequence[int]) -> int:
    """Return the number of the level whose size is nearest to `size`. A tie goes to the easier level.

    Parameters:
        size: The puzzle's size.
        sizes: The usual size at each level, from easy to expert.

    Example:
        >>> LEVELS[level_nearest(8, [5, 7, 9, 12])]
        'medium'
    """
    gaps = [abs(size - one) for one in sizes]
    return gaps.index(min(gaps))
