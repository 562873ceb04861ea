"""Pages of banked puzzles for the gallery. Keyset pagination keeps them fast in a bank of any size."""

import heapq
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Select, select, tuple_

from puzzlefarm.records import Record
from puzzlefarm.settings import Settings
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.puzzles import RECORD_COLUMNS, Damaged, columns_named, puzzles, record_of
from puzzlefarm_storage.queries.scopes import Scope, scope_of
from puzzlefarm_storage.tables import PuzzleState, Tally

PAGE_SIZE = 12
MOST_EXAMINED, MOST_SECONDS = 50_000, 1.0
"""A filter stops at whichever of these it reaches first, even if the page is not full."""
_LARGEST_BATCH = 500

Order = Literal["newest", "easiest", "hardest"]


class Cursor(NamedTuple):
    """A puzzle's position, which serves for each of the orders."""

    score: float
    number: int


@dataclass(frozen=True)
class GallerySelection:
    """The filters, order and position of a gallery page."""

    game: str | None = None
    recipe: str | None = None
    state: str = PuzzleState.LIVE
    min_score: float | None = None
    max_score: float | None = None
    order: Order = "newest"
    """If the score has bounds, this must be an order by score, so that one index serves both."""
    beyond: Cursor | None = None
    backwards: bool = False
    """Whether to return the page before `beyond` instead of the one after it."""
    where: Sequence[str] = ()
    """Conditions on features. Like `recipe`, they need a `game`."""


@dataclass(frozen=True)
class GalleryPage:
    records: list[Record]
    earlier: Cursor | None
    later: Cursor | None
    """`earlier` and `later` are the cursors for the neighbouring pages, or None where there is none."""
    stopped_after: int | None = None
    """How many puzzles a filter examined, if it reached its limit before it had filled the page."""


def gallery_page(
    bank: Bank, settings: Settings, tallies: Sequence[Tally], selection: GallerySelection
) -> GalleryPage:
    """Return one page, by merging the recipes' indexes until it is full or a filter reaches its limit.

    Raises `BadInput` for a recipe or a filter that `export` would refuse.
    """
    scope = scope_of(bank, settings, selection.game, selection.recipe, selection.where, selection.state)
    holders = [one for one in tallies if _may_hold(one, selection) and scope.may_hold(one.recipe)]
    descending = (selection.order != "easiest") != selection.backwards
    with bank.reading() as session:
        connection = session.connection()
        rows = heapq.merge(
            *(_rows_of(connection, one, selection, descending, scope) for one in holders),
            key=lambda row: row.number if selection.order == "newest" else (row.score, row.number),
            reverse=descending,
        )
        scan = _scan(rows, scope)
        shown = scan.found[:: -1 if selection.backwards else 1]
        query = select(*columns_named(["number", *RECORD_COLUMNS])).where(
            puzzles.c.number.in_([one.number for one in shown])
        )
        whole_rows = {row.number: row for row in connection.execute(query)}
    sides = scan.first if selection.beyond else None, scan.onward
    earlier, later = sides[::-1] if selection.backwards else sides
    return GalleryPage(
        [record for cursor in shown if (record := _readable(whole_rows[cursor.number]))],
        earlier,
        later,
        scan.examined if scan.onward and len(shown) < PAGE_SIZE else None,
    )


class _Scan(NamedTuple):
    found: list[Cursor]
    examined: int
    first: Cursor | None
    onward: Cursor | None
    """The last puzzle that this page covers, or None if no later page can have any."""


def _scan(rows: Iterator[Any], scope: Scope) -> _Scan:
    found: list[Cursor] = []
    examined, first, last = 0, None, None
    deadline = time.monotonic() + MOST_SECONDS
    for row in rows:
        if scope.wanted and examined and (examined >= MOST_EXAMINED or time.monotonic() > deadline):
            return _Scan(found, examined, first, last)
        cursor = Cursor(row.score, row.number)
        if scope.matches(row):
            if len(found) == PAGE_SIZE:
                return _Scan(found, examined, first, last)
            found.append(cursor)
        examined, first, last = examined + 1, first or cursor, cursor
    return _Scan(found, examined, first, None)


def _rows_of(
    connection: Connection, tally: Tally, selection: GallerySelection, descending: bool, scope: Scope
) -> Iterator[Any]:
    """Yield a recipe's rows in order. Batches start small, since most recipes give a page few rows."""
    beyond, size = selection.beyond, PAGE_SIZE + 1
    tested = columns_named(["recipe", "puzzle", "solution", "grade"]) if scope.wanted else []
    while True:
        query = _in_order(tally, selection, descending, beyond).add_columns(*tested)
        batch = connection.execute(query.limit(size)).all()
        yield from batch
        if len(batch) < size:
            return
        beyond, size = Cursor(batch[-1].score, batch[-1].number), min(2 * size, _LARGEST_BATCH)


def _may_hold(tally: Tally, selection: GallerySelection) -> bool:
    count = tally.live if selection.state == PuzzleState.LIVE else tally.quarantined
    return bool(count) and selection.game in (None, tally.game)


def _in_order(
    tally: Tally, selection: GallerySelection, descending: bool, beyond: Cursor | None
) -> Select[Any]:
    score, number = puzzles.c.score, puzzles.c.number
    query = select(score, number).where(
        puzzles.c.game == tally.game, puzzles.c.recipe == tally.recipe, puzzles.c.state == selection.state
    )
    if selection.min_score is not None:
        query = query.where(score >= selection.min_score)
    if selection.max_score is not None:
        query = query.where(score <= selection.max_score)
    keys = [number] if selection.order == "newest" else [score, number]
    if beyond:
        here, there = tuple_(*keys), tuple(beyond[-len(keys) :])
        query = query.where(here < there if descending else here > there)
    return query.order_by(*(key.desc() if descending else key for key in keys))


def _readable(row: Any) -> Record | None:
    try:
        return record_of(row)
    except Damaged:
        return None
