"""The page of one puzzle: its board, its figures, where it is used, and what has happened to it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from puzzlefarm.engine.check import judge, with_features
from puzzlefarm.errors import PuzzlefarmError
from puzzlefarm.models import Json
from puzzlefarm.reading import Entry
from puzzlefarm.records import Record
from puzzlefarm_jobs.reverification.slots import frozen_rules_of
from puzzlefarm_monitoring.page.rivals import rival_of
from puzzlefarm_publishing.editing.places import place_of
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import label_of, read_collection, record_in, use_in_words
from puzzlefarm_storage.queries.games import rules_in_bank
from puzzlefarm_storage.queries.puzzles import record_of
from puzzlefarm_storage.queries.references import Copies, read_copies, stored_record
from puzzlefarm_storage.queries.reverifications import history_of, slot_history_of
from puzzlefarm_storage.sql import in_iso
from puzzlefarm_storage.tables import Slot


class Use(NamedTuple):
    """A current slot of the puzzle, with its place and its neighbours in its collection."""

    slot: Slot
    place: str
    is_out_of_order: bool
    before: Slot | None
    after: Slot | None


class Quarantine(NamedTuple):
    """One quarantined copy of the puzzle, which is a slot's or else the stock's."""

    slot: Slot | None
    record: Record
    rival: Record | None


def puzzle_context(bank: Bank, reference: str) -> dict[str, Any]:
    copies = read_copies(bank, reference)
    record, current = copies.record, copies.current
    return {
        "record": record,
        "copies": copies,
        "uses": [_use(bank, slot) for slot in current],
        "quarantines": [_quarantine(bank, one) for one in (*current, copies.banked) if one and one.problems],
        "features": _features(bank, record, current),
        "history": sorted(_history(bank, record, copies)),
    }


def _use(bank: Bank, slot: Slot) -> Use:
    contents = read_collection(bank, slot.collection)
    where = slot.date or "", slot.place
    before = next((one for one in reversed(contents.slots) if (one.date or "", one.place) < where), None)
    after = next((one for one in contents.slots if (one.date or "", one.place) > where), None)
    is_out_of_order = any(one.number == slot.number for one in contents.out_of_order)
    return Use(slot, place_of(contents, slot), is_out_of_order, before, after)


def _quarantine(bank: Bank, copy: Any) -> Quarantine:
    slot = copy if isinstance(copy, Slot) else None
    try:
        rival = rival_of(bank, copy)
    except PuzzlefarmError:
        # The game may no longer be installed, and the rest of the page is still worth showing.
        rival = None
    record = record_in(slot) if slot else record_of(copy)
    return Quarantine(slot, record, stored_record(bank, rival) if rival else None)


def _features(bank: Bank, record: Record, slots: list[Slot]) -> Json:
    """Return the features that are not in the grade. Only a sound puzzle has any."""
    frozen = next((slot for slot in slots if slot.frozen_rules), None)

    def rules_of(game: Any) -> Any:
        return rules_in_bank(bank, game) if frozen is None else frozen_rules_of(game, frozen)

    try:
        verdict = with_features(judge(Entry(1, {"game": record.game, "puzzle": record.puzzle}), rules_of))
    except PuzzlefarmError:
        return {}
    return {name: value for name, value in (verdict.features or {}).items() if name not in record.grade}


def _history(bank: Bank, record: Record, copies: Copies) -> Iterator[tuple[str, str]]:
    """Yield each event's time, and the event in words."""
    for one in history_of(bank, record.id):
        yield one["time"], f"In stock: {_verdict_in_words(one)}"
    last_verdicts: dict[str, str] = {}
    for time, one in slot_history_of(bank, record.game, record.id):
        where = use_in_words(one["use"])
        # A fault that nobody mends is reported again every night.
        if last_verdicts.get(where) != (verdict := _verdict_in_words(one)):
            last_verdicts[where] = verdict
            yield in_iso(time), f"In {where}: {verdict}"
    for slot in (slot for slot in copies.slots if slot.retired_at):
        cause = f", as {slot.problems.replace(',', ', ')}" if slot.problems else ""
        yield in_iso(slot.retired_at or 0), f"Taken out of {slot.collection}, {label_of(slot)}{cause}."
    if copies.veto:
        yield in_iso(copies.veto.created_at), "Vetoed."


def _verdict_in_words(verdict: Json) -> str:
    return f"{', '.join(verdict['problems']) or verdict['result']}. {verdict['message'] or ''}".rstrip()
