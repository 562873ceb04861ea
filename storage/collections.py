"""Ladders and calendars: read whole, and changed in one transaction."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from math import inf
from typing import Generic, NamedTuple, TypeVar

from sqlmodel import Session, col, select

from puzzlefarm.climbs import Rung, out_of_order
from puzzlefarm.errors import AnswerIsNo, BadInput, quoted, unknown
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Json, Model
from puzzlefarm.outcomes import DUPLICATE, LOOKALIKE
from puzzlefarm.rechecking import VETOED
from puzzlefarm.records import Record
from storage.bank import Bank
from storage.bulk import insert_unless_there
from storage.clock import now
from storage.games import enrol_game, lock_game
from storage.puzzles import record_of
from storage.tables import Collection, CollectionKind, Slot, Veto

IS_CURRENT = col(Slot.retired_at).is_(None)
NOTHING = "null"
"""The solution and the grade of an adopted puzzle that has none."""
SLOT_FAULTS = {
    DUPLICATE: "It is sound, but the same as another level or date.",
    LOOKALIKE: "It is sound, but too like another level or date.",
    VETOED: "An editor has vetoed it.",
}


class Overtaken(Exception):
    """Another command has changed the game's collections since they were read."""


class Entry(NamedTuple):
    """A slot without its record."""

    collection: str
    date: str | None
    place: int
    chapter: str | None
    skip: int | None
    recipe: str
    score: float
    problems: str | None
    fingerprint: str

    @property
    def label(self) -> str:
        return self.date or f"level {self.place}"


SlotT_co = TypeVar("SlotT_co", bound=Slot | Entry, covariant=True)


@dataclass(frozen=True)
class Outline(Generic[SlotT_co]):
    """A collection with its slots or their entries, in its own order."""

    row: Collection
    slots: Sequence[SlotT_co]

    @property
    def is_ladder(self) -> bool:
        return self.row.kind == CollectionKind.LADDER

    @property
    def quarantined(self) -> list[SlotT_co]:
        return [slot for slot in self.slots if slot.problems is not None]

    @property
    def out_of_order(self) -> list[SlotT_co]:
        if not self.is_ladder:
            return []
        bounds = {one["name"]: _bounds_of(one) for one in self.row.plan.get("chapters", ())}
        rungs = [
            Rung(slot.chapter, None if slot.problems else slot.score, bounds.get(slot.chapter, (-inf, inf)))
            for slot in self.slots
        ]
        return [self.slots[index] for index in sorted(out_of_order(rungs))]


class Contents(Outline[Slot]):
    """With every record."""

    def refuse_gaps(self) -> None:
        for level, slot in enumerate(self.slots if self.is_ladder else (), 1):
            if slot.place != level:
                raise AnswerIsNo(
                    f"Level {level} of {quoted(self.row.name)} is missing from the database. "
                    "Restore a backup, or build the ladder again with --rebuild."
                )


def _bounds_of(chapter: Json) -> tuple[float, float]:
    least, most = chapter["min_score"], chapter["max_score"]
    return -inf if least is None else least, inf if most is None else most


@dataclass(frozen=True)
class Shelf:
    """All of one game's collections and vetoes, as they were at one moment."""

    collections: Sequence[Contents]
    vetoes: Sequence[Veto]

    @property
    def slots(self) -> list[Slot]:
        return [slot for contents in self.collections for slot in contents.slots]

    @property
    def stamp(self) -> tuple[object, ...]:
        return _stamp([contents.row for contents in self.collections], self.vetoes)


def _stamp(rows: Sequence[Collection], vetoes: Sequence[Veto]) -> tuple[object, ...]:
    return [(row.name, row.revision) for row in rows], [veto.id for veto in vetoes]


def collection_rows(session: Session, game: str | None = None) -> list[Collection]:
    rows = session.exec(select(Collection).where(~col(Collection.is_dropped)))
    return sorted((row for row in rows if game in (None, row.game)), key=lambda row: row.name)


def _vetoes(session: Session, game: str) -> Sequence[Veto]:
    return session.exec(select(Veto).where(Veto.game == game).order_by(Veto.id)).all()


def _contents(session: Session, row: Collection) -> Contents:
    query = select(Slot).where(Slot.collection == row.name, IS_CURRENT)
    return Contents(row, sorted(session.exec(query), key=lambda slot: (slot.date or "", slot.place)))


def shelf_in(session: Session, game: str) -> Shelf:
    return Shelf([_contents(session, row) for row in collection_rows(session, game)], _vetoes(session, game))


def read_shelf(bank: Bank, game: str) -> Shelf:
    with bank.snapshot() as session:
        return shelf_in(session, game)


