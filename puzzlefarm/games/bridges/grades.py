"""The techniques from simplest to hardest, and the grade that follows from a solve."""

from puzzlefarm.kit.levels import LEVELS
from puzzlefarm.models import Json

TECHNIQUES = ("counting", "crossing", "isolated-pair", "closed-group", "only-link", "what-if")
COUNTING, CROSSING, ISOLATED_PAIR, CLOSED_GROUP, ONLY_LINK, WHAT_IF = range(len(TECHNIQUES))

LEVEL_POINTS = 10_000
"""What each level adds to a score here, in place of the kit's."""


def grade_of(level: int, hardest: int, what_ifs: int, score: int) -> Json:
    return {"level": LEVELS[level], "hardest": TECHNIQUES[hardest], "what_ifs": what_ifs, "score": score}
