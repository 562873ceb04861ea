"""Writes banked puzzles in bulk, and reads them back as rows or records."""

from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from heapq import merge
from itertools import chain
from math import inf
from typing import Any

from pydantic_core import from_json
from sqlalchemy import ColumnElement, case, func, literal_column, select
from sqlmodel import Session, col

from puzzlefarm.engine.dedupe import Candidate
from puzzlefarm.errors import AnswerIsNo
from puzzlefarm.models import Json
from puzzlefarm.records import Record
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.engines import plain_rows
from puzzlefarm_storage.sql import encode_rows, insert_encoded
from puzzlefarm_storage.tables import BankModel, Puzzle, PuzzleState, Slot

PAGE = 2000
_SMALLEST_PAGE = 20

puzzles = BankModel.metadata.tables[str(Puzzle.__tablename__)]

# The state is a literal, because the database uses its partial index of live rows only for a literal.
IS_LIVE = col(Puzzle.state) == literal_column(f"'{PuzzleState.LIVE}'")

# The state decides whether a puzzle is live, even in a row that was edited by hand.
_PROBLEMS = case((IS_LIVE, None), else_=func.coalesce(puzzles.c.problems, "unknown")).label("problems")

CONTENT_COLUMNS = ("id", "recipe", "seed", "share", "puzzle", "solution", "grade", "extras")
RECORD_COLUMNS = (*CONTENT_COLUMNS, "game", "problems", "evidence")
_ADMITTED_COLUMNS = (*Candidate._fields, "game", "state", "fingerprint", "job", "worker")
_STOCK_COLUMNS = (*Candidate._fields, "problems", "job", "worker")

Origin = tuple[str, int | None, str | None]
"""The rules fingerprint under which a puzzle was checked, and the job and worker that made it."""


DAMAGED = "damaged"
QUARANTINE = "quarantine"
"""The key that marks a record which must not be played."""


class Damaged(AnswerIsNo):
    """A live row cannot be read."""


def encode_puzzles(session: Session, game: str, found: Iterable[tuple[Candidate, Origin]]) -> Sequence[Any]:
    """Return a row for each, as `insert_puzzles` takes it."""
    live = PuzzleState.LIVE.value
    return encode_rows(session, [(*one, game, live, *origin) for one, origin in found])


def insert_puzzles(session: Session, rows: Sequence[Any]) -> None:
    insert_encoded(session, puzzles, _ADMITTED_COLUMNS, rows)


def live_duplicate_keys(session: Session, keys: Sequence[str]) -> dict[str, Sequence[Any]]:
    """Return those of `keys` that a live puzzle has, each with that puzzle's recipe, seed and share code."""
    if session.get_bind().dialect.name == "sqlite":
        among = "IN (SELECT value FROM json_each(?))"
        values: Any = '["' + '","'.join(keys) + '"]'
    else:
        among, values = "= ANY(%s::text[])", "{" + ",".join(keys) + "}"
    columns = "duplicate_key, recipe, seed, share"
    query = f"SELECT {columns} FROM puzzles WHERE state = 'live' AND duplicate_key {among}"
    rows = session.connection().exec_driver_sql(query, (values,)).all() if keys else ()
    return {row[0]: row[1:] for row in rows}


def live_in(game: str, recipe: str) -> list[ColumnElement[bool]]:
    """Return the conditions that select a recipe's live puzzles."""
    return [puzzles.c.game == game, puzzles.c.recipe == recipe, IS_LIVE]


def columns_named(columns: Sequence[str | ColumnElement[Any]]) -> list[ColumnElement[Any]]:
    """Resolve names to columns of `puzzles`. `problems` is NULL exactly for the live rows."""
    by_name = {**puzzles.c, "problems": _PROBLEMS}
    return [by_name[column] if isinstance(column, str) else column for column in columns]


def page_of(
    session: Session,
    columns: Sequence[str | ColumnElement[Any]],
    after: int,
    *conditions: ColumnElement[bool],
    size: int | None = None,
) -> Sequence[Any]:
    """Return the page of rows after the number `after`, each with its `number` and `columns`."""
    query = select(*columns_named(["number", *columns])).where(puzzles.c.number > after, *conditions)
    query = query.order_by(puzzles.c.number).limit(size or PAGE)
    row_type = _row_type(tuple(query.selected_columns.keys()))
    return list(map(row_type._make, plain_rows(session.connection(), query)))


@cache
def _row_type(names: tuple[str, ...]) -> Any:
    # Pickle could not find this class by its name, and rows are sent between a worker's processes.
    members = {"__slots__": (), "__reduce__": lambda row: (_row_of, (names, tuple(row)))}
    return type("PuzzleRow", (namedtuple("PuzzleRow", names),), members)


