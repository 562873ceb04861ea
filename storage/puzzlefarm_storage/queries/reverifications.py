"""Queries on re-verifications and their rechecks.

A recheck says how a puzzle differs from its stored row. Those that changed something are kept as the puzzle's
history.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Text, and_, cast, delete, func, true, update
from sqlalchemy import select as select_columns
from sqlmodel import Session, col, select

from puzzlefarm.engine.recheck import BROKEN, REGRADED, RESTORED, Recheck, Stored
from puzzlefarm.models import Json
from puzzlefarm.recipes import Definition
from puzzlefarm_storage.bank import Bank, NotFound
from puzzlefarm_storage.queries.games import lock_game
from puzzlefarm_storage.queries.names import recipes_in
from puzzlefarm_storage.queries.puzzles import CONTENT_COLUMNS, IS_LIVE, PAGE, lenient_json, pages_of, puzzles
from puzzlefarm_storage.queries.ranges import Lease, drop_ranges, held_range
from puzzlefarm_storage.queries.watermark import last_checked_under
from puzzlefarm_storage.sql import in_iso, insert_rows, now
from puzzlefarm_storage.tables import (
    BankModel,
    Puzzle,
    Range,
    RangeKind,
    Reverification,
    ReverificationState,
)

IS_UNDER_WAY = col(Reverification.state).in_((ReverificationState.QUEUED, ReverificationState.RUNNING))
IS_HELD_WORKER_CHECK = and_(
    col(Reverification.state) == ReverificationState.HELD, col(Reverification.suspect).is_not(None)
)
KINDS = (RangeKind.CHECK, RangeKind.SETTLE)
STORED_COLUMNS = (*CONTENT_COLUMNS, "score", "duplicate_key", "traits", "problems", "job")
NEWLY_BROKEN = "newly_broken"
_TOO_MANY_TO_LIST = 10_000
"""Each recheck adds two numbers to a statement, and SQLite allows 32,766."""

rechecks = BankModel.metadata.tables["rechecks"]

IS_CHANGE = rechecks.c.result.in_([REGRADED, RESTORED]) | rechecks.c.problems.is_distinct_from(
    rechecks.c.old_problems
)
"""The condition for a recheck that changes a puzzle's grade, state or problems."""


def due_puzzles(reverification: Reverification, up_to: int | None = None) -> ColumnElement[bool]:
    """Return the condition for the puzzles that a re-verification checks.

    To stop at a lower number, pass `up_to`. Given a second bound instead, SQLite may use the looser one.
    """
    last = reverification.last if up_to is None else min(up_to, reverification.last)
    conditions = [col(Puzzle.game) == reverification.game, col(Puzzle.number) <= last]
    if reverification.suspect is not None:
        conditions.append(col(Puzzle.worker) == reverification.suspect)
    elif not reverification.everything:
        conditions.append(last_checked_under(reverification.game) != reverification.fingerprint)
    return and_(*conditions)


def stored_definitions(session: Session, game: str) -> dict[str, Definition]:
    """Return the definitions that the bank holds for a game's recipes."""
    return {name: one for name, one in recipes_in(session, game).items() if one}


def under_way_in(session: Session, game: str) -> Sequence[Reverification]:
    """Return a game's queued and running re-verifications, oldest first."""
    query = select(Reverification).where(Reverification.game == game, IS_UNDER_WAY)
    return session.exec(query.order_by(col(Reverification.id))).all()


def read_definitions(bank: Bank, game: str) -> dict[str, Definition]:
    with bank.reading() as session:
        return stored_definitions(session, game)


def lock_reverification(session: Session, reverification_id: int) -> Reverification:
    """Lock the re-verification's game, and return the re-verification as it is now."""
    game = session.exec(select(Reverification.game).where(Reverification.id == reverification_id)).one()
    lock_game(session, game)
    return session.get_one(Reverification, reverification_id, populate_existing=True)


