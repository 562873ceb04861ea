"""Grades a puzzle by the sizes of its board and its waves, which no motion or reordering of lines changes."""

from collections.abc import Sequence

from puzzlefarm.kit.levels import LEVEL_POINTS, LEVELS, level_nearest
from puzzlefarm.models import Json

_AREAS = (8 * 8, 12 * 12, 16 * 16, 20 * 20)
"""The board areas of the built-in recipes, one for each level."""
_LOOK_POINTS = 5


def level_of(area: int) -> int:
    """Return the number of the level of a board of `area` squares."""
    return level_nearest(area, _AREAS)


def grade_of(area: int, waves: Sequence[int]) -> Json:
    """Return the grade of a board of `area` squares whose waves have these sizes."""
    level, left = level_of(area), sum(waves)
    # A board below the top level has at most 164 lines, too few for its score to reach the next level.
    score = LEVEL_POINTS * level
    for wave in waves:
        for free in range(wave, 0, -1):
            # To find one of 3 free lines among 30, a player looks at about 10.
            score += _LOOK_POINTS * left // free
            left -= 1
    return {"level": LEVELS[level], "depth": len(waves), "free": waves[0], "score": score}
