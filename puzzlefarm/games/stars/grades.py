"""Lists the techniques from simplest to hardest, and computes a board's grade."""

from puzzlefarm.kit.levels import LEVEL_POINTS, LEVELS, level_nearest
from puzzlefarm.models import Json

TECHNIQUES = (
    "last-square",
    "confined-region",
    "confined-line",
    "blocking-square",
    "region-group",
    "line-group",
)
LAST_SQUARE, CONFINED_REGION, CONFINED_LINE, BLOCKING_SQUARE, REGION_GROUP, LINE_GROUP = range(
    len(TECHNIQUES)
)
GROUP_TECHNIQUES = TECHNIQUES[REGION_GROUP:]

WEIGHTS = (1, 3, 4, 6, 8, 10)
"""How hard each technique is to spot, for each row, column or region that it starts from."""

_SIDES = (6, 7, 8, 9)
"""The board sizes of the built-in recipes, one for each level."""


def grade_of(side: int, hardest: int, group: int, effort: int) -> Json:
    level = level_nearest(side, _SIDES)
    # Below the top level, boards are too small for their effort to raise the score into the next level.
    score = LEVEL_POINTS * level + effort
    return {"level": LEVELS[level], "hardest": TECHNIQUES[hardest], "score": score, "group": group}
