"""Computes the geometry of a recipe's charts, which the templates draw as SVG."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import pairwise
from math import ceil, floor, log10
from typing import NamedTuple

from puzzlefarm.engine.forecasts import Curve, Forecast
from puzzlefarm.engine.outcomes import wilson_interval

WIDTH, HEIGHT = 300, 132
LEFT, RIGHT, TOP, BOTTOM = 38, 294, 8, 112
_MOST_BARS = 24
_LEAST_MATCHES = 10
_FORECAST_REACH = 3
"""The forecast is drawn up to this multiple of the puzzles made so far."""
_IDLE_SECONDS = 3
"""A pause shorter than this does not break the yield chart's line."""

Point = tuple[float, float]


@dataclass(frozen=True)
class Bar:
    x: float
    y: float
    width: float
    height: float
    title: str


@dataclass
class Chart:
    """A chart in pixels. Each line or band is the `points` attribute of an SVG element."""

    x_labels: tuple[str, str]
    """The labels at the two ends of the x axis."""
    y_labels: list[tuple[float, str]]
    lines: list[str] = field(default_factory=list)
    dashed: str = ""
    bands: list[str] = field(default_factory=list)
    dot: Point | None = None
    bars: list[Bar] = field(default_factory=list)


class _Frame:
    """Converts values to pixels. The y axis runs from 0 to a round number."""

    def __init__(self, least_x: float, most_x: float, most_y: float) -> None:
        self._least_x, self._span = least_x, (most_x - least_x) or 1
        size = 10.0 ** floor(log10(most_y or 1))
        self._top = next(
            step * size for step in (1, 1.2, 1.6, 2, 3, 4, 6, 8, 10) if step * size >= most_y - 1e-12
        )

    def at(self, x: float, y: float) -> Point:
        across, up = (x - self._least_x) / self._span, y / self._top
        return round(LEFT + across * (RIGHT - LEFT), 1), round(BOTTOM - up * (BOTTOM - TOP), 1)

    def path(self, points: Sequence[Sequence[float]]) -> str:
        return " ".join("{},{}".format(*self.at(x, y)) for x, y in points)

    def y_labels(self, in_words: Callable[[float], str]) -> list[tuple[float, str]]:
        return [(self.at(0, value)[1], in_words(value)) for value in (0, self._top / 2, self._top)]


