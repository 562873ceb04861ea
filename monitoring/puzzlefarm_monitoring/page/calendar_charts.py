"""Computes the geometry of a calendar's chart: a grid for each year, with a row for each month."""

from calendar import month_abbr, monthrange
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import NamedTuple

from puzzlefarm_monitoring.upkeep import Upkeep
from puzzlefarm_publishing.calendars.weekdays import is_day_off
from puzzlefarm_storage.queries.collections import SlotSummary

LEFT, TOP, PITCH, SIDE = 32, 15, 11, 9
WIDTH = LEFT + 31 * PITCH + 1

STATES = {
    "ready": "ready",
    "past": "past",
    "moved": "moved on to a later seed",
    "quarantined": "quarantined",
    "withdrawn": "withdrawn",
    "incomplete": "lacking a recipe",
    "missing": "missing",
    "off": "no puzzle planned",
}


class DaySpan(NamedTuple):
    """Consecutive days of a month in the same state. Drawing them as one path keeps the page small."""

    state: str
    path: str
    title: str


class Year(NamedTuple):
    number: int
    height: int
    months: list[tuple[int, str]]
    """The y coordinate and the name of each month's row."""
    runs: list[DaySpan]
    today: tuple[int, int] | None
    dates: list[tuple[int, int, str, list[SlotSummary]]]
    """The x and y coordinates, the tooltip and the slots of each date that has puzzles, for its link."""


@dataclass(frozen=True)
class CalendarChart:
    years: list[Year]
    counts: Counter[str]
    """The number of days in each state."""


class _DayStates:
    def __init__(self, upkeep: Upkeep) -> None:
        slots = upkeep.outline.slots
        self._today, self._plan = upkeep.today, upkeep.outline.row.plan
        by_date = groupby(slots, key=lambda one: date.fromisoformat(str(one.date)))
        self.dates = {day: list(group) for day, group in by_date}
        game = upkeep.outline.row.game
        self.first, self.last = min(self.dates), max(*self.dates, self._today)
        self._incomplete = set(upkeep.incomplete)
        self._problems: dict[date, list[str]] = {}
        self._skips: dict[date, list[str]] = {}
        for one in slots:
            if one.problems is not None:
                note = f"{game} {one.recipe}: {one.problems.replace(',', ', ')}"
                self._problems.setdefault(date.fromisoformat(str(one.date)), []).append(note)
            elif one.skip:
                note = f"{game} {one.recipe}: skip {one.skip:,}"
                self._skips.setdefault(date.fromisoformat(str(one.date)), []).append(note)

    def state(self, day: date) -> tuple[str, list[str]]:
        """Return a date's key in `STATES`, and notes on its puzzles."""
        if day in self._problems:
            return "withdrawn" if day < self._today else "quarantined", self._problems[day]
        if day in self._incomplete:
            return "incomplete", []
        if day in self._skips:
            return "moved", self._skips[day]
        if day in self.dates:
            return "past" if day < self._today else "ready", []
        is_planned = self.first <= day <= self.last and not is_day_off(self._plan, day)
        return "missing" if is_planned else "off", []


def calendar_chart(upkeep: Upkeep) -> CalendarChart:
    """Chart a calendar that is not empty. A year without dates is left out, unless it is this year."""
    days, today, chart = _DayStates(upkeep), upkeep.today, CalendarChart([], Counter())
    start, end = min(days.first, today), days.last
    for year in sorted({day.year for day in days.dates} | {today.year}):
        months = range(start.month if year == start.year else 1, (end.month if year == end.year else 12) + 1)
        tops = {month: TOP + row * PITCH for row, month in enumerate(months)}
        runs = []
        for month, top in tops.items():
            for run, length in _runs(days, year, month, top):
                runs.append(run)
                chart.counts[run.state] += length
        names = [(top, month_abbr[month]) for month, top in tops.items()]
        today_at = (_left_of(today), tops[today.month]) if year == today.year else None
        dates = [
            (_left_of(day), tops[day.month], _tooltip(str(day), *days.state(day)), slots)
            for day, slots in days.dates.items()
            if day.year == year
        ]
        chart.years.append(Year(year, TOP + len(months) * PITCH + 1, names, runs, today_at, dates))
    return chart


def _tooltip(when: str, state: str, notes: list[str]) -> str:
    return "\n".join([f"{when}: {STATES[state]}", *notes])


def _left_of(day: date) -> int:
    return LEFT + (day.day - 1) * PITCH


def _runs(days: _DayStates, year: int, month: int, top: int) -> Iterator[tuple[DaySpan, int]]:
    dates = (date(year, month, day + 1) for day in range(monthrange(year, month)[1]))
    for (state, notes), group in groupby(dates, key=days.state):
        run = list(group)
        path = "".join(f"M{_left_of(day)} {top}h{SIDE}v{SIDE}h-{SIDE}z" for day in run)
        when = f"{run[0]} to {run[-1]}" if run[1:] else str(run[0])
        yield DaySpan(state, path, _tooltip(when, state, notes)), len(run)
