"""The four levels, for games that grade by them."""

from collections.abc import Sequence
from typing import Literal

Level = Literal["easy", "medium", "hard", "expert"]
LEVELS: tuple[Level, ...] = ("easy", "medium", "hard", "expert")
EASY, MEDIUM, HARD, EXPERT = range(len(LEVELS))
"""Kernels and scores know a level by its number."""
LEVEL_POINTS = 100_000
"""What each level adds to a score, so that a harder level always scores more."""


def level_nearest(size: int, sizes: Sequence[int]) -> int:
    """The number of the level whose size, among one for each level, is nearest. The easier on a tie."""
    gaps = [abs(size - one) for one in sizes]
    return gaps.index(min(gaps))
