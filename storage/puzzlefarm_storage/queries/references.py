"""Finds a stored puzzle by a reference, which is its id or its share code.

The bank may hold several copies of a puzzle: in stock, in a slot, and in retired slots. A quarantine marks
only some of them, so the copies are read together.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import select as select_columns
from sqlalchemy import union_all
from sqlmodel import Session, col, or_, select

from puzzlefarm.engine.maker import rebuild
from puzzlefarm.engine.recheck import VETOED
from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.records import ID_LENGTH, Record, is_puzzle_id, valid_id
from puzzlefarm.share_codes import parse_share
from puzzlefarm_storage.bank import Bank, NotFound
from puzzlefarm_storage.queries.collections import IS_CURRENT, SLOT_FAULTS, record_in
from puzzlefarm_storage.queries.puzzles import (
    IS_LIVE,
    QUARANTINE,
    RECORD_COLUMNS,
    columns_named,
    puzzles,
    record_of,
)
from puzzlefarm_storage.tables import Puzzle, Slot, Veto


@dataclass(frozen=True)
class Copies:
    """All that the bank holds of one puzzle. There is at least one copy."""

    banked: Any | None
    """Its row in stock, with a record's columns and its keys."""
    slots: Sequence[Slot]
    """Its current and retired slots, oldest first."""
    veto: Veto | None

    @property
    def current(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.retired_at is None]

    @property
    def record(self) -> Record:
        """Its record, with `QUARANTINE` among the extras if it must not be played."""
        banked, current = self.banked, sorted(self.current, key=lambda slot: not slot.problems)
        # A current slot decides whether the puzzle is fit. Stock comes next, since it too is re-verified.
        if banked and not (current and bool(current[-1].problems) != bool(banked.problems)):
            record = record_of(banked)
        else:
            record = record_in((current or self.slots)[-1])
        if self.veto and QUARANTINE not in record.extras and not any(slot.frozen_rules for slot in current):
            quarantine = {"problems": [VETOED], "message": SLOT_FAULTS[VETOED]}
            return replace(record, extras=record.extras | {QUARANTINE: quarantine})
        return record


def read_copies(bank: Bank, reference: str) -> Copies:
    """Raise `NotFound` if the bank has no copy, and `BadInput` for text that is no reference."""
    in_stock = select_columns(*columns_named([*RECORD_COLUMNS, "duplicate_key", "traits"]))
    with bank.reading() as session:
        if id_ := _id_of_share(session, reference) if ":" in reference else valid_id(reference):
            live_first = in_stock.where(puzzles.c.id == id_).order_by(IS_LIVE.desc()).limit(1)
            banked = session.connection().execute(live_first).first()
            slots = session.exec(select(Slot).where(Slot.id == id_).order_by(col(Slot.number))).all()
            if keys := [one.duplicate_key for one in (banked, *slots) if one]:
                vetoes = select(Veto).where(or_(Veto.id == id_, col(Veto.duplicate_key).in_(keys)))
                return Copies(banked, slots, session.exec(vetoes).first())
    name = f"the id {id_}" if id_ else f"the share code {quoted(reference)}"
    raise NotFound(f"No puzzle in {bank.name} has {name}.")


def stored_record(bank: Bank, reference: str) -> Record:
    """Return the record of `read_copies`. This never runs a game's code."""
    return read_copies(bank, reference).record


def stored_or_rebuilt(bank: Bank, reference: str) -> Record:
    """Return the stored puzzle, or else make that of a share code."""
    try:
        return stored_record(bank, reference)
    except NotFound:
        if ":" not in reference:
            raise
    return rebuild(reference)


def _id_of_share(session: Session, code: str) -> str | None:
    """Look a share code up. Its check is the start of the puzzle's id, so the index of ids serves."""
    share = parse_share(code)
    first, last = (share.check.ljust(ID_LENGTH, digit) for digit in "0f")
    if not is_puzzle_id(first):
        return None
    copies = (select(one.id, one.share).where(col(one.id).between(first, last)) for one in (Puzzle, Slot))
    rows: Sequence[Any] = session.connection().execute(union_all(*copies)).all()
    for row in rows:
        with suppress(BadInput):
            if row.share and parse_share(row.share) == share:
                return str(row.id)
    return None


def unfit_ids_and_keys(bank: Bank) -> set[str]:
    """Return the ids of quarantined slots, and the ids and duplicate keys of vetoes.

    Such a puzzle's copy in stock may still be live.
    """
    in_slots = select(Slot.id).where(IS_CURRENT, col(Slot.problems).is_not(None))
    with bank.reading() as session:
        query = union_all(in_slots, select(Veto.id), select(Veto.duplicate_key))
        return set(session.connection().scalars(query))
