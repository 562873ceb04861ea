"""Pages of banked puzzles for the gallery. Keyset pagination keeps them fast in a bank of any size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from sqlalchemy import Select, select, tuple_

from puzzlefarm.records import Record
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.puzzles import RECORD_COLUMNS, Damaged, columns_named, puzzles, record_of
from puzzlefarm_storage.tables import PuzzleState, Tally

PAGE_SIZE = 12

Order = Literal["newest", "easiest", "hardest"]


class Cursor(NamedTuple):
    """A puzzle's position, which serves for each of the orders."""

    score: float
    number: int


@dataclass(frozen=True)
class Selection:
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


@dataclass(frozen=True)
class GalleryPage:
    records: list[Record]
    earlier: Cursor | None
    later: Cursor | None
    """`earlier` and `later` are the cursors for the neighbouring pages, or None where there is none."""


def gallery_page(bank: Bank, tallies: Sequence[Tally], selection: Selection) -> GalleryPage:
    """Return one page, by reading a page's worth from each recipe's index and merging them."""
    descending = (selection.order != "easiest") != selection.backwards
    with bank.reading() as session:
        connection = session.connection()
        cursors = [
            Cursor(*row)
            for tally in tallies
            if _may_hold(tally, selection)
            for row in connection.execute(_best_few(tally, selection, descending))
        ]
        cursors.sort(
            key=lambda cursor: cursor.number if selection.order == "newest" else cursor, reverse=descending
        )
        shown = cursors[:PAGE_SIZE][:: -1 if selection.backwards else 1]
        query = select(*columns_named(["number", *RECORD_COLUMNS])).where(
            puzzles.c.number.in_([one.number for one in shown])
        )
        rows = {row.number: row for row in connection.execute(query)}
    sides = bool(selection.beyond), len(cursors) > PAGE_SIZE
    has_earlier, has_later = sides[::-1] if selection.backwards else sides
    return GalleryPage(
        [record for cursor in shown if (record := _readable(rows[cursor.number]))],
        shown[0] if shown and has_earlier else None,
        shown[-1] if shown and has_later else None,
    )


def _may_hold(tally: Tally, selection: Selection) -> bool:
    count = tally.live if selection.state == PuzzleState.LIVE else tally.quarantined
    return bool(count) and selection.game in (None, tally.game) and selection.recipe in (None, tally.recipe)


def _best_few(tally: Tally, selection: Selection, descending: bool) -> Select[Any, Any]:
    score, number = puzzles.c.score, puzzles.c.number
    query = select(score, number).where(
        puzzles.c.game == tally.game, puzzles.c.recipe == tally.recipe, puzzles.c.state == selection.state
    )
    if selection.min_score is not None:
        query = query.where(score >= selection.min_score)
    if selection.max_score is not None:
        query = query.where(score <= selection.max_score)
    keys = [number] if selection.order == "newest" else [score, number]
    if selection.beyond:
        here, there = tuple_(*keys), tuple(selection.beyond[-len(keys) :])
        query = query.where(here < there if descending else here > there)
    return query.order_by(*(key.desc() if descending else key for key in keys)).limit(PAGE_SIZE + 1)


def _readable(row: Any) -> Record | None:
    try:
        return record_of(row)
    except Damaged:
        return None
