"""A re-verification's pass over the game's collections, whose puzzles need only differ from one another."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlmodel import Session, select

from puzzlefarm.engine.batches import Noting, unnoted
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
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import (
    IS_CURRENT,
    NOTHING,
    SLOT_FAULTS,
    GameCollections,
    read_game_collections,
    use_of,
)
from puzzlefarm_storage.queries.puzzles import lenient_json
from puzzlefarm_storage.queries.reverifications import NEWLY_BROKEN
from puzzlefarm_storage.tables import Collection, Reverification, Slot

NO_SLOT = 0
"""Slots are numbered from 1."""

_AMENDED = ("solution", "grade", "score", "duplicate_key", "traits", "problems", "evidence", "fingerprint")


class SlotResult(NamedTuple):
    id: str
    recipe: str
    result: str
    problems: list[str]
    message: str | None
    use: Json


@dataclass
class Review:
    checked: list[Slot] = field(default_factory=list)
    """As they are to be stored."""
    news: list[SlotResult] = field(default_factory=list)
    results: Counter[str] = field(default_factory=Counter)
    live: int = 0
    """How many slots were live before."""

    def count_in(self, reverification: Reverification) -> None:
        reverification.checked += len(self.checked)
        reverification.due += len(self.checked)
        reverification.results = dict(Counter(reverification.results) + self.results)
        reverification.slots = [one._asdict() for one in self.news]

    def store(self, session: Session) -> None:
        """The game's lock must be held. A slot that was vetoed or replaced meanwhile stays so."""
        by_number = {slot.number: slot for slot in self.checked}
        names = {slot.collection for slot in self.checked}
        for name in names:
            session.get_one(Collection, name).revision += 1
            for slot in session.exec(select(Slot).where(Slot.collection == name, IS_CURRENT)).all():
                if (checked := by_number.get(slot.number)) and slot.problems != VETOED:
                    slot.sqlmodel_update({key: getattr(checked, key) for key in _AMENDED})


def is_due(slot: Slot, reverification: Reverification) -> bool:
    if slot.problems == VETOED:
        return False
    if reverification.suspect is not None:
        return slot.worker == reverification.suspect
    return reverification.everything or slot.fingerprint != reverification.fingerprint


class Reviewer:
    def __init__(
        self, game: AnyGame, rules: Model, reverification: Reverification, rechecker: Rechecker
    ) -> None:
        self._game, self._rules = game, rules
        self._reverification, self._rechecker = reverification, rechecker

    def review(self, bank: Bank, noting: Noting = unnoted, crashing: Container[int] = ()) -> Review:
        """It only reads the bank. The slots with `crashing` numbers are broken without another check."""
        existing = read_game_collections(bank, self._game.about.name)
        review = Review(live=sum(slot.problems is None for slot in existing.slots))
        found: dict[int, Recheck] = {}
        for slot in existing.slots:
            if is_due(slot, self._reverification):
                noting(slot.number)
                found[slot.number] = crashed(slot) if slot.number in crashing else self._recheck(slot)
        noting(NO_SLOT)
        if found and self._reverification.suspect is None:
            self._dedupe(existing, found)
        review.checked = [slot for slot in existing.slots if slot.number in found]
        for slot in review.checked:
            self._amend(slot, found[slot.number])
        review.results.update(one.result for one in found.values() if one.result != OK)
        review.results[NEWLY_BROKEN] = sum(one.is_newly_broken for one in found.values())
        review.news = _slot_results(existing, found)
        return review

    def _recheck(self, slot: Slot) -> Recheck:
        if slot.solution == NOTHING:
            try:
                puzzle = parse(self._game.about.puzzle, lenient_json(slot.puzzle), "In `puzzle`")
            except BadInput as error:
                return unchanged(slot).broken_by(UNREADABLE, str(error))
            finding = guarded_check(self._game, puzzle, self._rules, None)
            if finding.solution is None:
                return unchanged(slot).broken_by(",".join(finding.problems), finding.message or "")
            slot.solution = json_text(finding.solution.to_dict())
        return self._rechecker.recheck(slot) or unchanged(slot)

    def _dedupe(self, existing: GameCollections, found: dict[int, Recheck]) -> None:
        """Live slots come first, the oldest first, so that one which returns displaces none."""
        keys: set[str] = set()
        index = empty_index(self._game, self._rules)
        for slot in sorted(existing.slots, key=lambda slot: (slot.problems is not None, slot.number)):
            recheck = found.get(slot.number) or unchanged(slot)
            if recheck.result == BROKEN or (slot.problems and slot.number not in found):
                continue
            keyed = recheck if recheck.duplicate_key else slot
            if (outcome := admit(str(keyed.duplicate_key), keyed.traits, keys, index)) != ACCEPTED:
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
    news = []
    for slot in existing.slots:
        recheck = found.get(slot.number) or unchanged(slot)
        problems, message = recheck.problems.split(",") if recheck.problems else [], recheck.message
        if slot.number in misordered:
            problems, message = [OUT_OF_ORDER], f"Its score of {slot.score:g} is out of order in its ladder."
        if problems or recheck.result != OK:
            news.append(SlotResult(slot.id, slot.recipe, recheck.result, problems, message, use_of(slot)))
    return news