def end_reverification(
    session: Session, reverification: Reverification, state: ReverificationState, reason: str | None = None
) -> None:
    """Put a re-verification in a final state, and drop its ranges."""
    reverification.state, reverification.reason, reverification.ended_at = state, reason, now(session)
    drop_ranges(session, and_(col(Range.kind).in_(KINDS), col(Range.owner) == reverification.id))


def read_reverification(bank: Bank, reverification_id: int) -> Reverification:
    with bank.reading() as session:
        if row := session.get(Reverification, reverification_id):
            return row
    raise NotFound(f"There is no re-verification {reverification_id}.")


def reverifications_under_way(bank: Bank, games: Sequence[str]) -> list[Reverification]:
    with bank.reading() as session:
        return [one for game in games for one in under_way_in(session, game)]


class ReverificationTimes(NamedTuple):
    """Times for the health findings, each by game."""

    first_requested: dict[str, float]
    last_quarantined: dict[str, float]
    """When a re-verification that put live puzzles in quarantine last ended."""


def reverification_times(bank: Bank) -> ReverificationTimes:
    first = select(Reverification.game, func.min(Reverification.created_at))
    last = select(Reverification.game, func.max(Reverification.ended_at)).where(
        Reverification.state == ReverificationState.DONE,
        col(Reverification.results)[NEWLY_BROKEN].as_integer() > 0,
    )
    with bank.reading() as session:
        rows = (session.connection().execute(query.group_by(Reverification.game)) for query in (first, last))
        return ReverificationTimes(*({game: time or 0.0 for game, time in found} for found in rows))


def stored_puzzles(bank: Bank, reverification: Reverification, numbers: range) -> list[Stored]:
    """Return the rows of the due puzzles among `numbers`."""
    pages = pages_of(bank, STORED_COLUMNS, due_puzzles(reverification, numbers[-1]), after=numbers.start - 1)
    return [row for page in pages for row in page]


def hand_in_checks(bank: Bank, lease: Lease, reached: int, checked: int, found: Sequence[Recheck]) -> bool:
    """Record a check range's results. Return False if its lease was lost."""
    with bank.writing() as session:
        if not bank.file:
            # Other hand-ins would wait while this commit is flushed. If a crash of the server loses it, the
            # range is still there and is checked again. Any later commit that waits flushes this one too.
            session.connection().exec_driver_sql("SET LOCAL synchronous_commit = off")
        row = held_range(session, lease)
        if row is not None:
            record_checks(session, row, reached, checked, found)
        return row is not None


def record_checks(session: Session, row: Range, reached: int, checked: int, found: Sequence[Recheck]) -> None:
    """Store the rechecks up to the number `reached`, and delete the range. The rest becomes a new range."""
    _insert(session, row.owner, found)
    if reached < row.last:
        session.add(Range(kind=row.kind, owner=row.owner, first=reached + 1, last=row.last))
    session.delete(row)
    session.flush()
    # This goes last, because it locks a row that every other hand-in needs until the commit.
    this = update(Reverification).where(col(Reverification.id) == row.owner)
    session.connection().execute(this.values(checked=col(Reverification.checked) + checked))


def _insert(session: Session, reverification: int, found: Iterable[Recheck]) -> None:
    rows = [(*one, reverification) for one in found]
    insert_rows(session, rechecks, (*Recheck._fields, "reverification"), rows)


def replace_rechecks(session: Session, reverification: int, amended: Sequence[Recheck]) -> None:
    if amended:
        session.connection().execute(delete(rechecks).where(rows_of(reverification, amended)))
        _insert(session, reverification, amended)


def rows_of(reverification: int, found: Sequence[Recheck]) -> ColumnElement[bool]:
    """Return the condition that selects the stored rows of these rechecks."""
    numbers = [one.number for one in found]
    return and_(rechecks.c.reverification == reverification, rechecks.c.number.in_(numbers))


