"""Replaces the levels and dates that are quarantined, vetoed or out of order, and no others."""

import shlex
from collections.abc import Sequence
from datetime import date
from functools import partial

from puzzlefarm.catalog import load_game
from puzzlefarm.engine.ladder_order import OUT_OF_ORDER
from puzzlefarm.errors import AnswerIsNo, quoted
from puzzlefarm.settings import Settings
from puzzlefarm_publishing.dates import today_in
from puzzlefarm_publishing.editing.dry_runs import DryRun
from puzzlefarm_publishing.editing.report import EditReport, Replacement
from puzzlefarm_publishing.editing.stock import bank_more
from puzzlefarm_publishing.editing.transaction import CollectionEdit, run_edit
from puzzlefarm_publishing.ladders.fill import UnmetPlan
from puzzlefarm_publishing.repair.options import RepairOptions
from puzzlefarm_publishing.repair.replacements import replace_dates, replace_levels
from puzzlefarm_publishing.wording import counted, how_to_replace, listed, where_in_words
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collection_changes import Change
from puzzlefarm_storage.queries.collections import (
    is_past,
    read_collection,
    read_collections,
)
from puzzlefarm_storage.tables import CollectionKind

_IN_THE_WAY = "in-the-way"


def repair_collections(
    bank: Bank,
    settings: Settings,
    names: Sequence[str],
    past: bool = False,
    options: RepairOptions | None = None,
    only_ids: Sequence[str] = (),
    dry_run: DryRun | None = None,
) -> EditReport:
    """Repair the named collections, or all of them if `names` is empty.

    Ladders go first, because they have less choice: a date can move on to its next seed. Past dates are
    replaced only if `past` is true. If `only_ids` is given, only those puzzles count as faulty. A frozen
    slot is never replaced.
    """
    found = [read_collection(bank, name) for name in names] if names else read_collections(bank)
    games, options = {one.row.game: load_game(one.row.game) for one in found}, options or RepairOptions()
    options.refuse_unknown(list(games.values()), settings)
    today, done = None if past else today_in(bank, settings), EditReport()
    for row in (one.row for one in sorted(found, key=lambda one: not one.is_ladder)):
        work = partial(_repair, row.name, CollectionKind(row.kind), today, options, only_ids)
        try:
            done.add(run_edit(bank, games[row.game], settings, work, dry_run))
        except AnswerIsNo as refusal:
            # Carry on, so that the replacements in other collections are still reported.
            done.failures.append(str(refusal))
    return done


def _repair(
    name: str,
    kind: CollectionKind,
    today: date | None,
    options: RepairOptions,
    only_ids: Sequence[str],
    edit: CollectionEdit,
) -> EditReport:
    """Repair one collection. Dates before `today` are left alone, unless `today` is None."""
    contents = edit.contents(name, kind)
    edit.require_verified(contents)
    faulty = [*contents.quarantined, *contents.out_of_order]
    if only_ids:
        faulty = [slot for slot in faulty if slot.id in only_ids]
    done = EditReport(left=[slot for slot in faulty if today and is_past(slot, today)])
    due = [slot for slot in faulty if not (today and is_past(slot, today))]
    for slot in (slot for slot in due if slot.frozen_rules):
        fault = f"{where_in_words(slot)} is frozen but unsound: {slot.problems}."
        done.failures.append(f"{fault} {how_to_replace(contents, slot)}")
    if not (due := [slot for slot in due if not slot.frozen_rules]):
        return done
    # A level that is only out of order stays in the set, so that no player meets its puzzle twice.
    unique_set = edit.unique_set(leaving=(slot for slot in due if slot.problems))
    if contents.is_ladder:
        try:
            added = replace_levels(edit, contents, due, unique_set, options)
        except UnmetPlan as unmet:
            remedy = _remedy(name, may_widen=not options.widen)
            if unmet.commands:
                remedy = f"{bank_more(unmet.commands)} {remedy}"
            done.failures.append(f"{quoted(name)} is as it was. {unmet} {remedy}")
            return done
    else:
        added, cause = replace_dates(edit, contents, due, unique_set, options)
        if cause:
            summary = f"{counted(len(due) - len(added), 'puzzle')} of {quoted(name)} could not be replaced."
            done.failures.append(f"{summary} {cause} {_remedy(name, may_widen=False)}")
    slots, numbers = {(slot.date, slot.place): slot for slot in contents.slots}, {slot.number for slot in due}
    for new in added:
        old = slots[new.date, new.place]
        problems = old.problems or (OUT_OF_ORDER if old.number in numbers else _IN_THE_WAY)
        done.replaced.append(Replacement(old, new, problems.split(",")))
    edit.commit([Change(contents.row, added, [one.old for one in done.replaced])])
    if without_lesson := [one.new for one in done.replaced if one.loses_a_lesson]:
        done.warnings.append(f"{quoted(name)} no longer has its lesson at {listed(without_lesson)}.")
    return done


def _remedy(name: str, may_widen: bool) -> str:
    words = f"Run `puzzlefarm repair {shlex.quote(name)}` with a --recipe for each further one to draw on"
    return words + (", or --widen to replace sound neighbours too." if may_widen else ".")
