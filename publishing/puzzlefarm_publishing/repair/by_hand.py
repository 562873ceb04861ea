"""Replaces the one level or date that an editor names, even if it is sound or frozen."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from itertools import islice
from math import inf, isfinite
from typing import TypeVar

from puzzlefarm.catalog import load_game
from puzzlefarm.engine.check import guarded_check, read_claim
from puzzlefarm.engine.dedupe import candidate_of
from puzzlefarm.engine.outcomes import ACCEPTED
from puzzlefarm.engine.provenance import Provenance
from puzzlefarm.errors import AnswerIsNo, BadInput, quoted
from puzzlefarm.reading import Entry
from puzzlefarm.records import Record, json_text
from puzzlefarm.settings import Settings
from puzzlefarm_publishing.dates import today_in
from puzzlefarm_publishing.editing.dry_runs import DryRun
from puzzlefarm_publishing.editing.places import slot_at
from puzzlefarm_publishing.editing.report import EditReport, Replacement
from puzzlefarm_publishing.editing.stated_filters import StatedFilters
from puzzlefarm_publishing.editing.transaction import CollectionEdit, Offer, run_edit
from puzzlefarm_publishing.ladders.build import kept_levels
from puzzlefarm_publishing.repair.options import RepairOptions
from puzzlefarm_publishing.repair.replacements import replace_dates, replace_levels
from puzzlefarm_publishing.wording import being_played, listed, where_in_words
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collection_changes import Change
from puzzlefarm_storage.queries.collections import (
    SLOT_FAULTS,
    Bounds,
    CollectionContents,
    former_keys,
    read_collection,
)
from puzzlefarm_storage.tables import CollectionKind, Slot

ResultT = TypeVar("ResultT")

_BY_HAND = "replaced"


def replace_puzzle(
    bank: Bank,
    settings: Settings,
    name: str,
    place: str,
    chosen: Record | None = None,
    force: bool = False,
    dry_run: bool = False,
) -> EditReport:
    """Put `chosen` at a place, or else the next puzzle that fits. `force` waives a ladder's climb."""

    def work(at: _Place) -> EditReport:
        return at.replace(at.slot_for(chosen, force) if chosen else next(at.fitting()))

    return _run(bank, settings, name, place, work, DryRun() if dry_run else None)


def replacement_choices(bank: Bank, settings: Settings, name: str, place: str, count: int) -> list[Slot]:
    """Return up to `count` unsaved slots that fit a place. Raise `AnswerIsNo` if there is none.

    Some are not banked, so name them by their share codes where they have one.
    """

    def work(at: _Place) -> list[Slot]:
        fitting = at.fitting()
        choices = [next(fitting)]
        with suppress(AnswerIsNo):
            choices.extend(islice(fitting, count - 1))
        return choices

    return _run(bank, settings, name, place, work, DryRun())


def _run(
    bank: Bank,
    settings: Settings,
    name: str,
    place: str,
    work: "Callable[[_Place], ResultT]",
    dry: DryRun | None,
) -> ResultT:
    row, today = read_collection(bank, name).row, today_in(bank, settings)

    def attempt(edit: CollectionEdit) -> ResultT:
        return work(_Place(edit, edit.contents(row.name, CollectionKind(row.kind)), place, today))

    return run_edit(bank, load_game(row.game), settings, attempt, dry)


