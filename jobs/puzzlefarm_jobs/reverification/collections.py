"""Re-verifies the slots of a game's ladders and calendars.

A slot has its own copy of its record. It must differ from the game's other slots, but not from banked
puzzles. `Reviewer.review` works in memory:

1. Check each slot that is due.
2. Find duplicates and lookalikes among all slots. A check of a blocked worker skips this step.
3. Update the loaded slots, and list those that are not ok or are out of order in their ladder.

`finalize` calls `Review.store` in its last transaction. A dry run or a held-back run never does.
"""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlmodel import Session, select

from puzzlefarm.engine.batches import OnItem, ignore_item
from puzzlefarm.engine.check import UNREADABLE, guarded_check
from puzzlefarm.engine.dedupe import admit, empty_index
from puzzlefarm.engine.ladder_order import OUT_OF_ORDER
from puzzlefarm.engine.outcomes import ACCEPTED
from puzzlefarm.engine.recheck import BROKEN, OK, VETOED, Recheck, Rechecker, crashed, unchanged
from puzzlefarm.errors import BadInput
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Json, Model, parse
from puzzlefarm.records import json_text
from puzzlefarm_jobs.reverification.apply import evidence_of
from puzzlefarm_jobs.reverification.slots import recheck_slot
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import (
    IS_CURRENT,
    NOTHING,
    SLOT_FAULTS,
    CollectionContents,
    GameCollections,
    read_game_collections,
    use_of,
)
from puzzlefarm_storage.queries.puzzles import lenient_json
from puzzlefarm_storage.queries.reverifications import NEWLY_BROKEN
from puzzlefarm_storage.tables import Collection, Reverification, Slot

NO_SLOT = 0
"""The number that a worker reports while it is checking no slot. Slots are numbered from 1."""

_AMENDED = ("solution", "grade", "score", "duplicate_key", "traits", "problems", "evidence", "fingerprint")


class SlotResult(NamedTuple):
    """A report's entry for a slot that is not simply ok.

    `use` names its collection, and its level or date. It also says if that is frozen.
    """

    id: str
    recipe: str
    result: str
    problems: list[str]
    message: str | None
    use: Json


@dataclass
class Review:
    """The result of checking a game's collections, before it is stored."""

    checked: list[Slot] = field(default_factory=list)
    """The checked slots, with the values that are to be stored."""
    slot_results: list[SlotResult] = field(default_factory=list)
    results: Counter[str] = field(default_factory=Counter)
    live: int = 0
    """How many slots were live before the check."""

    def count_in(self, reverification: Reverification) -> None:
        """Add the slots' counts and results to the re-verification's own."""
        reverification.checked += len(self.checked)
        reverification.due += len(self.checked)
        reverification.results = dict(Counter(reverification.results) + self.results)
        reverification.slots = [one._asdict() for one in self.slot_results]

    def store(self, session: Session) -> None:
        """Write the checked slots, except any vetoed, frozen or replaced meanwhile. Lock the game first."""
        by_number = {slot.number: slot for slot in self.checked}
        names = {slot.collection for slot in self.checked}
        for name in names:
            session.get_one(Collection, name).revision += 1
            for slot in session.exec(select(Slot).where(Slot.collection == name, IS_CURRENT)).all():
                checked = by_number.get(slot.number)
                if checked and slot.problems != VETOED and slot.frozen_rules == checked.frozen_rules:
                    slot.sqlmodel_update({key: getattr(checked, key) for key in _AMENDED})


def is_due(slot: Slot, reverification: Reverification) -> bool:
    """Return whether this re-verification checks the slot."""
    if slot.problems == VETOED:
        return False
    if reverification.suspect is not None:
        return slot.worker == reverification.suspect
    return reverification.everything or slot.fingerprint != reverification.fingerprint