def _abbreviate(number: float) -> str:
    size, letter = next(
        ((size, letter) for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")) if number >= size), (1, "")
    )
    return f"{float(f'{number / size:.3g}'):g}{letter}"


class _Step(NamedTuple):
    """The work between two points of a timeline."""

    tries: int
    made: int
    busy_seconds: float
    follows_idle_time: bool


def _steps_of(timeline: Sequence[Sequence[float]]) -> Iterator[_Step]:
    for before, after in pairwise(timeline):
        # A point stored in bank format 0003 has no busy time, so its step is drawn alone, as a dot.
        busy = sum(after[3:4]) - sum(before[3:4])
        is_idle = len(after) < 4 or after[0] - before[0] - busy > max(_IDLE_SECONDS, busy)
        if after[1] > before[1]:
            yield _Step(int(after[1] - before[1]), int(after[2] - before[2]), busy, is_idle)


def _with_enough_matches(timeline: Sequence[Sequence[float]]) -> Sequence[Sequence[float]]:
    """Drop points until each step has some matches, since the interval of one with none dwarfs the rest."""
    kept = list(timeline[:1])
    for point in timeline[1:-1]:
        if min(point[2] - kept[-1][2], timeline[-1][2] - point[2]) >= _LEAST_MATCHES:
            kept.append(point)
    return [*kept, *timeline[-1:]]


def yield_chart(timeline: Sequence[Sequence[float]], is_search: bool = False) -> Chart | None:
    """Chart the yield of each step of a `Tally.timeline`, with its 95% confidence interval.

    Idle time is left out, and shows as a break in the line. A search's yield is in matches a million tries.
    """
    steps = list(_steps_of(_with_enough_matches(timeline) if is_search else timeline))
    if not steps:
        return None
    busy = sum(step.busy_seconds for step in steps) or 1
    breaks = sum(step.follows_idle_time for step in steps[1:])
    gap = busy * min(0.06, 0.5 / max(1, breaks))
    runs: list[list[tuple[float, float, float, float]]] = []
    x = 0.0
    for step in steps:
        if not runs or step.follows_idle_time:
            x += gap if runs else 0
            runs.append([])
        shares = (step.made / step.tries, *wilson_interval(step.made, step.tries))
        runs[-1] += [(x, *shares), (x + step.busy_seconds, *shares)]
        x += step.busy_seconds
    frame = _Frame(0, x, max(high for run in runs for *_, high in run))
    start, end = timeline[0][0], timeline[-1][0]
    form = "%d %b %H:%M" if end - start > 12 * 3600 else "%H:%M:%S"
    first, last = (f"{datetime.fromtimestamp(time, UTC):{form}}" for time in (start, end))
    labels = frame.y_labels(lambda share: _abbreviate(1e6 * share) if is_search else f"{100 * share:g}%")
    chart = Chart((first, f"{last} UTC"), labels)
    for run in runs:
        middle, low, high = ([(point[0], point[column]) for point in run] for column in (1, 2, 3))
        chart.lines.append(frame.path(middle))
        chart.bands.append(frame.path([*high, *reversed(low)]))
    return chart


def dryness_chart(curve: Curve, forecast: Forecast | None, dry_share: float) -> Chart | None:
    """Chart puzzles banked against puzzles made, which flattens as a recipe runs dry.

    The forecast is a dashed line, with a band down to the low end of its range.
    """
    made, banked = curve[-1]
    if not made:
        return None
    ahead, low = [], []
    if forecast:
        least, most = forecast.holds_between(dry_share)
        for extra in (made * (_FORECAST_REACH - 1) * step / 20 for step in range(21)):
            gain = forecast.banked_after(extra)
            ahead.append((made + extra, banked + min(gain, most)))
            low.append((made + extra, banked + min(gain, least)))
    most_made, most_banked = ahead[-1] if ahead else (made, banked)
    frame = _Frame(0, most_made, max(2, most_banked))
    return Chart(
        ("0", f"{_abbreviate(most_made)} made"),
        frame.y_labels(_abbreviate),
        lines=[frame.path(curve)],
        dashed=frame.path(ahead),
        bands=[frame.path([*ahead, *reversed(low)])] if ahead else [],
        dot=frame.at(made, banked),
    )


def score_chart(scores: Mapping[str, int]) -> Chart | None:
    """Chart a histogram of the scores."""
    counts = {float(score): count for score, count in scores.items() if count}
    if not counts:
        return None
    least, most = min(counts), max(counts)
    whole = all(score.is_integer() for score in counts)
    width = ceil((most - least + 1) / _MOST_BARS) if whole else (most - least) / (_MOST_BARS - 1) or 1
    bins = [0] * (int((most - least) / width) + 1)
    for score, count in counts.items():
        bins[int((score - least) / width)] += count
    frame, bars = _Frame(0, len(bins), max(2, *bins)), []
    for index, count in enumerate(bins):
        (left, top), (right, _) = frame.at(index + 0.08, count), frame.at(index + 0.92, 0)
        start = least + index * width
        span = f"{start:g}" if width == 1 else f"{start:g} to {start + width - whole:g}"
        height = max(BOTTOM - top, 1) if count else 0
        title = f"Score {span}: {count:,}"
        bars.append(Bar(left, round(BOTTOM - height, 1), round(right - left, 1), round(height, 1), title))
    return Chart((f"score {least:g}", f"{most:g}"), frame.y_labels(_abbreviate), bars=bars)
