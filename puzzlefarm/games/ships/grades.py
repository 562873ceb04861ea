"""Lists the techniques from simplest to hardest, and builds the grade of a solved puzzle."""

from puzzlefarm.kit.levels import LEVEL_POINTS, LEVELS
from puzzlefarm.models import Json

TECHNIQUES = (
    "none",
    "full-line",
    "water-round",
    "ship-end",
    "forced-line",
    "no-fit",
    "unfinished-ship",
    "only-places",
    "overlap",
    "lookahead",
)
(
    NONE,
    FULL_LINE,
    WATER_ROUND,
    SHIP_END,
    FORCED_LINE,
    NO_FIT,
    UNFINISHED_SHIP,
    ONLY_PLACES,
    OVERLAP,
    LOOKAHEAD,
) = range(len(TECHNIQUES))

BROKEN_LINE, CLASH, SURPLUS_SHIP, UNPLACEABLE_SHIP, STRAY_PIECE = range(-5, 0)
"""The contradictions, which the solver reports in place of a technique."""

MOST_HARD_LOOKAHEADS = 2


def grade_of(level: int, hardest: int, lookaheads: int, effort: int) -> Json:
    return {
        "level": LEVELS[level],
        "hardest": TECHNIQUES[hardest],
        "score": LEVEL_POINTS * level + min(effort, LEVEL_POINTS - 1),
        "lookaheads": lookaheads,
    }
