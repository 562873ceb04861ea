"""Reads ladders and calendars from the bank.

`CollectionContents` has each slot's whole record. An outline of `SlotSummary` rows has no records, and is
cheap enough to read at every scrape of the metrics.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby
from math import inf
from typing import Generic, NamedTuple, TypeVar

from sqlalchemy import ColumnElement
from sqlalchemy import select as select_columns
from sqlmodel import Session, col, select

from puzzlefarm.conditions import filtered_name
from puzzlefarm.engine.ladder_order import LevelScore, out_of_order
from puzzlefarm.engine.outcomes import DUPLICATE, LOOKALIKE
from puzzlefarm.engine.recheck import VETOED
from puzzlefarm.errors import AnswerIsNo, quoted, unknown
from puzzlefarm.models import Json
from puzzlefarm.records import Record
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.puzzles import record_of
from puzzlefarm_storage.tables import Collection, CollectionKind, Slot, Veto

IS_CURRENT = col(Slot.retired_at).is_(None)
NOTHING = "null"
"""What is stored as the solution and the grade of an adopted puzzle that has none."""
SLOT_FAULTS = {
    DUPLICATE: "It is sound, but the same as another level or date.",
    LOOKALIKE: "It is sound, but too like another level or date.",
    VETOED: "An editor has vetoed it.",
}

Bounds = tuple[float, float]
"""The least and the greatest score, both included."""
UNBOUNDED: Bounds = (-inf, inf)


def bounds_of(min_score: float | None, max_score: float | None) -> Bounds:
    return -inf if min_score is None else min_score, inf if max_score is None else max_score


class SlotSummary(NamedTuple):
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
    frozen_rules: str | None = None
    id: str = ""


SlotT_co = TypeVar("SlotT_co", bound=Slot | SlotSummary, covariant=True)


@dataclass(frozen=True)
class CollectionOutline(Generic[SlotT_co]):
    """A collection with its slots or their summaries, in order of level or date."""

    row: Collection
    slots: Sequence[SlotT_co]

    @property
    def is_ladder(self) -> bool:
        return self.row.kind == CollectionKind.LADDER

    @property
    def quarantined(self) -> list[SlotT_co]:
        return [slot for slot in self.slots if slot.problems is not None]

    def quarantined_from(self, today: date) -> list[SlotT_co]:
        """Return the quarantined slots that players would still meet. Past dates are simply withdrawn."""
        return [slot for slot in self.quarantined if not is_past(slot, today)]

    @property
    def frozen(self) -> list[SlotT_co]:
        return [slot for slot in self.slots if slot.frozen_rules is not None]

    @property
    def out_of_order(self) -> list[SlotT_co]:
        """The levels whose scores do not fit the ladder's order or their chapter's bounds.

        Frozen levels are passed over, and the climb is judged afresh after them.
        """
        if not self.is_ladder:
            return []
        chapters = self.row.plan.get("chapters", ())
        bounds = {one["name"]: bounds_of(one["min_score"], one["max_score"]) for one in chapters}
        levels = [LevelScore(slot.chapter, None, bounds.get(slot.chapter, UNBOUNDED)) for slot in self.slots]
        found: set[int] = set()
        for is_frozen, run in groupby(enumerate(self.slots), key=lambda pair: bool(pair[1].frozen_rules)):
            if not is_frozen:
                scores = {index: slot.score for index, slot in run if not slot.problems}
                found |= out_of_order([one._replace(score=scores.get(at)) for at, one in enumerate(levels)])
        return [self.slots[index] for index in sorted(found)]


class CollectionContents(CollectionOutline[Slot]):
    """A collection with the whole record of each slot."""

    def with_filter(self, slot: Slot) -> Slot:
        """Return the slot as a recheck must see it: with any filter spelled out in its recipe's name.

        A share code holds the values of the unfiltered recipe. Only the collection knows the filter.
        """
        stored = self.row.definitions.get(slot.recipe, {})
        if "where" not in stored:
            return slot
        return Slot(
            **slot.model_dump(exclude={"recipe"}), recipe=filtered_name(stored["parent"], stored["where"])
        )

    def refuse_gaps(self) -> None:
        """Raise `AnswerIsNo` if a ladder lacks one of its levels."""
        for level, slot in enumerate(self.slots if self.is_ladder else (), 1):
            if slot.place != level:
                raise AnswerIsNo(
                    f"Level {level} of {quoted(self.row.name)} is missing from the database. "
                    "Restore a backup, or build the ladder again with --rebuild."
                )


@dataclass(frozen=True)
class GameCollections:
    """All of one game's collections and vetoes, as they were at one moment."""

    collections: Sequence[CollectionContents]
    vetoes: Sequence[Veto]

    @property
    def slots(self) -> list[Slot]:
        return [slot for contents in self.collections for slot in contents.slots]

    @property
    def revisions(self) -> tuple[object, ...]:
        """A value that changes whenever one of the game's collections or vetoes does."""
        return _revisions([contents.row for contents in self.collections], self.vetoes)


def _revisions(rows: Sequence[Collection], vetoes: Sequence[Veto]) -> tuple[object, ...]:
    return [(row.name, row.revision) for row in rows], [veto.id for veto in vetoes]


