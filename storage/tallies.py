"""Running totals for each recipe and game. They change only under the game's lock."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sqlmodel import Session, col, func, select

from puzzlefarm import outcomes
from puzzlefarm.forecasts import Curve, Forecast, forecast_from
from storage.bank import Bank
from storage.tables import GameRow, Range, RangeState, Tally

RECENT_TRIES = 10_000
_TIMELINE_SECONDS = 3
_TIMELINE_POINTS = 80
DURATION_BOUNDS = (0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 1.5, 2.5, 5.0, 10.0, 30.0)


def tally_of(session: Session, game: str, recipe: str) -> Tally:
    tally = session.get(Tally, (game, recipe))
    if tally is None:
        tally = Tally(game=game, recipe=recipe)
        session.add(tally)
    return tally


class Recent:
    """The last 10,000 to 20,000 tries, in two windows that end on a seed and not on a range."""

    def __init__(self, stored: list[list[int]]) -> None:
        self._full, self._filling = (list(window) for window in stored or [[0, 0, 0], [0, 0, 0]])

    def count(self, tries: int, made: bool, accepted: bool) -> None:
        if self._filling[0] >= RECENT_TRIES:
            self._full, self._filling = self._filling, [0, 0, 0]
        self._filling[0] += tries
        self._filling[1] += made
        self._filling[2] += accepted

    def stored(self) -> list[list[int]]:
        return [self._full, self._filling]

    def totals(self) -> tuple[int, int, int]:
        """Tries, how many of them made a sound puzzle, and how many were accepted."""
        tries, made, accepted = map(sum, zip(self._full, self._filling, strict=True))
        return tries, made, accepted


class CurveKeeper:
    """Notes how many were banked at set numbers made, so that the curve is the same on any farm."""

    def __init__(self, tally: Tally) -> None:
        *self._milestones, (self._made, self._accepted) = tally.curve or [[0, 0]]

    def count(self, accepted: bool) -> None:
        last = self._milestones[-1][0] if self._milestones else 0
        if self._made >= last + max(10, last // 10):
            self._milestones.append([self._made, self._accepted])
        self._made += 1
        self._accepted += accepted

    @property
    def points(self) -> list[list[int]]:
        return [*self._milestones, [self._made, self._accepted]]


def curve_of(tally: Tally) -> Curve:
    return [[0, 0], *tally.curve]


def forecast_of(tally: Tally) -> Forecast | None:
    return forecast_from(curve_of(tally))


def extend_timeline(tally: Tally, started: float, time: float) -> None:
    """Add the totals as they are now. The work behind them began at `started`."""
    points = list(tally.timeline or [[started, 0, 0]])
    if len(points) > 1 and time - points[-2][0] < _TIMELINE_SECONDS:
        points.pop()
    points.append([round(time, 2), sum(tally.outcomes.values()), outcomes.made(tally.outcomes)])
    half = _TIMELINE_POINTS // 2
    tally.timeline = points[:half:2] + points[half:] if len(points) > _TIMELINE_POINTS else points


def count_scores(counts: Mapping[str, int], scores: Iterable[tuple[float, int]]) -> dict[str, int]:
    totals = Counter(counts)
    for score, count in scores:
        totals[f"{score:.3g}"] += count
    return dict(totals)


def count_range(game: GameRow, seconds: float) -> None:
    counts = list(game.range_counts or [0] * (len(DURATION_BOUNDS) + 1))
    counts[bisect_left(DURATION_BOUNDS, seconds)] += 1
    game.range_counts = counts
    game.range_seconds += seconds


@dataclass(frozen=True)
class Totals:
    games: list[GameRow]
    tallies: list[Tally]
    ranges: dict[str, int]


def read_totals(bank: Bank) -> Totals:
    with bank.reading() as session:
        ranges = session.exec(select(Range.state, func.count()).group_by(Range.state)).all()
        return Totals(
            list(session.exec(select(GameRow).order_by(GameRow.name))),
            list(session.exec(select(Tally).order_by(col(Tally.game), col(Tally.recipe)))),
            dict.fromkeys(RangeState, 0) | dict(ranges),
        )
