"""Finds a stored puzzle by its id or its share code. Nothing here generates one.

The bank may hold several copies of a puzzle: in stock, in a slot, and in retired slots. A quarantine marks
only some of them, so the copies are read together.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sqlalchemy import select as select_columns
from sqlalchemy import union_all
from sqlmodel import Session, col, or_, select

from puzzlefarm.engine.recheck import VETOED
from puzzlefarm.errors import BadInput
from puzzlefarm.records import ID_LENGTH, Record, is_puzzle_id, valid_id
from puzzlefarm.share_codes import parse_share
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import IS_CURRENT, SLOT_FAULTS, record_in
from puzzlefarm_storage.queries.puzzles import IS_LIVE, RECORD_COLUMNS, columns_named, puzzles, record_of
from puzzlefarm_storage.tables import Puzzle, Slot, Veto

QUARANTINE = "quarantine"
"""The key that marks a record which must not be played."""


def stored_record(bank: Bank, reference: str) -> Record | None:
    """Return the puzzle of an id or a share code, with `QUARANTINE` among its extras if it is unfit.

    Raises `BadInput` for text that is neither.
    """
    with bank.reading() as session:
        id_ = _id_of_share(session, reference) if ":" in reference else valid_id(reference)
        return None if id_ is None else _record(session, id_)


def _record(session: Session, id_: str) -> Record | None:
    in_stock = select_columns(*columns_named([*RECORD_COLUMNS, "duplicate_key"])).where(puzzles.c.id == id_)
    banked = session.connection().execute(in_stock.order_by(IS_LIVE.desc()).limit(1)).first()
    slots = session.exec(select(Slot).where(Slot.id == id_).order_by(col(Slot.number).desc())).all()
    current = sorted((one for one in slots if one.retired_at is None), key=lambda one: bool(one.problems))
    # A current slot says whether the puzzle is fit. Stock speaks next, since it too is re-verified.
    if banked and not (current and bool(current[0].problems) != bool(banked.problems)):
        record, key = record_of(banked), banked.duplicate_key
    elif slots:
        slot = (current or slots)[0]
        record, key = record_in(slot), slot.duplicate_key
    else:
        return None
    vetoes = select(Veto.id).where(or_(Veto.id == id_, Veto.duplicate_key == key))
    is_frozen = any(slot.frozen_rules for slot in current)
    if QUARANTINE not in record.extras and not is_frozen and session.exec(vetoes).first():
        quarantine = {"problems": [VETOED], "message": SLOT_FAULTS[VETOED]}
        return replace(record, extras=record.extras | {QUARANTINE: quarantine})
    return record


def _id_of_share(session: Session, code: str) -> str | None:
    """A code's check is the start of its puzzle's id, so the index of ids finds the few that may have it."""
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
