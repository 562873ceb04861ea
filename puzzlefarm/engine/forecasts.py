"""Forecasts how many more puzzles a recipe holds, from the falling share of new ones among those made.

The high estimate is exponential decay. Each banked puzzle rules out a part of what is left, so the
logarithm of the share is a straight line against the number banked. It is fitted by weighted least
squares.

The low estimate is linear decay. If all puzzles were equally likely and none ruled out another, the share
itself would fall in a straight line, and end much sooner. Small recipes come close to that, and large
ones to the first model, so a forecast gives the range between the two.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import exp, expm1, inf, log, log1p, sqrt
from typing import NamedTuple

Curve = Sequence[Sequence[int]]
"""[made, banked] at rising numbers made, up to now."""

_LEAST_MADE = 100
_RECENT = 8
"""The fit takes the curve from an eighth of the way on, since its slope changes over a long run."""
_LATEST = 2 / 3
"""The latest stretch of the curve starts at this share of the number made."""
_SIGNIFICANCE = 4
"""Standard errors by which the share must be falling."""
_LEAST_GAINS = 10
_LONG_DROUGHT = 3000
"""Without a slope, the share is known only after ten new puzzles, or after this many were made."""

# The range is widened by these, so that it covers real runs. docs/watch-yield.md gives the results.
_LOW_FACTOR, _HIGH_FACTOR = 0.7, 1.25
_CHANCE = 2
"""Standard deviations of a count of rare events, which matter when only a few puzzles are left."""


@dataclass(frozen=True)
class Forecast:
    share: float
    """Of the next puzzles made, the share that will be new."""
    scale: float
    """The number banked over which that share falls by a factor of e. Infinite while it is not falling."""
    straight_end: float = 0.0
    """How many more are banked before the share is zero, if it falls in a straight line."""

    def banked_after(self, made: float) -> float:
        """How many more are banked when so many more are made."""
        return self.share * made if self.scale == inf else self.scale * log1p(self.share * made / self.scale)

    def made_for(self, banked: float) -> float:
        """How many more must be made to bank so many more."""
        if not self.share or banked > 700 * self.scale:
            return inf
        return (
            banked / self.share if self.scale == inf else self.scale * expm1(banked / self.scale) / self.share
        )

    def holds(self, dry_share: float) -> float:
        """How many more are banked before the share falls to `dry_share`."""
        if self.share <= dry_share:
            return 0
        return self.scale * log(self.share / dry_share) if dry_share else inf

    def holds_between(self, dry_share: float) -> tuple[float, float]:
        """The least and the most that `holds` may turn out to be. Both are infinite if it is."""
        holds = self.holds(dry_share)
        if holds in (0, inf):
            return holds, holds
        least = _LOW_FACTOR * self.straight_end * (1 - dry_share / self.share)
        most = _HIGH_FACTOR * holds
        return max(0, least - _CHANCE * sqrt(least)), most + _CHANCE * sqrt(most)


def forecast_from(curve: Curve) -> Forecast | None:
    """Fit a forecast to a recipe's curve, or return None while there is too little evidence."""
    if not curve or curve[-1][0] < _LEAST_MADE:
        return None
    made, banked = curve[-1]
    recent = _since(curve, made / _RECENT)
    # A recipe that is all but dry has too few recent gains to show a slope, but its whole curve does.
    line = _falling_line(recent) or _falling_line(curve)
    if line is None:
        made_before, banked_before = recent[0]
        if banked - banked_before < _LEAST_GAINS and made < _LONG_DROUGHT:
            return None
        share = (banked - banked_before) / (made - made_before)
        return Forecast(share, inf if share else 1)
    # Near its end a small recipe falls faster than the line, which the latest stretch then shows.
    made_before, banked_before = split = _since(curve, made * _LATEST)[0]
    at_most = (banked - banked_before + 0.5) / (made - made_before)
    share = min(1.0, at_most, exp(line.log_share + line.slope * (banked - line.banked)))
    scale = (banked - line.banked) / (line.log_share - log(share))
    return Forecast(share, scale, min(scale, _straight_end([recent[0], split, curve[-1]])))


def _straight_end(points: Curve) -> float:
    """Draw a line through the shares of the two stretches between three points, and follow it to zero."""
    if points[0][0] == points[1][0]:
        return 0
    earlier, later = (_step_between(a, b) for a, b in pairwise(points))
    if later.share >= earlier.share:
        return inf
    end = later.middle + later.share * (later.middle - earlier.middle) / (earlier.share - later.share)
    return max(0, end - points[-1][1])


def _since(curve: Curve, made: float) -> Curve:
    return curve[max((place for place, point in enumerate(curve) if point[0] <= made), default=0) :]


class _Line(NamedTuple):
    """A straight line through the point (`banked`, `log_share`)."""

    banked: float
    log_share: float
    slope: float


def _falling_line(curve: Curve) -> _Line | None:
    """Fit a line by weighted least squares. Return None unless its fall is significant."""
    steps = _steps_with_gains(curve)
    if len(steps) < 2:
        return None
    weight = sum(step.weight for step in steps)
    middle = sum(step.weight * step.middle for step in steps) / weight
    log_share = sum(step.weight * step.log_share for step in steps) / weight
    spread = sum(step.weight * (step.middle - middle) ** 2 for step in steps)
    slope = sum(step.weight * (step.middle - middle) * step.log_share for step in steps) / spread
    return _Line(middle, log_share, slope) if slope * sqrt(spread) < -_SIGNIFICANCE else None


@dataclass(frozen=True)
class _Step:
    """The stretch between two points of a curve. `middle` is the number banked at its midpoint."""

    made: int
    banked: int
    middle: float

    @property
    def share(self) -> float:
        return self.banked / self.made

    @property
    def log_share(self) -> float:
        return log(self.share)

    @property
    def weight(self) -> float:
        """One over the variance of `log_share`, which is kept finite where all were new."""
        return self.banked / max(1 - self.share, 1 / self.made)


def _steps_with_gains(curve: Curve) -> list[_Step]:
    """Split the curve into steps, joining each stretch that banked nothing to its neighbour."""
    points = [point for place, point in enumerate(curve) if not place or point[1] > curve[place - 1][1]]
    if len(points) > 1:
        points[-1] = curve[-1]
    return [_step_between(a, b) for a, b in pairwise(points)]


def _step_between(start: Sequence[int], end: Sequence[int]) -> _Step:
    return _Step(end[0] - start[0], end[1] - start[1], (start[1] + end[1]) / 2)
