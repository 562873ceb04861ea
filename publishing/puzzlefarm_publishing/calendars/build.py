"""Builds and extends calendars. A date's puzzle is that of its first seed which is like no other."""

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
    if not 1 <= days <= MOST_DAYS:
        raise BadInput(f"A calendar grows by 1 to {MOST_DAYS:,} days at a time, not {days:,}.")
    if (date.max - first).days < days:
        raise BadInput(f"{days:,} days from {first} run past the year {date.max.year}.")
    seed_of_date(first)
    return [first + timedelta(step) for step in range(days)]


def build_calendar(edit: CollectionEdit, name: str, week: Week, dates: Sequence[date]) -> Built:
    contents = edit.contents(name, CollectionKind.CALENDAR)
    row, unique_set = contents.row, edit.unique_set()
    makers = {typed: edit.maker(edit.definition(typed, row.definitions)) for day in week for typed in day}
    names = [[makers[typed].definition.name for typed in day] for day in week]
    have: dict[str | None, list[str]] = {}
    for slot in contents.slots:
        have.setdefault(slot.date, []).append(slot.recipe)
    added, other = [], 0
    for day in dates:
        if day.isoformat() in have:
            other += have[day.isoformat()] != names[day.weekday()]
            continue
        for place, typed in enumerate(week[day.weekday()], 1):
            try:
                offer, skip = puzzle_for(day, makers[typed], unique_set, edit.settings.barren_tries)
            except AnswerIsNo as lack:
                raise AnswerIsNo(
                    f"{lack} Nothing was stored. End before that date, or use a larger recipe."
                ) from None
            added.append(edit.slot(row.name, offer, date=day.isoformat(), place=place, skip=skip))
    if added or not row.plan:
        row.plan = plan_of(names)
    row.definitions = row.definitions | {
        one.definition.name: one.definition.to_dict() for one in makers.values()
    }
    edit.commit([Change(row, added)])
    if other:
        log.warning(
            "%s has other recipes on %d of these dates. They stay as they are.", quoted(row.name), other
        )
    return Built(row.name, len(added))


def puzzle_for(day: date, maker: Maker, unique_set: UniqueSet, barren_tries: int) -> tuple[Offer, int]:
    """With its skip. It has joined `company`."""
    refusals: Counter[str] = Counter()
    fruitless = 0
    for skip in range(SKIPS_A_DAY):
        output = maker.make(seed_of_date(day, skip))
        if output.sound is None:
            refusals[outcomes.commonest_rejection(output.rejections) or ""] += 1
            fruitless += sum(output.rejections.values())
            if fruitless >= barren_tries:
                break
            continue
        candidate, fruitless = candidate_of(maker.game, output.sound), 0
        if (outcome := unique_set.admit(candidate)) == outcomes.ACCEPTED:
            return Offer(candidate), skip
        refusals[outcome] += 1
    raise AnswerIsNo(
        f"{quoted(maker.definition.name)} has no new puzzle for {day}: of {refusals.total():,} seeds, "
        f"most were {refusals.most_common(1)[0][0]}."
    )
