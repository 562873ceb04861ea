"""Freezes the levels or dates that players have, and lifts that again."""

import shlex
from collections.abc import Sequence
from datetime import date
from functools import partial

from puzzlefarm.catalog import load_game
from puzzlefarm.errors import AnswerIsNo, BadInput, quoted
from puzzlefarm.records import json_text
from puzzlefarm.settings import Settings
from puzzlefarm_publishing.calendars.gaps import how_to_complete, incomplete_dates
from puzzlefarm_publishing.dates import today_in
from puzzlefarm_publishing.editing.dry_runs import DryRun
from puzzlefarm_publishing.editing.places import slots_through
from puzzlefarm_publishing.editing.report import EditReport
from puzzlefarm_publishing.editing.transaction import CollectionEdit, run_edit
from puzzlefarm_publishing.repair.vetoes import quarantine_as_vetoed
from puzzlefarm_publishing.wording import counted, listed
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collection_changes import Change
from puzzlefarm_storage.queries.collections import CollectionContents, is_past, label_of, read_collection
from puzzlefarm_storage.queries.games import without_rules
from puzzlefarm_storage.queries.watermark import UNCHECKED
from puzzlefarm_storage.tables import CollectionKind, Slot


def freeze_collection(
    bank: Bank, settings: Settings, name: str, through: str | None, undo: bool = False, dry_run: bool = False
) -> EditReport:
    """Freeze the slots up to a place. With `undo`, thaw those, or all if there is no place."""
    if through is None and not undo:
        raise BadInput("Say how far to freeze, with --through and a level's number or a date.")
    row, today = read_collection(bank, name).row, today_in(bank, settings)
    work = partial(_edit, row.name, CollectionKind(row.kind), through, undo, today)
    # Puzzles are frozen with the bank's rules, even if the settings file already has the next ones.
    return run_edit(bank, load_game(row.game), without_rules(settings), work, DryRun() if dry_run else None)


def _edit(
    name: str, kind: CollectionKind, through: str | None, undo: bool, today: date, edit: CollectionEdit
) -> EditReport:
    contents = edit.contents(name, kind)
    chosen = contents.slots if through is None else slots_through(contents, through, today)
    slots = [slot for slot in chosen if (slot.frozen_rules is not None) == undo]
    if not slots:
        return EditReport(notes=[f"Nothing changes, as {'none' if undo else 'all'} of that is frozen."])
    report = _thaw(edit, contents, slots) if undo else _freeze(edit, contents, slots, today)
    span = " to ".join(dict.fromkeys(map(label_of, (slots[0], slots[-1]))))
    state = "No longer frozen" if undo else "Frozen"
    report.notes.insert(0, f"{state}: {counted(len(slots), 'puzzle')} of {quoted(name)}, {span}.")
    edit.commit([Change(contents.row, amended=slots)])
    return report


def _freeze(
    edit: CollectionEdit, contents: CollectionContents, slots: Sequence[Slot], today: date
) -> EditReport:
    name = contents.row.name
    if broken := [slot for slot in slots if slot.problems and not is_past(slot, today)]:
        raise AnswerIsNo(
            f"Quarantined puzzles cannot be frozen: {listed(broken)}. "
            "If a new rule setting hit them, put the old one back and run `puzzlefarm reverify`. "
            f"Otherwise run `puzzlefarm repair {shlex.quote(name)}`."
        )
    dates = {slot.date for slot in slots}
    if gaps := [day for day in incomplete_dates(contents, today) if str(day) in dates]:
        raise AnswerIsNo(f"{gaps[0]} lacks a recipe, so it cannot be frozen. {how_to_complete(name, gaps)}")
    edit.require_verified(contents)
    for slot in slots:
        slot.frozen_rules = json_text(edit.rules.to_dict())
    return EditReport()


def _thaw(edit: CollectionEdit, contents: CollectionContents, slots: Sequence[Slot]) -> EditReport:
    report, vetoed = EditReport(), {veto.duplicate_key for veto in edit.existing.vetoes}
    if any(edit.own_rules(slot) for slot in slots):
        command = f"puzzlefarm reverify {contents.row.game}"
        report.warnings.append(f"The rule settings have changed since. Run `{command}` to check by today's.")
    for slot in slots:
        slot.frozen_rules, slot.fingerprint = None, UNCHECKED
    if hit := [slot for slot in slots if slot.duplicate_key in vetoed]:
        quarantine_as_vetoed(hit)
        report.warnings.append(f"Vetoes now apply to {listed(hit)}. `puzzlefarm repair` replaces those.")
    return report