def read_collections(bank: Bank) -> list[Contents]:
    with bank.snapshot() as session:
        return [_contents(session, row) for row in collection_rows(session)]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def find_collection(bank: Bank, name: str) -> Collection | None:
    """In any letter case, and even if it was dropped."""
    with bank.reading() as session:
        return next(
            (row for row in session.exec(select(Collection)) if _folded(row.name) == _folded(name)), None
        )


def read_collection(bank: Bank, name: str) -> Contents:
    with bank.snapshot() as session:
        rows = collection_rows(session)
        for row in rows:
            if _folded(row.name) == _folded(name):
                return _contents(session, row)
    raise unknown("collection", name, [row.name for row in rows])


def former_slots(bank: Bank, name: str) -> set[tuple[str | None, int, str]]:
    """The date, the place and the id of each puzzle that was replaced."""
    query = select(Slot.date, Slot.place, Slot.id).where(Slot.collection == name, ~IS_CURRENT)
    with bank.reading() as session:
        return {(day, place, id_) for day, place, id_ in session.exec(query)}


@dataclass(frozen=True)
class Change:
    row: Collection
    """With the plan and the definitions that it is to have. It is made if it does not exist."""
    added: Sequence[Slot] = ()
    retired: Sequence[Slot] = ()
    amended: Sequence[Slot] = ()


def commit_changes(
    bank: Bank,
    game: AnyGame,
    rules: Model,
    seen: Shelf,
    changes: Sequence[Change],
    vetoes: Sequence[Veto] = (),
) -> None:
    """All or nothing. Raises `Overtaken` unless the game's collections are still as `seen`."""
    name = game.about.name
    with bank.writing() as session:
        enrol_game(session, game, rules)
        if _stamp(collection_rows(session, name), _vetoes(session, name)) != seen.stamp:
            raise Overtaken
        for veto in vetoes:
            veto.created_at = now(session)
            session.merge(veto)
        for change in changes:
            _commit(session, change)


def _commit(session: Session, change: Change) -> None:
    wanted = change.row
    insert_unless_there(session, Collection(name=wanted.name, game=wanted.game, kind=wanted.kind))
    row = session.get_one(Collection, wanted.name, with_for_update=True, populate_existing=True)
    if row.game != wanted.game and not row.is_dropped:
        raise BadInput(f"{quoted(row.name)} has just become a {row.kind} of {row.game}. Choose another name.")
    row.game, row.kind, row.plan, row.definitions = wanted.game, wanted.kind, wanted.plan, wanted.definitions
    if wanted.version > row.version:
        row.version, row.digest = wanted.version, wanted.digest
    row.revision, row.is_dropped, time = row.revision + 1, False, now(session)
    for slot in change.retired:
        slot.retired_at = time
    session.add_all([*change.retired, *change.amended, *change.added])


def drop_collection(bank: Bank, row: Collection) -> None:
    """Its records can still be shown, and its name keeps its version."""
    with bank.writing() as session:
        lock_game(session, row.game)
        contents, time = _contents(session, session.get_one(Collection, row.name)), now(session)
        contents.row.is_dropped, contents.row.revision = True, contents.row.revision + 1
        for slot in contents.slots:
            slot.retired_at = time


def version_for(bank: Bank, seen: Collection, digest: str) -> int:
    """The version of the pack that has this digest: the last one, or else the next."""
    with bank.writing() as session:
        lock_game(session, seen.game)
        row = session.get_one(Collection, seen.name)
        if row.revision != seen.revision:
            raise Overtaken
        if row.digest != digest:
            row.version, row.digest = row.version + 1, digest
        return row.version


def record_in(slot: Slot) -> Record:
    """With its level and chapter, or its date and skip."""
    record = record_of(slot)
    where = (
        {"date": slot.date, "skip": slot.skip}
        if slot.date
        else {"level": slot.place, "chapter": slot.chapter}
    )
    return replace(
        record,
        solution={} if slot.solution == NOTHING else record.solution,
        grade={} if slot.grade == NOTHING else record.grade,
        extras=where | record.extras,
    )


def is_past(slot: Slot | Entry, today: date) -> bool:
    return slot.date is not None and slot.date < today.isoformat()


def use_of(slot: Slot | Entry) -> Json:
    """How a report names a slot."""
    return {"collection": slot.collection} | ({"date": slot.date} if slot.date else {"level": slot.place})


def slot_with_id(bank: Bank, id_: str) -> Slot | None:
    """A current one if there is any, else one that was replaced."""
    query = select(Slot).where(Slot.id == id_).order_by(IS_CURRENT.desc(), col(Slot.number).desc())
    with bank.reading() as session:
        return session.exec(query).first()
