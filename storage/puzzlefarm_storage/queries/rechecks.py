"""What workers found on checking puzzles again. What changed something stays, as a puzzle's history."""

from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import ColumnElement, delete, func, select, update
from sqlmodel import Session, col

from puzzlefarm.engine.recheck import BROKEN, REGRADED, RESTORED, WRONG_SEED, Recheck, Stored, crashed
from puzzlefarm.models import Json
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.clock import in_iso
from puzzlefarm_storage.queries.puzzles import PAGE, lenient_json, page_of, pages_of, puzzles
from puzzlefarm_storage.queries.ranges import Lease, held_range
from puzzlefarm_storage.queries.reverifications import due_puzzles
from puzzlefarm_storage.sql import insert_rows
from puzzlefarm_storage.tables import Range, Reverification, Row

STORED_COLUMNS = (
    "id", "recipe", "seed", "share", "puzzle", "solution", "grade", "extras",
    "score", "duplicate_key", "traits", "problems", "job",
)  # fmt: skip
NEWLY_BROKEN = "newly_broken"

rechecks = Row.metadata.tables["rechecks"]


def stored_puzzles(bank: Bank, reverification: Reverification, numbers: range) -> list[Stored]:
    pages = pages_of(bank, STORED_COLUMNS, due_puzzles(reverification, numbers[-1]), after=numbers.start - 1)
    return [row for page in pages for row in page]


def hand_in_checks(bank: Bank, lease: Lease, reached: int, checked: int, found: Sequence[Recheck]) -> bool:
    """Take in what was found up to the puzzle number `reached`. The rest becomes a range of its own."""
    with bank.writing() as session:
        row = held_range(session, lease)
        if row is not None:
            _take_in(session, row, reached, checked, found)
        return row is not None


def conclude_crashed_check(session: Session, row: Range) -> None:
    """For a range of one puzzle, whose check has twice killed or hung a child."""
    found = list(map(crashed, page_of(session, STORED_COLUMNS, row.first - 1, puzzles.c.number == row.first)))
    _take_in(session, row, row.last, len(found), found)


def _take_in(session: Session, row: Range, reached: int, checked: int, found: Sequence[Recheck]) -> None:
    _insert(session, row.owner, found)
    this = update(Reverification).where(col(Reverification.id) == row.owner)
    session.connection().execute(this.values(checked=col(Reverification.checked) + checked))
    if reached < row.last:
        session.add(Range(kind=row.kind, owner=row.owner, first=reached + 1, last=row.last))
    session.delete(row)


def _insert(session: Session, reverification: int, found: Iterable[Recheck]) -> None:
    insert_rows(
        session, rechecks, (*Recheck._fields, "reverification"), [(*one, reverification) for one in found]
    )


def replace_rechecks(session: Session, reverification: int, amended: Sequence[Recheck]) -> None:
    if amended:
        these = rechecks.c.number.in_([one.number for one in amended])
        session.connection().execute(
            delete(rechecks).where(rechecks.c.reverification == reverification, these)
        )
        _insert(session, reverification, amended)


def page_of_rechecks(
    session: Session, reverification: int, after: int, *conditions: ColumnElement[bool]
) -> list[Recheck]:
    query = select(*rechecks.c[Recheck._fields]).where(
        rechecks.c.reverification == reverification, rechecks.c.number > after, *conditions
    )
    return list(
        map(Recheck._make, session.connection().execute(query.order_by(rechecks.c.number).limit(PAGE)))
    )


def rechecks_of(
    bank: Bank, reverification: int, *conditions: ColumnElement[bool], after: int = 0
) -> Iterator[Recheck]:
    while True:
        with bank.reading() as session:
            page = page_of_rechecks(session, reverification, after, *conditions)
        yield from page
        if len(page) < PAGE:
            return
        after = page[-1].number


def count_results(session: Session, reverification: int) -> dict[str, int]:
    result = rechecks.c.result
    kinds = {name: result == name for name in (REGRADED, BROKEN, RESTORED)}
    kinds[NEWLY_BROKEN] = (result == BROKEN) & rechecks.c.old_problems.is_(None)
    counts = select(*(func.count().filter(kind) for kind in kinds.values()))
    row = session.connection().execute(counts.where(rechecks.c.reverification == reverification)).one()
    return dict(zip(kinds, row, strict=True))


def count_unsound(session: Session, reverification: int) -> int:
    """The live puzzles that it would quarantine, but for a bad machine's, which no deploy explains."""
    found = rechecks.c.reverification == reverification, rechecks.c.problems != WRONG_SEED
    query = select(func.count()).where(*found, rechecks.c.old_problems.is_(None))
    return session.connection().execute(query).scalar_one()


IS_NEWS = rechecks.c.result.in_([REGRADED, RESTORED]) | rechecks.c.problems.is_distinct_from(
    rechecks.c.old_problems
)


def history_of(bank: Bank, id_: str) -> list[Json]:
    """The verdicts that changed something about a puzzle, oldest first."""
    numbers = select(puzzles.c.number).where(puzzles.c.id == id_)
    query = (
        select(rechecks, col(Reverification.fingerprint))
        .join(Reverification, col(Reverification.id) == rechecks.c.reverification)
        .where(rechecks.c.number.in_(numbers), rechecks.c.applied_at.is_not(None), IS_NEWS)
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
