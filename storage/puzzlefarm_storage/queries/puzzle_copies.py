"""Reads all that the bank knows of one puzzle: each of its copies, its veto, and what checks found."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Text, cast
from sqlalchemy import select as select_columns
from sqlmodel import col, select

from puzzlefarm.models import Json
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.puzzles import IS_LIVE, RECORD_COLUMNS, columns_named, puzzles
from puzzlefarm_storage.tables import Reverification, ReverificationState, Slot, Veto


@dataclass(frozen=True)
class Copies:
    banked: Any | None
    """Its row in stock, with a record's columns and its keys."""
    slots: Sequence[Slot]
    """Its current and retired slots, oldest first."""
    veto: Veto | None


def read_copies(bank: Bank, id_: str) -> Copies:
    in_stock = select_columns(*columns_named([*RECORD_COLUMNS, "duplicate_key", "traits"]))
    with bank.reading() as session:
        live_first = in_stock.where(puzzles.c.id == id_).order_by(IS_LIVE.desc())
        banked = session.connection().execute(live_first).first()
        slots = session.exec(select(Slot).where(Slot.id == id_).order_by(col(Slot.number))).all()
        keys = [one.duplicate_key for one in (banked, *slots) if one]
        veto = session.exec(select(Veto).where(col(Veto.duplicate_key).in_(keys))).first()
    return Copies(banked, slots, veto)


def slot_findings_of(bank: Bank, game: str, id_: str) -> list[tuple[float, Json]]:
    """Return what each finished re-verification reported of the puzzle's slots, with its time."""
    query = select(Reverification).where(
        Reverification.game == game,
        Reverification.state == ReverificationState.DONE,
        cast(col(Reverification.slots), Text).contains(id_),
    )
    with bank.reading() as session:
        rows = session.exec(query.order_by(col(Reverification.id))).all()
    return [(row.ended_at or 0, one) for row in rows for one in row.slots or () if one["id"] == id_]
