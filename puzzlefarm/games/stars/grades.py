"""Lists the techniques from simplest to hardest, and computes a board's grade."""

from puzzlefarm.kit.levels import EASY, EXPERT, HARD, LEVEL_POINTS, LEVELS, MEDIUM, level_nearest
from puzzlefarm.models import Json

_TABLE = (
    ("last-square", EASY, 1),
    ("confined-region", EASY, 3),
    ("confined-line", EASY, 4),
    ("two-by-two", EASY, 5),
    ("blocking-square", EASY, 6),
    ("needed-square", EASY, 7),
    ("region-group", MEDIUM, 8),
    ("line-group", MEDIUM, 10),
    ("squeeze", HARD, 10),
    ("band-count", HARD, 14),
    ("what-if", EXPERT, 20),
)
TECHNIQUES = tuple(name for name, _, _ in _TABLE)
(
    LAST_SQUARE,
    CONFINED_REGION,
    CONFINED_LINE,
    TWO_BY_TWO,
    BLOCKING_SQUARE,
    NEEDED_SQUARE,
    REGION_GROUP,
    LINE_GROUP,
    SQUEEZE,
    BAND_COUNT,
    WHAT_IF,
) = range(len(TECHNIQUES))

TIERS = tuple(tier for _, tier, _ in _TABLE)
"""Each technique's tier: the level of a board with several stars that needs it."""
WEIGHTS = tuple(weight for _, _, weight in _TABLE)
"""How hard each technique is to spot, for each row, column or region that it starts from.

A what-if has this weight for each deduction that it takes.
"""

_SIDES = (6, 7, 8, 9)
"""The board sizes of the built-in one-star recipes, one for each level."""


def level_of(side: int, stars: int, hardest: int) -> int:
    """With several stars, the techniques decide. With one, size does, unless groups are not enough."""
    if stars > 1:
        return TIERS[hardest]
    return EXPERT if hardest > LINE_GROUP else level_nearest(side, _SIDES)


def grade_of(side: int, stars: int, hardest: int, group: int, effort: int) -> Json:
    level, points = level_of(side, stars, hardest), effort // stars
    # Effort must not raise the score into the next level.
    score = LEVEL_POINTS * level + (points if level == EXPERT else min(points, LEVEL_POINTS - 1))
    return {"level": LEVELS[level], "hardest": TECHNIQUES[hardest], "score": score, "group": group}