def page_of_rechecks(
    session: Session, reverification: int, after: int, *conditions: ColumnElement[bool]
) -> list[Recheck]:
    query = select_columns(*rechecks.c[Recheck._fields]).where(
        rechecks.c.reverification == reverification, rechecks.c.number > after, *conditions
    )
    rows = session.connection().execute(query.order_by(rechecks.c.number).limit(PAGE))
    return list(map(Recheck._make, rows))


def rechecks_of(
    bank: Bank, reverification: int, *conditions: ColumnElement[bool], after: int = 0
) -> Iterator[Recheck]:
    """Yield a re-verification's rechecks in order of admission, reading a page at a time."""
    while True:
        with bank.reading() as session:
            page = page_of_rechecks(session, reverification, after, *conditions)
        yield from page
        if len(page) < PAGE:
            return
        after = page[-1].number


def possible_duplicates(bank: Bank, reverification: int) -> ColumnElement[bool]:
    """Return a condition that selects at least the puzzles which the rechecks could make duplicates.

    A unique index keeps the stored keys of live puzzles distinct. So only the puzzles that return from
    quarantine or get a new key can clash, with each other or with the live puzzles that have their keys now.
    If they are too many to list, the condition selects every puzzle.
    """
    key = rechecks.c.duplicate_key
    stored_key = select_columns(puzzles.c.duplicate_key).where(puzzles.c.number == rechecks.c.number)
    is_new = (rechecks.c.result == RESTORED) | (key != stored_key.scalar_subquery())
    holder = select_columns(puzzles.c.number).where(IS_LIVE, puzzles.c.duplicate_key == key)
    query = select_columns(rechecks.c.number, holder.scalar_subquery()).where(
        rechecks.c.reverification == reverification, rechecks.c.result != BROKEN, is_new
    )
    with bank.reading() as session:
        pairs = session.connection().execute(query.limit(_TOO_MANY_TO_LIST)).all()
    numbers = {number for pair in pairs for number in pair if number is not None}
    return puzzles.c.number.in_(numbers) if len(pairs) < _TOO_MANY_TO_LIST else true()


def count_results(session: Session, reverification: int) -> dict[str, int]:
    result = rechecks.c.result
    kinds = {name: result == name for name in (REGRADED, BROKEN, RESTORED)}
    kinds[NEWLY_BROKEN] = (result == BROKEN) & rechecks.c.old_problems.is_(None)
    counts = select_columns(*(func.count().filter(kind) for kind in kinds.values()))
    row = session.connection().execute(counts.where(rechecks.c.reverification == reverification)).one()
    return dict(zip(kinds, row, strict=True))


def history_of(bank: Bank, id_: str) -> list[Json]:
    """Return the applied rechecks that changed a puzzle, oldest first."""
    numbers = select_columns(puzzles.c.number).where(puzzles.c.id == id_)
    query = (
        select_columns(rechecks, col(Reverification.fingerprint))
        .join(Reverification, col(Reverification.id) == rechecks.c.reverification)
        .where(rechecks.c.number.in_(numbers), rechecks.c.applied_at.is_not(None), IS_CHANGE)
        .order_by(rechecks.c.reverification)
    )
    with bank.reading() as session:
        rows = session.connection().execute(query).all()
    return [
        {
            "time": in_iso(row.applied_at),
            "result": row.result,
            "problems": row.problems.split(",") if row.problems else [],
            "message": row.message,
            "old_grade": lenient_json(row.old_grade),
            "fingerprint": row.fingerprint,
        }
        for row in rows
    ]


def slot_history_of(bank: Bank, game: str, id_: str) -> list[tuple[float, Json]]:
    """Return what each finished re-verification reported of a puzzle's slots, with its time."""
    query = select(Reverification).where(
        Reverification.game == game,
        Reverification.state == ReverificationState.DONE,
        cast(col(Reverification.slots), Text).contains(id_),
    )
    with bank.reading() as session:
        rows = session.exec(query.order_by(col(Reverification.id))).all()
    return [(row.ended_at or 0, one) for row in rows for one in row.slots or () if one["id"] == id_]
