"""Lists the techniques from simplest to hardest, and builds the grade of a solved puzzle."""

from puzzlefarm.kit.levels import LEVELS
from puzzlefarm.models import Json

TECHNIQUES = ("counting", "crossing", "isolated-pair", "closed-group", "only-link", "what-if")
COUNTING, CROSSING, ISOLATED_PAIR, CLOSED_GROUP, ONLY_LINK, WHAT_IF = range(len(TECHNIQUES))

MOST_HARD_WHAT_IFS = 2

LEVEL_POINTS = 10_000
"""The points that each level adds to a score. Bridges uses this in place of the kit's value."""


def grade_of(level: int, hardest: int, what_ifs: int, score: int) -> Json:
    return {"level": LEVELS[level], "hardest": TECHNIQUES[hardest], "what_ifs": what_ifs, "score": score}
