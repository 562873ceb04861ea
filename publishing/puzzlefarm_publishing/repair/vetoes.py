"""Vetoes puzzles. No collection may take a vetoed puzzle, and it is replaced wherever it is not frozen."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial
from typing import Any

from puzzlefarm.catalog import load_game
from puzzlefarm.engine.outcomes import ACCEPTED
from puzzlefarm.engine.recheck import BROKEN, VETOED
from puzzlefarm.game import AnyGame
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.reverification.apply import evidence_of
from puzzlefarm_publishing.dates import today_in
from puzzlefarm_publishing.editing.dry_runs import DryRun
from puzzlefarm_publishing.editing.report import EditReport
from puzzlefarm_publishing.editing.transaction import CollectionEdit, run_edit
from puzzlefarm_publishing.editing.unique_set import UniqueSet
from puzzlefarm_publishing.repair.run import repair_collections
from puzzlefarm_publishing.wording import being_played, how_to_replace, where_in_words
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collection_changes import Change
from puzzlefarm_storage.queries.collections import SLOT_FAULTS
from puzzlefarm_storage.queries.references import read_copies, stored_or_rebuilt
from puzzlefarm_storage.queries.watermark import UNCHECKED
from puzzlefarm_storage.tables import Slot, Veto


def veto_puzzles(
    bank: Bank, settings: Settings, references: Sequence[str], past: bool = False, dry_run: bool = False
) -> EditReport:
    """Veto the puzzles and replace them. The veto is stored even if no replacement is found."""
    report, today, dry = EditReport(), today_in(bank, settings), DryRun() if dry_run else None
    affected: list[Slot] = []
    for game, vetoes in _vetoes_by_game(bank, references):
        slots, its_report = run_edit(bank, game, settings, partial(_apply_vetoes, vetoes, today), dry)
        affected += slots
        report.add(its_report)
    if names := list(dict.fromkeys(slot.collection for slot in affected)):
        ids = [slot.id for slot in affected]
        report.add(repair_collections(bank, settings, names, past, only_ids=ids, dry_run=dry))
    return report


def undo_vetoes(
    bank: Bank, settings: Settings, references: Sequence[str], dry_run: bool = False
) -> EditReport:
    """Allow the puzzles again. One that still has its place is restored, but no replacement is undone."""
    report, dry = EditReport(), DryRun() if dry_run else None
    for game, vetoes in _vetoes_by_game(bank, references):
        report.add(run_edit(bank, game, settings, partial(_lift_vetoes, vetoes), dry))
    return report


def quarantine_as_vetoed(slots: Sequence[Slot]) -> None:
    for slot in slots:
        slot.problems, slot.evidence = VETOED, evidence_of(SLOT_FAULTS[VETOED])


def _vetoes_by_game(bank: Bank, references: Sequence[str]) -> Iterator[tuple[AnyGame, list[Veto]]]:
    vetoes = {veto.id: veto for veto in (_veto_of(bank, typed) for typed in references)}.values()
    for game in dict.fromkeys(veto.game for veto in vetoes):
        yield load_game(game), [veto for veto in vetoes if veto.game == game]


def _veto_of(bank: Bank, reference: str) -> Veto:
    # An id needs no record, so a damaged puzzle can be vetoed too.
    copies = read_copies(bank, stored_or_rebuilt(bank, reference).id if ":" in reference else reference)
    # Vetoes are matched with slots, whose duplicate key may differ from that of the copy in stock.
    copy: Any = (copies.current or copies.slots)[-1] if copies.slots else copies.banked
    return Veto(id=copy.id, game=copy.game, duplicate_key=copy.duplicate_key, created_at=0)


def _apply_vetoes(vetoes: Sequence[Veto], today: date, edit: CollectionEdit) -> tuple[list[Slot], EditReport]:
    """Store the vetoes, then return the slots quarantined for holding those puzzles or duplicates."""
    keys, changes, report = {veto.duplicate_key for veto in vetoes}, [], EditReport()
    for contents in edit.existing.collections:
        holders = [slot for slot in contents.slots if slot.duplicate_key in keys]
        for slot in (slot for slot in holders if slot.frozen_rules):
            report.warnings.append(
                f"{where_in_words(slot)} is frozen, so it stays. {how_to_replace(contents, slot)}"
            )
        if affected := [slot for slot in holders if not slot.frozen_rules]:
            report.warnings += being_played(affected, today)
            quarantine_as_vetoed(affected)
            changes.append(Change(contents.row, amended=affected))
    used = {slot.duplicate_key for slot in edit.existing.slots}
    for veto in vetoes:
        rest = " No level or date has it, and none will take it. It stays in the bank."
        report.notes.append(f"Vetoed: {veto.id}.{'' if veto.duplicate_key in used else rest}")
    edit.commit(changes, vetoes)
    return [slot for change in changes for slot in change.amended], report


def _lift_vetoes(vetoes: Sequence[Veto], edit: CollectionEdit) -> EditReport:
    keys, changes, report = {veto.duplicate_key for veto in vetoes}, [], EditReport()
    lifted = [veto for veto in edit.existing.vetoes if veto.duplicate_key in keys]
    in_force = {veto.duplicate_key for veto in lifted}
    for veto in vetoes:
        is_vetoed = veto.duplicate_key in in_force
        report.notes.append(f"Allowed again: {veto.id}." if is_vetoed else f"{veto.id} is not vetoed.")
    live = UniqueSet(edit.game, edit.rules, (slot for slot in edit.existing.slots if not slot.problems), ())
    for contents in edit.existing.collections:
        held = [slot for slot in contents.slots if slot.problems == VETOED and slot.duplicate_key in in_force]
        for slot in held:
            # It was not checked while it was vetoed, and a lookalike may have been added since.
            found = edit.recheck(contents, slot)
            if found and found.result == BROKEN:
                slot.problems, slot.evidence = found.problems, evidence_of(found.message, found.rival)
            elif (outcome := live.admit(slot)) != ACCEPTED:
                slot.problems, slot.evidence = outcome, evidence_of(SLOT_FAULTS[outcome])
            else:
                slot.problems = slot.evidence = None
            slot.fingerprint = UNCHECKED
            state = f"stays quarantined, as {slot.problems}" if slot.problems else "is restored"
            report.notes.append(f"{where_in_words(slot)} {state}.")
        changes += [Change(contents.row, amended=held)] * bool(held)
    if lifted and not changes:
        report.notes.append("No level or date changes. `puzzlefarm replace --with` puts a puzzle back.")
    edit.commit(changes, lifted=lifted)
    return report
