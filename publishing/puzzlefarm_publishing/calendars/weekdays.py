"""Which recipes a calendar has on each day of the week."""

import re
from collections.abc import Sequence
from datetime import date

from puzzlefarm.errors import BadInput, quoted, unknown
from puzzlefarm.models import Json
from puzzlefarm_storage.tables import Collection

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MOST_A_DAY = 20

Week = list[list[str]]
"""The recipes for each day of the week, starting with Monday."""


def week_of(words: Sequence[str]) -> Week:
    """Parse recipe arguments. Each is RECIPE, for every day, or DAYS=RECIPE, such as mon-fri,sun=easy."""
    week: Week = [[] for _ in _WEEKDAYS]
    for word in words:
        # A varied or filtered recipe has "=" in its name too, but only after a "+" or an "@".
        parts = re.fullmatch(r"([^+@=:]*)[=:](.*)", word)
        days, recipe = (_parse_days(parts[1]), parts[2]) if parts else (range(len(_WEEKDAYS)), word)
        for day in days:
            week[day].append(recipe)
    if max(map(len, week)) > MOST_A_DAY:
        raise BadInput(f"A date has at most {MOST_A_DAY} puzzles.")
    return week


def plan_of(week: Week) -> Json:
    """Return the week as the JSON plan that a calendar stores."""
    return {"week": dict(zip(_WEEKDAYS, week, strict=True))}


def stored_week(row: Collection) -> Week:
    """Return a calendar's recipes. Raise `BadInput` for one that was only adopted, and so has none."""
    if "week" not in row.plan:
        raise BadInput(f"{quoted(row.name)} has no recipes of its own yet. Name its game and its recipes.")
    return [row.plan["week"][weekday] for weekday in _WEEKDAYS]


def recipes_on(plan: Json, day: date) -> list[str]:
    recipes: list[str] = plan["week"][_WEEKDAYS[day.weekday()]]
    return recipes


def is_day_off(plan: Json, day: date) -> bool:
    """Return whether the plan has no recipe for that weekday. An adopted calendar has no days off."""
    return "week" in plan and not recipes_on(plan, day)


def _parse_days(text: str) -> Sequence[int]:
    days: set[int] = set()
    for span in text.split(","):
        first, last, *more = [*map(_parse_day, span.split("-"))] * (1 if "-" in span else 2)
        if more:
            raise BadInput(f"{quoted(span)} is not a span of days, such as mon-fri.")
        days.update((first + step) % 7 for step in range((last - first) % 7 + 1))
    return sorted(days)


def _parse_day(typed: str) -> int:
    word = typed.strip().lower()
    for day, name in enumerate(_WEEKDAYS):
        if len(word) >= 3 and name.startswith(word):
            return day
    raise unknown("weekday", typed, (name[:3] for name in _WEEKDAYS))