class Reviewer:
    """Checks the slots of one game for one re-verification."""

    def __init__(
        self, game: AnyGame, rules: Model, reverification: Reverification, rechecker: Rechecker
    ) -> None:
        self._game, self._rules = game, rules
        self._reverification, self._rechecker = reverification, rechecker

    def review(self, bank: Bank, noting: OnItem = ignore_item, crashing: Container[int] = ()) -> Review:
        """Check the slots that are due, without writing to the bank.

        `noting` is told each slot's number, so that a crash can be blamed on it. Slots whose numbers are in
        `crashing` count as broken without another check.
        """
        existing = read_game_collections(bank, self._game.about.name)
        review = Review(live=sum(slot.problems is None for slot in existing.slots))
        found: dict[int, Recheck] = {}
        for contents in existing.collections:
            for slot in (slot for slot in contents.slots if is_due(slot, self._reverification)):
                noting(slot.number)
                found[slot.number] = (
                    crashed(slot) if slot.number in crashing else self._recheck(contents, slot)
                )
        noting(NO_SLOT)
        if found and self._reverification.suspect is None:
            self._dedupe(existing, found)
        review.checked = [slot for slot in existing.slots if slot.number in found]
        for slot in review.checked:
            self._amend(slot, found[slot.number])
        review.results.update(one.result for one in found.values() if one.result != OK)
        review.results[NEWLY_BROKEN] = sum(one.is_newly_broken for one in found.values())
        review.slot_results = _slot_results(existing, found)
        return review

    def _recheck(self, contents: CollectionContents, slot: Slot) -> Recheck:
        """Check one slot. An adopted puzzle that has no solution is solved first."""
        if slot.solution == NOTHING:
            try:
                puzzle = parse(self._game.about.puzzle, lenient_json(slot.puzzle), "In `puzzle`")
            except BadInput as error:
                return unchanged(slot).broken_by(UNREADABLE, str(error))
            finding = guarded_check(self._game, puzzle, self._rules, None)
            if finding.solution is None:
                return unchanged(slot).broken_by(",".join(finding.problems), finding.message or "")
            slot.solution = json_text(finding.solution.to_dict())
        return recheck_slot(self._game, self._rechecker, contents, slot) or unchanged(slot)

    def _dedupe(self, existing: GameCollections, found: dict[int, Recheck]) -> None:
        """Add to `found` the slots that are too like an earlier one.

        Frozen slots go first, and are never too like another. Live ones follow, oldest first, so a restored
        slot never displaces a live one.
        """
        keys: set[str] = set()
        index = empty_index(self._game, self._rules)
        for slot in sorted(
            existing.slots, key=lambda one: (not one.frozen_rules, bool(one.problems), one.number)
        ):
            recheck = found.get(slot.number) or unchanged(slot)
            if recheck.result == BROKEN or (slot.problems and slot.number not in found):
                continue
            keyed = recheck if recheck.duplicate_key else slot
            if slot.frozen_rules:
                keys.add(str(keyed.duplicate_key))
                if index and keyed.traits:
                    index.add(bytes.fromhex(keyed.traits))
            elif (outcome := admit(str(keyed.duplicate_key), keyed.traits, keys, index)) != ACCEPTED:
                found[slot.number] = recheck.broken_by(outcome, SLOT_FAULTS[outcome])

    def _amend(self, slot: Slot, recheck: Recheck) -> None:
        if self._reverification.suspect is None:
            slot.fingerprint = str(self._reverification.fingerprint)
        if recheck.result == BROKEN:
            slot.problems, slot.evidence = recheck.problems, evidence_of(recheck.message, recheck.rival)
        elif recheck.grade is not None:
            values = {name: getattr(recheck, name) for name in ("grade", "score", "duplicate_key", "traits")}
            slot.sqlmodel_update(values | {"problems": None, "evidence": None})


def _slot_results(existing: GameCollections, found: dict[int, Recheck]) -> list[SlotResult]:
    misordered = {slot.number for contents in existing.collections for slot in contents.out_of_order}
    slot_results = []
    for slot in existing.slots:
        recheck = found.get(slot.number) or unchanged(slot)
        problems, message = recheck.problems.split(",") if recheck.problems else [], recheck.message
        if slot.number in misordered:
            problems, message = [OUT_OF_ORDER], f"Its score of {slot.score:g} is out of order in its ladder."
        if problems or recheck.result != OK:
            use = use_of(slot) | ({"frozen": True} if slot.frozen_rules else {})
            slot_results.append(SlotResult(slot.id, slot.recipe, recheck.result, problems, message, use))
    return slot_results
