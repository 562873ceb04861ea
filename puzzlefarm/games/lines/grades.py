"""A grade, from the sizes of the board and of its waves, which no motion or order of the lines changes."""

from collections.abc import Sequence

from puzzlefarm.kit.levels import LEVEL_POINTS, LEVELS, level_nearest
from puzzlefarm.models import Json

_AREAS = (8 * 8, 12 * 12, 16 * 16, 20 * 20)
"""Of the built-in recipes."""
_LOOK_POINTS = 5


def grade_of(area: int, waves: Sequence[int]) -> Json:
    level, left = level_nearest(area, _AREAS), sum(waves)
    # A board below the top level has at most 164 lines, too few for its looks to reach the next.
    score = LEVEL_POINTS * level
    for wave in waves:
        for free in range(wave, 0, -1):
            # To find one of 3 free lines among 30, a player looks at about 10.
            score += _LOOK_POINTS * left // free
            left -= 1
    return {"level": LEVELS[level], "depth": len(waves), "free": waves[0], "score": score}
