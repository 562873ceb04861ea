"""Tops up one kept calendar: mends its broken dates from today on, and fills those that it lacks."""

import logging
import shlex
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

from puzzlefarm.catalog import load_game
from puzzlefarm.errors import PuzzlefarmError, Unreachable, quoted
from puzzlefarm.settings import Settings
from puzzlefarm_publishing.calendars.build import last_kept
from puzzlefarm_publishing.calendars.fill import change_for, fill_dates
from puzzlefarm_publishing.calendars.gaps import Outline, missing_puzzles
from puzzlefarm_publishing.calendars.weekdays import recipes_on, stored_week
from puzzlefarm_publishing.dates import dates_between
from puzzlefarm_publishing.editing.report import EditReport, Replacement
from puzzlefarm_publishing.editing.transaction import CollectionEdit, run_edit, stored_definition
from puzzlefarm_publishing.repair.run import repair_collections
from puzzlefarm_storage.bank import Bank, BankCaller
from puzzlefarm_storage.queries.collection_changes import record_top_up
from puzzlefarm_storage.queries.collections import SlotSummary
from puzzlefarm_storage.queries.games import without_rules
from puzzlefarm_storage.tables import CollectionKind, Slot

log = logging.getLogger(__name__)

_DAYS_TRIED = 28
"""A top-up makes puzzles at least this far ahead, so that a dry recipe is found weeks before it matters."""


class CalendarTopUp(NamedTuple):
    added: int
    replaced: list[Replacement]
    failure: str | None


def needs_top_up(outline: Outline, today: date) -> bool:
    """Return whether a kept calendar lacks a puzzle, has a broken one to come, or failed its last top-up."""
    row = outline.row
    missing = missing_puzzles(
        outline, {day: recipes_on(row.plan, day) for day in _kept_dates(outline, today)}
    )
    return bool(missing or _to_mend(outline, today) or row.top_up_failure)


def _to_mend(outline: Outline, today: date) -> list[Slot | SlotSummary]:
    return [slot for slot in outline.quarantined_from(today) if not slot.frozen_rules]


def _kept_dates(outline: Outline, today: date) -> list[date]:
    """Return the dates that must have the calendar's recipes. Past ones go last, as nobody waits for them."""
    row = outline.row
    if row.keep_ahead is None or row.keep_from is None:
        return []
    first = date.fromisoformat(row.keep_from)
    # The dates that were made for earlier recipes stay as they are, with their days off.
    earlier = max(
        (str(slot.date) for slot in outline.slots if str(slot.date) < (row.plan_since or "")), default=""
    )
    dates = (
        day for day in dates_between(first, last_kept(first, row.keep_ahead, today)) if str(day) > earlier
    )
    return sorted(dates, key=lambda day: day < today)


def top_up_calendar(
    bank: Bank, settings: Settings, outline: Outline, today: date, caller: BankCaller | None = None
) -> CalendarTopUp:
    """Do as much as can be done, and record in the bank what could not, for the health list.

    The game's code runs through `caller`, which by default runs it in this process.
    """
    row, broken = outline.row, [slot.id for slot in _to_mend(outline, today)]
    # The bank's rules and recipes decide, or an edit to the settings file would stop the dailies.
    settings = without_rules(settings).model_copy(update={"recipes": {}})
    caller, added, repair = caller or bank, 0, EditReport()
    try:
        if broken:
            repair = caller.call(repair_collections, settings, [row.name], only_ids=broken)
        added, failure = caller.call(_fill_calendar, settings, row.game, row.name, today)
    except Unreachable:
        raise
    except PuzzlefarmError as error:
        failure = str(error)
    except Exception as error:
        # A fault in one game must not stop the calendars of the others.
        log.exception("The top-up of %s failed.", quoted(row.name))
        failure = f"Making its puzzles raised {error!r}. The top-up's log has the traceback."
    failure = failure or next(iter(repair.failures), None)
    record_top_up(bank, row.name, failure)
    return CalendarTopUp(added, repair.replaced, failure)


def _fill_calendar(
    bank: Bank, settings: Settings, game: str, name: str, today: date
) -> tuple[int, str | None]:
    return run_edit(bank, load_game(game), settings, partial(_fill, name, today))


def _fill(name: str, today: date, edit: CollectionEdit) -> tuple[int, str | None]:
    contents = edit.contents(name, CollectionKind.CALENDAR)
    row = contents.row
    # The calendar may have been dropped, or ceased to be kept, since it was found to be due.
    if not (kept := _kept_dates(contents, today)):
        return 0, None
    last = max(kept)
    tried = dates_between(last + timedelta(1), today + timedelta(_DAYS_TRIED))
    wanted = {day: recipes_on(row.plan, day) for day in kept + tried}
    definitions = {recipe: stored_definition(row, recipe) for day in stored_week(row) for recipe in day}
    made, shortfall = fill_dates(edit, contents, wanted, definitions)
    if added := [slot for slot in made if str(slot.date) <= str(last)]:
        edit.commit([change_for(contents, added, wanted)])
    if shortfall is None:
        return len(added), None
    command = f"daily {row.game} RECIPE --name {shlex.quote(name)} --keep-ahead {row.keep_ahead}"
    remedy = shortfall.remedy or f"Give it other recipes, with `puzzlefarm {command} --change-recipes`."
    return len(added), f"{shortfall.cause} {remedy}"