def _row_of(names: tuple[str, ...], values: tuple[Any, ...]) -> Any:
    return _row_type(names)._make(values)


def pages_of(
    bank: Bank,
    columns: Sequence[str | ColumnElement[Any]],
    *conditions: ColumnElement[bool],
    after: int = 0,
    size: int | None = None,
) -> Iterator[Sequence[Any]]:
    """Yield pages in order of admission. Each has its own transaction, so a slow reader holds none open."""
    while True:
        with bank.reading() as session:
            page = page_of(session, columns, after, *conditions, size=size)
        if page:
            yield page
        if len(page) < (size or PAGE):
            return
        after = page[-1].number


def lenient_json(text: str) -> Json:
    """Parse a stored JSON object. Damaged text is returned under the key `DAMAGED`, so it can be shown."""
    try:
        value = from_json(text)
    except (TypeError, ValueError):
        value = None
    return value if isinstance(value, dict) else {DAMAGED: str(text)}


def record_of(row: Any) -> Record:
    """Build a record from a puzzle's or a slot's row. Raise `Damaged` if a live row cannot be read."""
    puzzle, solution, grade = lenient_json(row.puzzle), lenient_json(row.solution), lenient_json(row.grade)
    extras = lenient_json(row.extras) if row.extras else {}
    if row.problems is not None:
        extras[QUARANTINE] = {"problems": row.problems.split(","), **lenient_json(row.evidence or "{}")}
    elif DAMAGED in puzzle or DAMAGED in solution or DAMAGED in grade or DAMAGED in extras:
        raise Damaged(f"The banked puzzle {row.id} is damaged. Run `puzzlefarm reverify --all`.")
    return Record(row.id, row.game, row.recipe, row.seed, row.share, puzzle, solution, grade, extras)


def banked_records(
    bank: Bank,
    game: str | None = None,
    recipe: str | None = None,
    state: str = PuzzleState.LIVE,
    on_damage: Callable[[Damaged], None] | None = None,
) -> Iterator[Record]:
    """Yield records in order of admission. A damaged row raises, unless `on_damage` is there to take it."""
    return records_of(banked_rows(bank, game, None if recipe is None else [recipe], state), on_damage)


def banked_rows(
    bank: Bank,
    game: str | None,
    recipes: Sequence[str] | None,
    state: str,
    after: int = 0,
    size: int | None = None,
) -> Iterator[Any]:
    """Yield the rows after the number `after`, each with a record's columns and its duplicate key.

    They come in order of admission, and about `size` are read at a time.
    """
    columns, size = (*RECORD_COLUMNS, "duplicate_key"), min(size or PAGE, PAGE)
    conditions = [puzzles.c.state == state] + [puzzles.c.game == game] * (game is not None)
    if recipes is None:
        return chain.from_iterable(pages_of(bank, columns, *conditions, after=after, size=size))
    # Each recipe is read by its own index, since one query for several would sort them all for every page.
    size = max(size // max(1, len(recipes)), min(size, _SMALLEST_PAGE))
    paged = (
        pages_of(bank, columns, *conditions, puzzles.c.recipe == one, after=after, size=size)
        for one in recipes
    )
    return merge(*map(chain.from_iterable, paged), key=lambda row: row.number)


def keys_in_collections(bank: Bank, game: str | None) -> set[str]:
    """Return the duplicate keys of the puzzles that ladders and calendars hold today."""
    conditions = [col(Slot.retired_at).is_(None), *[col(Slot.game) == game] * (game is not None)]
    with bank.reading() as session:
        rows = plain_rows(session.connection(), select(col(Slot.duplicate_key)).where(*conditions))
    return {key for (key,) in rows}


def records_of(rows: Iterable[Any], on_damage: Callable[[Damaged], None] | None = None) -> Iterator[Record]:
    """Yield the rows' records. A damaged row raises, unless `on_damage` is there to take it."""
    for row in rows:
        try:
            yield record_of(row)
        except Damaged as damage:
            if on_damage is None:
                raise
            on_damage(damage)


def newest_record(bank: Bank, game: str, recipe: str) -> Record | None:
    query = select(*columns_named(RECORD_COLUMNS)).where(*live_in(game, recipe))
    with bank.reading() as session:
        row = session.connection().execute(query.order_by(puzzles.c.number.desc()).limit(1)).first()
    return None if row is None else record_of(row)


def stock_of(bank: Bank, game: str, recipe: str, least: float, most: float) -> Iterator[Any]:
    """Yield the rows of a recipe's live puzzles whose scores are within these bounds, oldest first."""
    conditions = live_in(game, recipe)
    conditions += [puzzles.c.score >= least] * (least > -inf) + [puzzles.c.score <= most] * (most < inf)
    return chain.from_iterable(pages_of(bank, _STOCK_COLUMNS, *conditions))
