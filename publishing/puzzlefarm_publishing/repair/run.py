"""Replaces the levels and dates that are quarantined, vetoed or out of order, and no others."""

import logging
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial

from puzzlefarm.catalog import load_game
from puzzlefarm.engine.ladder_order import OUT_OF_ORDER
from puzzlefarm.errors import AnswerIsNo, quoted
from puzzlefarm.models import Json
from puzzlefarm.settings import Settings
from puzzlefarm_publishing.dates import today_in
from puzzlefarm_publishing.editing.stock import bank_more
from puzzlefarm_publishing.editing.transaction import CollectionEdit, run_edit
from puzzlefarm_publishing.ladders.fill import UnmetPlan
from puzzlefarm_publishing.repair.options import RepairOptions
from puzzlefarm_publishing.repair.replacements import replace_dates, replace_levels
from puzzlefarm_publishing.wording import counted, listed
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collection_changes import Change
from puzzlefarm_storage.queries.collections import (
    is_past,
    read_collection,
    read_collections,
    record_in,
    use_of,
)
from puzzlefarm_storage.tables import CollectionKind, Slot

log = logging.getLogger(__name__)

_IN_THE_WAY = "in-the-way"


@dataclass(frozen=True)
class Replacement:
    """A slot that was replaced, its successor, and the reasons."""

    old: Slot
    new: Slot
    problems: list[str]

    @property
    def loses_a_lesson(self) -> bool:
        old, new = (record_in(slot).extras.get("lesson") for slot in (self.old, self.new))
        return old not in (None, new)

    def to_dict(self) -> Json:
        return use_of(self.old) | {"problems": self.problems, "old": self.old.id, "new": self.new.id}


@dataclass
class Repair:
    """The report of a repair of one or more collections."""

    replaced: list[Replacement] = field(default_factory=list)
    left: list[Slot] = field(default_factory=list)
    """The faulty slots of past dates, which stay withdrawn."""
    failures: list[str] = field(default_factory=list)

    def add(self, other: "Repair") -> None:
        self.replaced += other.replaced
        self.left += other.left
        self.failures += other.failures

    def to_dict(self) -> Json:
        return {
            "replaced": [one.to_dict() for one in self.replaced],
            "withdrawn": [use_of(slot) | {"id": slot.id} for slot in self.left],
            "failures": self.failures,
        }


def repair_collections(
    bank: Bank,
    settings: Settings,
    names: Sequence[str],
    past: bool = False,
    options: RepairOptions | None = None,
    only_ids: Sequence[str] = (),
) -> Repair:
    """Repair the named collections, or all of them if `names` is empty.

    Ladders go first, because they have less choice: a date can move on to its next seed. Past dates are
    replaced only if `past` is true. If `only_ids` is given, only those puzzles count as faulty.
    """
    found = [read_collection(bank, name) for name in names] if names else read_collections(bank)
    games, options = {one.row.game: load_game(one.row.game) for one in found}, options or RepairOptions()
    options.refuse_unknown(list(games.values()), settings)
    today, done = None if past else today_in(bank, settings), Repair()
    for row in (one.row for one in sorted(found, key=lambda one: not one.is_ladder)):
        work = partial(_repair, row.name, CollectionKind(row.kind), today, options, only_ids)
        try:
            done.add(run_edit(bank, games[row.game], settings, work))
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
) -> Repair:
    """Repair one collection. Dates before `today` are left alone, unless `today` is None."""
    contents = edit.contents(name, kind)
    edit.require_verified(contents)
    faulty = [*contents.quarantined, *contents.out_of_order]
    if only_ids:
        faulty = [slot for slot in faulty if slot.id in only_ids]
    done = Repair(left=[slot for slot in faulty if today and is_past(slot, today)])
    due = [slot for slot in faulty if not (today and is_past(slot, today))]
    if not due:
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
            return Repair(failures=[f"{quoted(name)} is as it was. {unmet} {remedy}"])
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
        log.warning("%s no longer has its lesson at %s.", quoted(name), listed(without_lesson))
    return done


def _remedy(name: str, may_widen: bool) -> str:
    words = f"Run `puzzlefarm repair {shlex.quote(name)}` with a --recipe for each further one to draw on"
    return words + (", or --widen to replace sound neighbours too." if may_widen else ".")
