"""The outcomes that every game shares, and the figures made from counts of them."""

from collections.abc import Mapping
from math import sqrt

ACCEPTED = "accepted"
DUPLICATE = "duplicate"
LOOKALIKE = "lookalike"
FAILED_CHECK = "failed-check"
CRASHED = "crashed"
OFF_LEVEL = "off-level"
UNWANTED = "unwanted"
"""The try made a puzzle, which does not match the recipe's filter."""

SOUND = (ACCEPTED, DUPLICATE, LOOKALIKE)
"""The outcomes of a try that made a sound puzzle."""

_Z_95 = 1.959964


def made(outcomes: Mapping[str, int]) -> int:
    """Count the tries that made a sound puzzle, whether or not it was banked."""
    return sum(outcomes.get(outcome, 0) for outcome in SOUND)


def add(totals: dict[str, int], outcomes: Mapping[str, int]) -> None:
    for outcome, count in outcomes.items():
        totals[outcome] = totals.get(outcome, 0) + count


def in_order(outcomes: Mapping[str, int]) -> dict[str, int]:
    """Sort counts for display: the sound outcomes, then the rejections with the commonest first."""
    sound = {outcome: outcomes[outcome] for outcome in SOUND if outcome in outcomes}
    return sound | dict(sorted(outcomes.items(), key=lambda item: (-item[1], item[0])))


def commonest_rejection(outcomes: Mapping[str, int]) -> str | None:
    return next((outcome for outcome in in_order(outcomes) if outcome not in SOUND), None)


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Return the 95% Wilson score interval of a share, which stays sensible near 0 and 1."""
    if not trials:
        return 0.0, 1.0
    centre = successes + _Z_95**2 / 2
    spread = _Z_95 * sqrt(successes * (trials - successes) / trials + _Z_95**2 / 4)
    low, high = ((centre + sign * spread) / (trials + _Z_95**2) for sign in (-1, 1))
    return (low if successes else 0.0), (high if successes < trials else 1.0)
