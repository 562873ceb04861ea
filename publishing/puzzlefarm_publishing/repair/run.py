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
from puzzlefarm_publishing.editing.transaction import CollectionEdit, run_edit
from puzzlefarm_publishing.ladders.fill import Unmet
from puzzlefarm_publishing.repair.options import RepairOptions
from puzzlefarm_publishing.repair.replacements import new_dates, new_levels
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
    replaced: list[Replacement] = field(default_factory=list)
    left: list[Slot] = field(default_factory=list)
    """Past dates, which stay withdrawn."""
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
    """Those that are named, or all. Ladders go first, as a date can always move on to its next seed."""
    found = [read_collection(bank, name) for name in names] if names else read_collections(bank)
    games, options = {one.row.game: load_game(one.row.game) for one in found}, options or RepairOptions()
    options.refuse_unknown(list(games.values()), settings)
    today, done = None if past else today_in(bank, settings), Repair()
    for row in (one.row for one in sorted(found, key=lambda one: not one.is_ladder)):
        work = partial(_repair, row.name, CollectionKind(row.kind), today, options, only_ids)
        try:
            done.add(run_edit(bank, games[row.game], settings, work))
        except AnswerIsNo as refusal:
            # What is already replaced in other collections must still be reported.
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
    """Dates before `today` are left alone. With `only_ids`, so are all other puzzles."""
    contents = edit.contents(name, kind)
    edit.refuse_unchecked(contents)
    faulty = [
        slot
        for slot in (*contents.quarantined, *contents.out_of_order)
        if slot.id in only_ids or not only_ids
    ]
    done = Repair(left=[slot for slot in faulty if today and is_past(slot, today)])
    due = [slot for slot in faulty if not (today and is_past(slot, today))]
    if not due:
        return done
    # A level that is only out of order stays in the way, so that nobody meets it twice.
    unique_set = edit.unique_set(leaving=(slot for slot in due if slot.problems))
    if contents.is_ladder:
        try:
            added = new_levels(edit, contents, due, unique_set, options)
        except Unmet as unmet:
            remedy = _remedy(name, may_widen=not options.widen)
            return Repair(failures=[f"{quoted(name)} is as it was. {unmet} {remedy}"])
    else:
        added, cause = new_dates(edit, contents, due, unique_set, options)
        if cause:
            lack = f"{counted(len(due) - len(added), 'puzzle')} of {quoted(name)} could not be replaced."
            done.failures.append(f"{lack} {cause} {_remedy(name, may_widen=False)}")
    slots, numbers = {(slot.date, slot.place): slot for slot in contents.slots}, {slot.number for slot in due}
    for new in added:
        old = slots[new.date, new.place]
        problems = old.problems or (OUT_OF_ORDER if old.number in numbers else _IN_THE_WAY)
        done.replaced.append(Replacement(old, new, problems.split(",")))
    edit.commit([Change(contents.row, added, [one.old for one in done.replaced])])
    if untaught := [one.new for one in done.replaced if one.loses_a_lesson]:
        log.warning("%s no longer has its lesson at %s.", quoted(name), listed(untaught))
    return done


def _remedy(name: str, may_widen: bool) -> str:
    words = f"Run `puzzlefarm repair {shlex.quote(name)}` with a --recipe for each further one to draw on"
    return words + (", or --widen to replace sound neighbours too." if may_widen else ".")
