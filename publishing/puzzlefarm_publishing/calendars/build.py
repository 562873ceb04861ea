"""Builds and extends calendars, and sets their recipes and how far ahead they are kept."""

import logging
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from puzzlefarm.errors import AnswerIsNo, BadInput, quoted
from puzzlefarm.seeds import seed_of_date
from puzzlefarm_publishing.calendars.fill import change_for, fill_dates
from puzzlefarm_publishing.calendars.gaps import how_to_complete, lacking, missing_puzzles, recipes_by_date
from puzzlefarm_publishing.calendars.salt import new_salt
from puzzlefarm_publishing.calendars.weekdays import Week, plan_of, stored_week
from puzzlefarm_publishing.dates import dates_between
from puzzlefarm_publishing.editing.transaction import Built, CollectionEdit, stored_definition
from puzzlefarm_publishing.wording import counted
from puzzlefarm_storage.queries.collections import CollectionContents
from puzzlefarm_storage.tables import Collection, CollectionKind

log = logging.getLogger(__name__)

MOST_DAYS = 3660


class Keeping(NamedTuple):
    """A request that a calendar be kept filled from `first` to `days` after today. With 0 it no longer is."""

    days: int
    first: date
    is_salted: bool = True


def dates_from(first: date, days: int) -> list[date]:
    """Return `days` consecutive dates. Raise `BadInput` if a calendar cannot take them."""
    if not 1 <= days <= MOST_DAYS:
        raise BadInput(f"A calendar grows by 1 to {MOST_DAYS:,} days at a time, not {days:,}.")
    if (date.max - first).days < days:
        raise BadInput(f"{days:,} days from {first} run past the year {date.max.year}.")
    seed_of_date(first)  # Raises for a date that has no seed.
    return dates_between(first, first + timedelta(days - 1))


def last_kept(first: date, days: int, today: date) -> date:
    """Return the last date that a kept calendar must have. One that starts later has its first date."""
    return max(first, today + timedelta(days))


def build_calendar(
    edit: CollectionEdit,
    name: str,
    week: Week | None,
    dates: Sequence[date],
    keeping: Keeping | None = None,
    change_recipes: bool = False,
) -> Built:
    """Give `dates` the puzzles that they lack. A puzzle that a date has never changes.

    With no `week`, the calendar's own recipes are used. Raises `AnswerIsNo`, and stores nothing, if a date
    cannot be filled.
    """
    contents = edit.contents(name, CollectionKind.CALENDAR)
    row = contents.row
    if week is None:
        week = stored_week(row)
        typed = {recipe: stored_definition(row, recipe) for day in week for recipe in day}
    else:
        typed = {recipe: edit.definition(recipe, row.definitions) for day in week for recipe in day}
    week = [[typed[recipe].name for recipe in day] for day in week]
    definitions = {one.name: edit.maker(one).definition for one in typed.values()}
    edit.store_definitions(contents, definitions.values())
    if keeping:
        _set_keeping(contents, keeping)
    wanted = {day: week[day.weekday()] for day in dates}
    added, shortfall = fill_dates(edit, contents, wanted, definitions)
    if shortfall:
        remedy = shortfall.remedy or "End before that date, or use a larger recipe."
        raise AnswerIsNo(f"{shortfall.cause} Nothing was stored. {remedy}")
    # Adding a few special dates to a kept calendar must not change the recipes of the later ones.
    may_set_week = bool(keeping) or (bool(added) and row.keep_ahead is None)
    if not row.plan or change_recipes or (may_set_week and not _is_part_of(week, stored_week(row))):
        _set_week(row, week, dates)
    edit.commit([change_for(contents, added, wanted)])
    _warn_of_differences(contents, wanted)
    return Built(row.name, len(added))


def _set_keeping(contents: CollectionContents, keeping: Keeping) -> None:
    row = contents.row
    if row.salt and not keeping.is_salted:
        raise BadInput(f"{quoted(row.name)} has a secret salt, which it keeps. Leave out --no-salt.")
    if not keeping.days:
        row.keep_ahead = row.keep_from = None
        return
    if keeping.is_salted and not contents.slots and not row.plan:
        row.salt = new_salt()
    elif keeping.is_salted and not row.salt and row.keep_ahead is None:
        log.warning("%s was made without a salt, so anyone can work out its puzzles.", quoted(row.name))
    row.keep_ahead, row.keep_from = keeping.days, min(str(keeping.first), row.keep_from or str(date.max))


def _is_part_of(week: Week, whole: Week) -> bool:
    """Return whether `week` only leaves out some recipes of `whole`, which is most often a slip."""
    pairs = [(part, recipes) for part, recipes in zip(week, whole, strict=True) if part and part != recipes]
    return bool(pairs) and all(lacking(part, recipes) for part, recipes in pairs)


def _set_week(row: Collection, week: Week, dates: Sequence[date]) -> None:
    """Make `week` the calendar's recipes. Earlier dates were made for others, and are not judged by these."""
    if not row.plan or week != stored_week(row):
        if row.plan:
            log.info("The recipes of %s are now those of this command.", quoted(row.name))
        row.plan, row.plan_since = plan_of(week), str(dates[0]) if dates else None


def _warn_of_differences(before: CollectionContents, wanted: dict[date, list[str]]) -> None:
    row, had, filled = before.row, recipes_by_date(before.slots), dict(missing_puzzles(before, wanted))
    name, week = quoted(row.name), stored_week(row)
    if differing := [day for day in wanted if day not in filled and had.get(day, []) != wanted[day]]:
        log.warning("%s has other recipes on %d of these dates. They stay as they are.", name, len(differing))
    if gaps := {day: more for day in filled if (more := lacking(wanted[day], week[day.weekday()]))}:
        log.warning(
            "%s also has %s, so this leaves a gap in %s. %s",
            name,
            ", ".join(dict.fromkeys(recipe for more in gaps.values() for recipe in more)),
            counted(len(gaps), "date"),
            how_to_complete(row.name, list(gaps)),
        )
