"""Lists the techniques from simplest to hardest, groups them into tiers, and computes a grid's grade."""

from typing import Literal, get_args

from puzzlefarm.kit.levels import LEVEL_POINTS, LEVELS
from puzzlefarm.models import Json

TECHNIQUES = (
    "hidden-single",
    "naked-single",
    "locked-candidates",
    "naked-pair",
    "hidden-pair",
    "x-wing",
    "naked-triple",
    "swordfish",
    "hidden-triple",
    "xy-wing",
    "xyz-wing",
    "simple-colouring",
    "forcing-chain",
)
(
    HIDDEN_SINGLE,
    NAKED_SINGLE,
    LOCKED_CANDIDATES,
    NAKED_PAIR,
    HIDDEN_PAIR,
    X_WING,
    NAKED_TRIPLE,
    SWORDFISH,
    HIDDEN_TRIPLE,
    XY_WING,
    XYZ_WING,
    SIMPLE_COLOURING,
    FORCING_CHAIN,
) = range(len(TECHNIQUES))

Tier = Literal["singles", "pairs", "patterns", "chains"]
TIERS: tuple[Tier, ...] = get_args(Tier)
CEILINGS = (NAKED_SINGLE, HIDDEN_PAIR, SIMPLE_COLOURING, FORCING_CHAIN)
"""The hardest technique of each tier."""
TIER_OF = {name: sum(top < rank for top in CEILINGS) for rank, name in enumerate(TECHNIQUES)}
"""Each technique's tier, as an index into `TIERS`."""

_FEWEST_EASY_CLUES = {4: 8, 6: 17, 9: 0}
"""The fewest clues of an `easy` grid, by side. With fewer, a grid that needs only singles is `medium`."""
_RANK_POINTS = 10_000


def grade_of(side: int, clues: int, hardest: int, chain: int, effort: int) -> Json:
    name = TECHNIQUES[hardest]
    level = max(TIER_OF[name], int(clues < _FEWEST_EASY_CLUES[side]))
    score = LEVEL_POINTS * level + _RANK_POINTS * (hardest + chain) + min(effort, _RANK_POINTS - 1)
    return {"level": LEVELS[level], "hardest": name, "score": score, "clues": clues, "chain": chain}
