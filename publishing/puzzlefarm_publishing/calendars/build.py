"""Builds and extends calendars. `DateSupply` finds each date's puzzle."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from puzzlefarm.errors import AnswerIsNo, BadInput, quoted
from puzzlefarm.seeds import seed_of_date
from puzzlefarm_publishing.calendars.answers import Answers
from puzzlefarm_publishing.calendars.supply import DateSupply
from puzzlefarm_publishing.calendars.weekdays import Week, plan_of
from puzzlefarm_publishing.editing.stock import bank_more
from puzzlefarm_publishing.editing.transaction import Built, CollectionEdit
from puzzlefarm_publishing.wording import counted
from puzzlefarm_storage.queries.collection_changes import Change
from puzzlefarm_storage.tables import CollectionKind, Slot

log = logging.getLogger(__name__)

MOST_DAYS = 3660


def dates_from(first: date, days: int) -> list[date]:
    """Return `days` consecutive dates. Raise `BadInput` if a calendar cannot take them."""
    if not 1 <= days <= MOST_DAYS:
        raise BadInput(f"A calendar grows by 1 to {MOST_DAYS:,} days at a time, not {days:,}.")
    if (date.max - first).days < days:
        raise BadInput(f"{days:,} days from {first} run past the year {date.max.year}.")
    seed_of_date(first)  # Raises for a date that has no seed.
    return [first + timedelta(step) for step in range(days)]


def build_calendar(edit: CollectionEdit, name: str, week: Week, dates: Sequence[date]) -> Built:
    """Add puzzles for those of `dates` that the calendar lacks. Existing dates never change."""
    contents = edit.contents(name, CollectionKind.CALENDAR)
    row, unique_set, answers = contents.row, edit.unique_set(), Answers(contents.slots)
    makers = {typed: edit.maker(edit.definition(typed, row.definitions)) for day in week for typed in day}
    names = [[makers[typed].definition.name for typed in day] for day in week]
    edit.store_definitions(contents, [maker.definition for maker in makers.values()])
    supplies = {one.definition.name: DateSupply(edit, one, unique_set, answers) for one in makers.values()}
    have: dict[str | None, list[str]] = {}
    for slot in contents.slots:
        have.setdefault(slot.date, []).append(slot.recipe)
    differing = sum(have[str(day)] != names[day.weekday()] for day in dates if str(day) in have)
    added = _fill(
        edit, row.name, {day: names[day.weekday()] for day in dates if str(day) not in have}, supplies
    )
    if added or not row.plan:
        row.plan = plan_of(names)
    edit.commit([Change(row, added)])
    if differing:
        log.warning(
            "%s has other recipes on %d of these dates. They stay as they are.", quoted(row.name), differing
        )
    return Built(row.name, len(added))


def _fill(
    edit: CollectionEdit, calendar: str, wanted: Mapping[date, list[str]], supplies: Mapping[str, DateSupply]
) -> list[Slot]:
    """Return a slot for each recipe of each date. Raise `AnswerIsNo` if one cannot be filled."""
    needs = Counter(recipe for recipes in wanted.values() for recipe in recipes)
    # Each recipe gets its own stock first, or a loose filter would take what was banked for a strict one.
    for reserve in (DateSupply.reserve_own, DateSupply.reserve):
        for recipe, count in needs.items():
            reserve(supplies[recipe], count)
    added: list[Slot] = []
    short: dict[str, DateSupply] = {}
    for day, recipes in wanted.items():
        for place, recipe in enumerate(recipes, 1):
            if recipe in short:
                continue
            try:
                offer, skip = supplies[recipe].take(day)
            except AnswerIsNo as error:
                if supplies[recipe].maker.filter is None:
                    remedy = "End before that date, or use a larger recipe."
                    raise AnswerIsNo(f"{error} Nothing was stored. {remedy}") from None
                short[recipe] = supplies[recipe]
            else:
                added.append(edit.slot(calendar, offer, date=day.isoformat(), place=place, skip=skip))
    if short:
        causes = " ".join(
            f"The dates need {counted(needs[recipe], 'puzzle')} of {recipe}. The bank has {supply.banked:,} "
            "to give, and a short search did not find the rest."
            for recipe, supply in short.items()
        )
        commands = (supply.command_for(needs[recipe] - supply.banked) for recipe, supply in short.items())
        raise AnswerIsNo(f"{causes} Nothing was stored. {bank_more(commands)}")
    return added
