"""Keeps running totals for each recipe and game. They change only under the game's lock."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from sqlalchemy import func
from sqlalchemy import select as select_columns
from sqlmodel import Session, and_, col, select

from puzzlefarm.engine import outcomes
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.curves import drop_stale_curve
from puzzlefarm_storage.queries.fates import BANKED, NO_PUZZLE
from puzzlefarm_storage.queries.puzzles import IS_LIVE, puzzles
from puzzlefarm_storage.queries.watermark import last_checked_under
from puzzlefarm_storage.tables import GameRow, Job, Range, RangeState, Tally

OF_ITS_RECIPE = and_(Tally.game == Job.game, Tally.recipe == Job.recipe)
RECENT_TRIES = 10_000
_TIMELINE_SECONDS = 3
_TIMELINE_POINTS = 80
DURATION_BOUNDS = (0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 1.5, 2.5, 5.0, 10.0, 30.0)


def tally_of(session: Session, game: str, recipe: str) -> Tally:
    """Return a recipe's tally, creating it if needed."""
    tally = session.get(Tally, (game, recipe))
    if tally is None:
        tally = Tally(game=game, recipe=recipe)
        session.add(tally)
    return tally


class Recent:
    """Counts the last 10,000 to 20,000 tries, in two windows.

    A window ends on a seed and not on a range, so the counts do not depend on how ranges were cut.
    """

    def __init__(self, stored: list[list[int]]) -> None:
        self._full, self._filling = (list(window) for window in stored or [[0, 0, 0], [0, 0, 0]])

    def count(self, tries: Sequence[int], fates: str) -> None:
        """Count some seeds, given the tries and the fate of each."""
        totals, start = [0, *accumulate(tries)], 0
        while start < len(fates):
            if self._filling[0] >= RECENT_TRIES:
                self._full, self._filling = self._filling, [0, 0, 0]
            stop = min(len(fates), bisect_left(totals, totals[start] + RECENT_TRIES - self._filling[0]))
            self._filling[0] += totals[stop] - totals[start]
            self._filling[1] += stop - start - fates.count(NO_PUZZLE, start, stop)
            self._filling[2] += fates.count(BANKED, start, stop)
            start = stop

    def stored(self) -> list[list[int]]:
        return [self._full, self._filling]

    def totals(self) -> tuple[int, int, int]:
        """Return the tries, how many of them made a sound puzzle, and how many were accepted."""
        tries, made, accepted = map(sum, zip(self._full, self._filling, strict=True))
        return tries, made, accepted


def extend_timeline(tally: Tally, time: float, busy_seconds: float) -> None:
    """Add the point [time, tries, made, seconds at work]. Points of format 0003 lack the last value."""
    points = list(tally.timeline or [[round(time - busy_seconds, 2), 0, 0, 0]])
    busy_seconds += points[-1][3] if len(points[-1]) > 3 else 0
    if len(points) > 1 and time - points[-2][0] < _TIMELINE_SECONDS:
        points.pop()
    tries, made = sum(tally.outcomes.values()), outcomes.made(tally.outcomes)
    points.append([round(time, 2), tries, made, round(busy_seconds, 3)])
    if len(points) > _TIMELINE_POINTS:
        # Merge the two shortest adjacent steps of the older half. Steps stay even, and idle gaps stay sharp.
        older = range(1, _TIMELINE_POINTS // 2)
        del points[min(older, key=lambda place: points[place + 1][0] - points[place - 1][0])]
    tally.timeline = points


def count_scores(counts: Mapping[str, int], scores: Iterable[tuple[float, int]]) -> dict[str, int]:
    """Return the histogram `counts` with these pairs of a score and a count added."""
    totals = Counter(counts)
    for score, count in scores:
        totals[f"{score:.3g}"] += count
    return dict(totals)


def count_range(game: GameRow, seconds: float) -> None:
    """Add a range's duration to the game's histogram."""
    counts = list(game.range_counts or [0] * (len(DURATION_BOUNDS) + 1))
    counts[bisect_left(DURATION_BOUNDS, seconds)] += 1
    game.range_counts = counts
    game.range_seconds += seconds


@dataclass(frozen=True)
class Totals:
    """Every game's row, every recipe's tally, and the number of ranges in each state."""

    games: list[GameRow]
    tallies: list[Tally]
    ranges: dict[str, int]


def read_totals(bank: Bank) -> Totals:
    with bank.reading() as session:
        ranges = session.exec(select(Range.state, func.count()).group_by(Range.state)).all()
        tallies = list(session.exec(select(Tally).order_by(col(Tally.game), col(Tally.recipe))))
        games = list(session.exec(select(GameRow).order_by(GameRow.name)))
    # This changes only our detached copies. A stale curve stays in the bank until its recipe's next job.
    epochs = {game.name: game.epoch for game in games}
    for tally in tallies:
        drop_stale_curve(tally, epochs[tally.game])
    return Totals(games, tallies, dict.fromkeys(RangeState, 0) | dict(ranges))


def recount(session: Session, game: GameRow) -> None:
    """Recompute a game's puzzle counts and score histograms from its rows. The game must be locked."""
    for tally in session.scalars(select_columns(Tally).where(col(Tally.game) == game.name)).all():
        tally.live, tally.quarantined, tally.scores = 0, 0, {}
    checked_under = last_checked_under(game.name).label("fingerprint")
    facts = select_columns(*puzzles.c["recipe", "score"], IS_LIVE.label("is_live"), checked_under)
    columns = facts.where(puzzles.c.game == game.name).subquery().c
    groups = select_columns(*columns, func.count().label("size")).group_by(*columns)
    fingerprints: Counter[str] = Counter()
    scores: dict[str, list[tuple[float, int]]] = {}
    for group in session.connection().execute(groups).all():
        fingerprints[group.fingerprint] += group.size
        if group.is_live:
            scores.setdefault(group.recipe, []).append((group.score, group.size))
        else:
            tally_of(session, game.name, group.recipe).quarantined += group.size
    game.checked_under = dict(fingerprints)
    for recipe, counts in scores.items():
        tally = tally_of(session, game.name, recipe)
        tally.live, tally.scores = sum(size for _, size in counts), count_scores({}, counts)