def revisions_in(session: Session, game: str) -> tuple[object, ...]:
    """Return the value that `GameCollections.revisions` would have now."""
    return _revisions(collection_rows(session, game), _vetoes(session, game))


def collection_rows(session: Session, game: str | None = None) -> list[Collection]:
    """Return the collections that are not dropped, sorted by name."""
    rows = session.exec(select(Collection).where(~col(Collection.is_dropped)))
    return sorted((row for row in rows if game in (None, row.game)), key=lambda row: row.name)


def _vetoes(session: Session, game: str) -> Sequence[Veto]:
    return session.exec(select(Veto).where(Veto.game == game).order_by(Veto.id)).all()


def contents_in(session: Session, row: Collection, *conditions: ColumnElement[bool]) -> CollectionContents:
    """Read a collection's current slots, or those of them that meet `conditions`."""
    query = select(Slot).where(Slot.collection == row.name, IS_CURRENT, *conditions)
    return CollectionContents(row, in_order(session.exec(query)))


def in_order(slots: Iterable[Slot]) -> list[Slot]:
    return sorted(slots, key=lambda slot: (slot.date or "", slot.place))


def read_game_collections(bank: Bank, game: str) -> GameCollections:
    with bank.snapshot() as session:
        collections = [contents_in(session, row) for row in collection_rows(session, game)]
        return GameCollections(collections, _vetoes(session, game))


def read_collections(bank: Bank) -> list[CollectionContents]:
    with bank.snapshot() as session:
        return [contents_in(session, row) for row in collection_rows(session)]


def read_revisions(bank: Bank) -> dict[str, int]:
    """Return the revision of each collection that is not dropped, by name."""
    query = select(Collection.name, Collection.revision).where(~col(Collection.is_dropped))
    with bank.reading() as session:
        return dict(session.exec(query).all())


def folded_name(name: str) -> str:
    """Return what is equal for two spellings of one collection's name."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def _named(name: str, rows: Iterable[Collection]) -> Collection | None:
    return next((row for row in rows if folded_name(row.name) == folded_name(name)), None)


def find_collection(bank: Bank, name: str) -> Collection | None:
    """Find a collection by its name in any letter case, even if it was dropped."""
    with bank.reading() as session:
        return _named(name, session.exec(select(Collection)))


def read_collection(
    bank: Bank, name: str, day: date | None = None, place: int | None = None
) -> CollectionContents:
    """Read a collection, or one day or place of it, by its name in any letter case.

    Raises `BadInput` if there is no such collection.
    """
    only = [col(Slot.date) == str(day)] * (day is not None) + [col(Slot.place) == place] * (place is not None)
    with bank.snapshot() as session:
        rows = collection_rows(session)
        if found := _named(name, rows):
            return contents_in(session, found, *only)
    raise unknown("collection", name, [row.name for row in rows])


def former_slots(bank: Bank, name: str) -> set[tuple[str | None, int, str]]:
    """Return the date, place and puzzle id of each of the collection's retired slots."""
    query = select(Slot.date, Slot.place, Slot.id).where(Slot.collection == name, ~IS_CURRENT)
    with bank.reading() as session:
        return {(day, place, id_) for day, place, id_ in session.exec(query)}


def former_keys(bank: Bank, name: str) -> set[str]:
    """Return the duplicate keys of the collection's retired slots."""
    with bank.reading() as session:
        return set(session.exec(select(Slot.duplicate_key).where(Slot.collection == name, ~IS_CURRENT)))


def record_in(slot: Slot) -> Record:
    """Return a slot's record, with its level and chapter or its date and skip among the extras."""
    record = record_of(slot)
    in_calendar: Json = {"date": slot.date, "skip": slot.skip}
    where = in_calendar if slot.date else {"level": slot.place, "chapter": slot.chapter}
    return replace(
        record,
        solution={} if slot.solution == NOTHING else record.solution,
        grade={} if slot.grade == NOTHING else record.grade,
        extras=where | record.extras,
    )


def is_past(slot: Slot | SlotSummary, today: date) -> bool:
    return slot.date is not None and slot.date < today.isoformat()


def label_of(slot: Slot | SlotSummary) -> str:
    """Return a slot's name for messages: its date or its level."""
    return slot.date or f"level {slot.place}"


def use_of(slot: Slot | SlotSummary) -> Json:
    """Return a slot's location for JSON reports: its collection, and its date or level."""
    return {"collection": slot.collection} | ({"date": slot.date} if slot.date else {"level": slot.place})


def use_in_words(use: Json) -> str:
    """Say where a puzzle is used: its collection, and its date or level."""
    where = use.get("date") or f"level {use['level']}"
    return f"{use['collection']}, {where}{', frozen' if use.get('frozen') else ''}"


_SUMMARIES = (
    select_columns(*(getattr(Slot, name) for name in SlotSummary._fields))
    .where(IS_CURRENT)
    .order_by(col(Slot.date), col(Slot.place))
)


def read_outlines(bank: Bank, only_kept: bool = False) -> list[CollectionOutline[SlotSummary]]:
    outlines = []
    with bank.snapshot() as session:
        for row in (row for row in collection_rows(session) if row.keep_ahead or not only_kept):
            found = session.connection().execute(_SUMMARIES.where(col(Slot.collection) == row.name))
            outlines.append(CollectionOutline(row, list(map(SlotSummary._make, found))))
    return outlines
