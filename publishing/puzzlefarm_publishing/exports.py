"""Selects the records of the bank's stock, or of a collection, for `export` and for the service."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice
from typing import Any, NamedTuple

from puzzlefarm.errors import BadInput, quoted, unknown
from puzzlefarm.records import Record
from puzzlefarm.settings import Settings
from puzzlefarm_publishing.wording import listed
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import read_collection, record_in
from puzzlefarm_storage.queries.names import banked_game, banked_recipes
from puzzlefarm_storage.queries.puzzles import Damaged, banked_rows, keys_in_collections, records_of
from puzzlefarm_storage.queries.references import unfit_ids_and_keys
from puzzlefarm_storage.queries.scopes import Scope, scope_of
from puzzlefarm_storage.tables import PuzzleState, Slot

log = logging.getLogger(__name__)

_LEAST_TESTED = 200
"""With a filter, at least this many rows are read at a time, since it may refuse most of them."""


@dataclass(frozen=True)
class Selection:
    """What to export, as a user typed it. Raises `BadInput` for choices that do not go together."""

    game: str | None = None
    recipe: str | None = None
    collection: str | None = None
    state: str = PuzzleState.LIVE
    where: Sequence[str] = ()
    unused: bool = False
    limit: int | None = None
    first_day: date | None = None
    last_day: date | None = None

    def __post_init__(self) -> None:
        if self.state not in list(PuzzleState):
            raise unknown("state", self.state, map(str, PuzzleState))
        if self.recipe is not None and self.game is None:
            raise BadInput("Each game has its own recipes, so a recipe needs a game.")
        if self.where and self.game is None and self.collection is None:
            raise BadInput("Each game has its own features, so --where needs a GAME or a --collection.")
        if self.unused and self.collection is not None:
            raise BadInput("--unused means stock that is in no collection. Leave out --collection.")
        if self.has_dates and self.collection is None:
            raise BadInput("--from and --to pick dates of a calendar. Name one with --collection.")
        if self.first_day and self.last_day and self.first_day > self.last_day:
            raise BadInput(f"--from {self.first_day} is after --to {self.last_day}.")

    @property
    def has_dates(self) -> bool:
        return bool(self.first_day or self.last_day)

    def covers(self, day: str | None) -> bool:
        return day is None or str(self.first_day or date.min) <= day <= str(self.last_day or date.max)


def _stock(
    bank: Bank, settings: Settings, selection: Selection, after: int = 0
) -> tuple[Iterator[Any], Scope]:
    """Return the rows to look at, in order of admission, and the scope that they have yet to match."""
    game = None if selection.game is None else banked_game(bank, selection.game)
    scope = scope_of(bank, settings, game, selection.recipe, selection.where, selection.state)
    recipes = scope.recipes
    if game and recipes is None and selection.limit:
        # Only a recipe has an index. Without it, a small game's page would pass over all of a large game.
        recipes = list(banked_recipes(bank, game))
    size = selection.limit and max(selection.limit + 1, _LEAST_TESTED if scope.wanted else 0)
    rows = banked_rows(bank, game, recipes, selection.state, after, size)
    used = keys_in_collections(bank, game) if selection.unused else set()
    return (row for row in rows if row.duplicate_key not in used), scope


def records_in_stock(
    bank: Bank, settings: Settings, selection: Selection, on_damage: Callable[[Damaged], None]
) -> Iterator[Record]:
    """Return the selected records, even those that are vetoed. They are read a page at a time."""
    rows, scope = _stock(bank, settings, selection)
    return islice(records_of(filter(scope.matches, rows), on_damage), selection.limit)


class StockPage(NamedTuple):
    records: list[Record]
    next: int | None
    """The cursor from which to go on, or None if no row is left."""


def page_of_stock(
    bank: Bank, settings: Settings, selection: Selection, after: int = 0, seconds: float | None = None
) -> StockPage:
    """Return the selected records that are fit to play, from the cursor `after` on.

    The page ends at the selection's limit, or when it has been searched for `seconds`.
    """
    (rows, scope), unfit = _stock(bank, settings, selection, after), unfit_ids_and_keys(bank)
    records: list[Record] = []
    deadline = None
    for row in (row for row in rows if row.id not in unfit and row.duplicate_key not in unfit):
        if len(records) == selection.limit or (deadline and time.monotonic() >= deadline):
            return StockPage(records, after)
        after = row.number
        if scope.matches(row):
            records += records_of([row], lambda damage: log.warning("%s", damage))
        # The time counts from here, because the first test may have had to compile the game.
        if deadline is None and seconds is not None:
            deadline = time.monotonic() + seconds
    return StockPage(records, None)


def records_of_collection(
    bank: Bank, settings: Settings, name: str, selection: Selection
) -> tuple[Iterator[Record], str | None]:
    """Return a collection's records, and a message that names any quarantined slots that were left out."""
    game = None if selection.game is None else banked_game(bank, selection.game)
    contents = read_collection(bank, name)
    contents.refuse_gaps()
    row = contents.row
    if game not in (None, row.game):
        raise BadInput(f"{quoted(row.name)} is a {row.kind} of {row.game}, not of {game}.")
    if selection.has_dates and contents.is_ladder:
        raise BadInput(f"{quoted(row.name)} is a ladder, so it has no dates for --from and --to to pick.")
    recipes = (slot.recipe for slot in contents.slots)
    scope = scope_of(bank, settings, row.game, selection.recipe, selection.where, selection.state, recipes)
    slots = [slot for slot in contents.slots if scope.may_hold(slot.recipe) and selection.covers(slot.date)]
    if selection.state == PuzzleState.QUARANTINED:
        matches = (slot for slot in slots if slot.problems and scope.matches(slot))
        return map(record_in, islice(matches, selection.limit)), None
    chosen: list[Slot] = []
    quarantined = []
    for slot in slots:
        if len(chosen) == selection.limit:
            break
        if slot.problems:
            quarantined.append(slot)
        elif scope.matches(slot):
            chosen.append(slot)
    omission = (
        f"These are quarantined, and were left out: {listed(quarantined)}. --state quarantined writes them."
    )
    return map(record_in, chosen), omission if quarantined else None