class _Place:
    def __init__(self, edit: CollectionEdit, contents: CollectionContents, typed: str, today: date) -> None:
        self._edit, self._contents, self._today = edit, contents, today
        self._old = slot_at(contents, typed, today)
        edit.require_verified(contents)
        self._others = edit.unique_set(leaving=[self._old])

    def fitting(self) -> Iterator[Slot]:
        """Yield puzzles that fit, until `AnswerIsNo` is raised. None was ever in this collection."""
        edit, contents, old = self._edit, self._contents, self._old
        self._others.refuse({old.duplicate_key, *former_keys(edit.bank, contents.row.name)})
        least, most = self._neighbouring_scores()
        if old.frozen_rules and least > most:
            # The last frozen level belongs to the climb before it, and not to the one that starts afresh.
            contents = CollectionContents(contents.row, contents.slots[: contents.frozen[-1].place])
        while True:
            if contents.is_ladder:
                yield from replace_levels(edit, contents, [old], self._others, RepairOptions())
                continue
            slots, cause = replace_dates(edit, contents, [old], self._others, RepairOptions())
            if cause:
                raise AnswerIsNo(cause)
            yield from slots

    def slot_for(self, record: Record, force: bool) -> Slot:
        """Return a slot for the editor's own choice. Raise `AnswerIsNo` if it cannot have this place."""
        edit, contents, old = self._edit, self._contents, self._old
        name, refusal = quoted(contents.row.name), f"{record.id} cannot go there."
        if record.game != old.game:
            raise BadInput(f"{refusal} It is a {record.game} puzzle, and {name} is of {old.game}.")
        claim = read_claim(Entry(1, record.to_dict() | {"solution": None}))
        finding = guarded_check(edit.game, claim.puzzle, edit.rules, None)
        if finding.problems:
            raise AnswerIsNo(
                f"{refusal} It is {', '.join(finding.problems)}. {finding.message or ''}".rstrip()
            )
        candidate = candidate_of(edit.game, Provenance(edit.settings).sound(claim, finding))
        candidate = StatedFilters(edit, contents).named(candidate, old.recipe)
        if (outcome := self._others.admit(candidate)) != ACCEPTED:
            raise AnswerIsNo(f"{refusal} {SLOT_FAULTS[outcome]}")
        new = edit.slot(old.collection, Offer(candidate), date=old.date, place=old.place, chapter=old.chapter)
        least, most = self._neighbouring_scores()
        breaks_the_climb = least <= most and not least <= new.score <= most
        if not force and (breaks_the_climb or self._newly_out_of_order(new)):
            scores = " and ".join(f"{score:g}" for score in (least, most) if isfinite(score)) or "none"
            raise AnswerIsNo(
                f"{refusal} Its score of {new.score:g} does not fit its chapter or its neighbours' scores: "
                f"{scores}. Choose another, or pass --force."
            )
        return new

    def _neighbouring_scores(self) -> Bounds:
        """Return the scores of the nearest good levels. They are reversed where the climb starts afresh."""
        levels, place = kept_levels(self._contents) if self._contents.is_ladder else [], self._old.place
        below = (level.kept for level in reversed(levels) if level.number < place and level.kept is not None)
        above = (level.kept for level in levels if level.number > place and level.kept is not None)
        return next(below, -inf), next(above, inf)

    def _newly_out_of_order(self, new: Slot) -> list[Slot]:
        contents = self._contents
        before = {slot.place for slot in contents.out_of_order} - {new.place}
        after = CollectionContents(
            contents.row, [new if slot is self._old else slot for slot in contents.slots]
        )
        return [slot for slot in after.out_of_order if slot.place not in before]

    def replace(self, new: Slot) -> EditReport:
        old = self._old
        if new.id == old.id and not old.problems:
            return EditReport(notes=[f"{where_in_words(old)} has that puzzle already."])
        replacement = Replacement(old, new, (old.problems or _BY_HAND).split(","))
        report = EditReport([replacement], warnings=being_played([old], self._today))
        if old.frozen_rules:
            new.frozen_rules = json_text(self._edit.rules.to_dict())
            report.warnings.append(
                f"{where_in_words(old)} is frozen, so players may have it. The new puzzle is frozen too."
            )
        if replacement.loses_a_lesson:
            report.warnings.append(f"{where_in_words(old)} loses its lesson.")
        if misordered := self._newly_out_of_order(new):
            report.warnings.append(
                f"The ladder does not climb at {listed(misordered)}, which `repair` replaces."
            )
        self._edit.commit([Change(self._contents.row, [new], [old])])
        return report
