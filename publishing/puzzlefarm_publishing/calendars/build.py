"""Builds and extends calendars. Each date takes the first of its seeds that gives a new puzzle."""

import logging
from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta

from puzzlefarm.engine import outcomes
from puzzlefarm.engine.dedupe import candidate_of
from puzzlefarm.engine.maker import Maker
from puzzlefarm.errors import AnswerIsNo, BadInput, quoted
from puzzlefarm.seeds import SKIPS_A_DAY, seed_of_date
from puzzlefarm_publishing.calendars.weekdays import Week, plan_of
from puzzlefarm_publishing.editing.transaction import Built, CollectionEdit, Offer
from puzzlefarm_publishing.editing.unique_set import UniqueSet
from puzzlefarm_storage.queries.collection_changes import Change
from puzzlefarm_storage.tables import CollectionKind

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
    row, unique_set = contents.row, edit.unique_set()
    makers = {typed: edit.maker(edit.definition(typed, row.definitions)) for day in week for typed in day}
    names = [[makers[typed].definition.name for typed in day] for day in week]
    have: dict[str | None, list[str]] = {}
    for slot in contents.slots:
        have.setdefault(slot.date, []).append(slot.recipe)
    added, differing = [], 0
    for day in dates:
        if day.isoformat() in have:
            differing += have[day.isoformat()] != names[day.weekday()]
            continue
        for place, typed in enumerate(week[day.weekday()], 1):
            try:
                offer, skip = make_daily(day, makers[typed], unique_set, edit.settings.barren_tries)
            except AnswerIsNo as error:
                remedy = "End before that date, or use a larger recipe."
                raise AnswerIsNo(f"{error} Nothing was stored. {remedy}") from None
            added.append(edit.slot(row.name, offer, date=day.isoformat(), place=place, skip=skip))
    if added or not row.plan:
        row.plan = plan_of(names)
    used = {maker.definition.name: maker.definition.to_dict() for maker in makers.values()}
    row.definitions = row.definitions | used
    edit.commit([Change(row, added)])
    if differing:
        log.warning(
            "%s has other recipes on %d of these dates. They stay as they are.", quoted(row.name), differing
        )
    return Built(row.name, len(added))


def make_daily(day: date, maker: Maker, unique_set: UniqueSet, barren_tries: int) -> tuple[Offer, int]:
    """Return a date's puzzle and the number of seeds skipped, and add the puzzle to `unique_set`.

    Raises `AnswerIsNo` when the date's seeds run out, or after `barren_tries` rejected tries in a row.
    """
    refusals: Counter[str] = Counter()
    barren = 0
    for skip in range(SKIPS_A_DAY):
        output = maker.make(seed_of_date(day, skip))
        if output.sound is None:
            refusals[outcomes.commonest_rejection(output.rejections) or ""] += 1
            barren += sum(output.rejections.values())
            if barren >= barren_tries:
                break
            continue
        candidate, barren = candidate_of(maker.game, output.sound), 0
        if (outcome := unique_set.admit(candidate)) == outcomes.ACCEPTED:
            return Offer(candidate), skip
        refusals[outcome] += 1
    raise AnswerIsNo(
        f"{quoted(maker.definition.name)} has no new puzzle for {day}: of {refusals.total():,} seeds, "
        f"most were {refusals.most_common(1)[0][0]}."
    )
