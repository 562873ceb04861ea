"""The four levels, for games that grade by them."""

from collections.abc import Sequence
from typing import Literal

Level = Literal["easy", "medium", "hard", "expert"]
LEVELS: tuple[Level, ...] = ("easy", "medium", "hard", "expert")


def level_nearest(size: int, sizes: Sequence[int]) -> Level:
    """The level whose size, among one for each level, is nearest. The easier on a tie."""
    gaps = [abs(size - one) for one in sizes]
    return LEVELS[gaps.index(min(gaps))]
