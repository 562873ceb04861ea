"""Banked puzzles: written in bulk, and read back as records."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydantic_core import from_json
from sqlalchemy import ColumnElement, Select, literal_column, select
from sqlalchemy import Row as Values
from sqlmodel import Session, col

from puzzlefarm.admission import Candidate
from puzzlefarm.errors import BadInput
from puzzlefarm.records import Record
from storage.bank import Bank
from storage.bulk import insert_rows
from storage.tables import Puzzle, PuzzleState, Row

PAGE = 2000

puzzles = Row.metadata.tables[str(Puzzle.__tablename__)]

# Written out, since only then does the database see that its index of live rows applies.
IS_LIVE = col(Puzzle.state) == literal_column(f"'{PuzzleState.LIVE}'")

RECORD_COLUMNS = ("id", "game", "recipe", "seed", "share", "puzzle", "solution", "grade", "extras")
_ADMITTED_COLUMNS = (*Candidate._fields, "game", "state", "fingerprint", "job", "worker")

Origin = tuple[str, int | None, str | None]
"""The rules fingerprint that passed a puzzle, and the job and worker that made it."""


def insert_puzzles(session: Session, game: str, admitted: Iterable[tuple[Candidate, Origin]]) -> None:
    live = PuzzleState.LIVE.value
    insert_rows(
        session, puzzles, _ADMITTED_COLUMNS, [(*one, game, live, *origin) for one, origin in admitted]
    )


def live_duplicate_keys(session: Session, keys: Sequence[str]) -> set[str]:
    """Those of `keys` that a live puzzle has."""
    if session.get_bind().dialect.name == "sqlite":
        among = "IN (SELECT value FROM json_each(?))"
        values: Any = '["' + '","'.join(keys) + '"]'
    else:
        among, values = "= ANY(%s::text[])", "{" + ",".join(keys) + "}"
    query = f"SELECT duplicate_key FROM puzzles WHERE state = 'live' AND duplicate_key {among}"
    return set(session.connection().exec_driver_sql(query, (values,)).scalars()) if keys else set()


def page_of(
    session: Session, columns: Sequence[str], after: int, *conditions: ColumnElement[bool]
) -> Sequence[Values[Any]]:
    """The next rows in order of admission, each with its `number` and `columns`."""
    query = select(*puzzles.c[("number", *columns)]).where(puzzles.c.number > after, *conditions)
    return session.connection().execute(query.order_by(puzzles.c.number).limit(PAGE)).all()


def rows_of(bank: Bank, columns: Sequence[str], *conditions: ColumnElement[bool]) -> Iterator[Values[Any]]:
    """Page by page, so that memory stays constant and a slow reader holds no transaction open."""
    after = 0
    while True:
        with bank.reading() as session:
            page = page_of(session, columns, after, *conditions)
        yield from page
        if len(page) < PAGE:
            return
        after = page[-1].number


def record_of(row: Values[Any]) -> Record:
    try:
        puzzle, solution, grade = from_json(row.puzzle), from_json(row.solution), from_json(row.grade)
        extras = dict(from_json(row.extras)) if row.extras else {}
    except (TypeError, ValueError) as error:
        raise BadInput(f"The banked puzzle {row.id} is damaged: {error}.") from None
    return Record(row.id, row.game, row.recipe, row.seed, row.share, puzzle, solution, grade, extras)


def banked_records(
    bank: Bank, game: str | None = None, recipe: str | None = None, state: str = PuzzleState.LIVE
) -> Iterator[Record]:
    wanted = {"game": game, "recipe": recipe, "state": state}
    conditions = [puzzles.c[name] == value for name, value in wanted.items() if value is not None]
    return map(record_of, rows_of(bank, RECORD_COLUMNS, *conditions))


def banked_record(bank: Bank, id_: str) -> Record | None:
    query = select(*puzzles.c[RECORD_COLUMNS]).where(puzzles.c.id == id_)
    return _first_record(bank, query.order_by(IS_LIVE.desc()))


def newest_record(bank: Bank, game: str, recipe: str) -> Record | None:
    query = select(*puzzles.c[RECORD_COLUMNS]).where(
        puzzles.c.game == game, puzzles.c.recipe == recipe, IS_LIVE
    )
    return _first_record(bank, query.order_by(puzzles.c.number.desc()))


def _first_record(bank: Bank, query: Select[Any]) -> Record | None:
    with bank.reading() as session:
        row = session.connection().execute(query.limit(1)).first()
    return None if row is None else record_of(row)
