"""The geometry of the page's small charts. Its templates draw them as SVG."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import pairwise
from math import ceil, floor, log10

from puzzlefarm.forecasts import Curve, Forecast
from puzzlefarm.outcomes import wilson_interval

WIDTH, HEIGHT = 300, 132
LEFT, RIGHT, TOP, BOTTOM = 38, 294, 8, 112
_MOST_BARS = 24
_FORECAST_REACH = 3
"""The forecast is drawn up to this many times what has been made."""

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
    x_labels: tuple[str, str]
    """At the two ends of the axis."""
    y_labels: list[tuple[float, str]]
    line: str = ""
    dashed: str = ""
    band: str = ""
    dot: Point | None = None
    bars: list[Bar] = field(default_factory=list)


class _Frame:
    """From values to pixels. The upright axis runs from 0 to a round number."""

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


def _short(number: float) -> str:
    size, letter = next(
        ((size, letter) for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")) if number >= size), (1, "")
    )
    return f"{float(f'{number / size:.3g}'):g}{letter}"


def yield_chart(timeline: Sequence[Sequence[float]]) -> Chart | None:
    """`timeline` has [time, tries, made] as running totals. Each step is drawn with its 95% interval."""
    steps = [(a[0], b[0], int(b[2] - a[2]), int(b[1] - a[1])) for a, b in pairwise(timeline) if b[1] > a[1]]
    if not steps:
        return None
    middle, low, high = [], [], []
    for start, end, made, tries in steps:
        least, most = wilson_interval(made, tries)
        for time in (start, end):
            middle.append((time, made / tries))
            low.append((time, least))
            high.append((time, most))
    start, end = steps[0][0], steps[-1][1]
    frame = _Frame(start, end, max(share for _, share in high))
    form = "%d %b %H:%M" if end - start > 12 * 3600 else "%H:%M:%S"
    first, last = (f"{datetime.fromtimestamp(time, UTC):{form}}" for time in (start, end))
    labels = frame.y_labels(lambda share: f"{100 * share:g}%")
    return Chart(
        (first, f"{last} UTC"), labels, line=frame.path(middle), band=frame.path([*high, *reversed(low)])
    )


def dryness_chart(curve: Curve, forecast: Forecast | None) -> Chart | None:
    made, banked = curve[-1]
    if not made:
        return None
    more = [made * (_FORECAST_REACH - 1) * step / 20 for step in range(21)]
    ahead = [(made + extra, banked + forecast.banked_after(extra)) for extra in more] if forecast else []
    most_made, most_banked = ahead[-1] if ahead else (made, banked)
    frame = _Frame(0, most_made, max(2, most_banked))
    labels = ("0", f"{_short(most_made)} made")
    return Chart(
        labels, frame.y_labels(_short), frame.path(curve), frame.path(ahead), dot=frame.at(made, banked)
    )


def score_chart(scores: Mapping[str, int]) -> Chart | None:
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
    for place, count in enumerate(bins):
        (left, top), (right, _) = frame.at(place + 0.08, count), frame.at(place + 0.92, 0)
        start = least + place * width
        span = f"{start:g}" if width == 1 else f"{start:g} to {start + width - whole:g}"
        height = max(BOTTOM - top, 1) if count else 0
        bars.append(
            Bar(
                left,
                round(BOTTOM - height, 1),
                round(right - left, 1),
                round(height, 1),
                f"Score {span}: {count:,}",
            )
        )
    return Chart((f"score {least:g}", f"{most:g}"), frame.y_labels(_short), bars=bars)
