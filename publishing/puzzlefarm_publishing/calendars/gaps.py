"""Finds what a calendar lacks: dates with too few puzzles, and the days that are left until its first gap."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from puzzlefarm_publishing.calendars.weekdays import is_day_off, recipes_on
from puzzlefarm_storage.queries.collections import CollectionOutline, SlotSummary
from puzzlefarm_storage.tables import Slot

Outline = CollectionOutline[Slot | SlotSummary]


def recipes_by_date(slots: Iterable[Slot | SlotSummary]) -> dict[date, list[str]]:
    found = defaultdict(list)
    for slot in slots:
        found[date.fromisoformat(str(slot.date))].append(slot.recipe)
    return dict(found)


def lacking(have: Sequence[str], wanted: Sequence[str]) -> list[str]:
    """Return the recipes that a date needs to have all of `wanted`.

    A date with a recipe that is not wanted lacks nothing, since an editor or a repair chose it on purpose.
    """
    if len(have) >= len(wanted) or Counter(have) - Counter(wanted):
        return []
    missing = list(wanted)
    for recipe in have:
        missing.remove(recipe)
    return missing


def missing_puzzles(outline: Outline, wanted: Mapping[date, Sequence[str]]) -> list[tuple[date, str]]:
    """Return each of the `wanted` recipes that a date lacks. A frozen date lacks none."""
    have, frozen = recipes_by_date(outline.slots), recipes_by_date(outline.frozen)
    open_dates = (day for day in wanted if day not in frozen)
    return [(day, recipe) for day in open_dates for recipe in lacking(have.get(day, ()), wanted[day])]


def incomplete_dates(outline: Outline, first: date = date.min) -> list[date]:
    """Return the dates from `first` on that have some of their calendar's recipes, but not all."""
    plan = outline.row.plan
    if "week" not in plan:
        return []
    first = max(first, date.fromisoformat(outline.row.plan_since or str(date.min)))
    wanted = {day: recipes_on(plan, day) for day in recipes_by_date(outline.slots) if day >= first}
    return list(dict(missing_puzzles(outline, wanted)))


def how_to_complete(calendar: str, dates: Sequence[date]) -> str:
    span = f"--from {dates[0]} --days {(dates[-1] - dates[0]).days + 1}"
    command = f"puzzlefarm daily --name {shlex.quote(calendar)} {span}"
    return (
        f"Run `{command}`. To drop that recipe instead, add the game, the other recipes and --change-recipes."
    )


def days_left(outline: Outline, today: date) -> int:
    """Count the days from today to the first date that is missing, incomplete or quarantined.

    Planned days off, and days before the calendar starts, are not gaps.
    """
    if not outline.slots:
        return 0
    sound = {slot.date for slot in outline.slots} - {slot.date for slot in outline.quarantined}
    sound -= set(map(str, incomplete_dates(outline, today)))
    first, last = (date.fromisoformat(str(outline.slots[end].date)) for end in (0, -1))
    for day in map(date.fromordinal, range(max(first, today).toordinal(), last.toordinal() + 1)):
        if day.isoformat() not in sound and not is_day_off(outline.row.plan, day):
            return (day - today).days
    return max(0, (last - today).days + 1)
