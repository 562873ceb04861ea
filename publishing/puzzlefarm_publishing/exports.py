"""Selects the records of the bank's stock, or of a collection, for `export` and for the service."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice
from typing import Any, NamedTuple

from puzzlefarm.catalog import load_game
from puzzlefarm.engine.filters import Filter
from puzzlefarm.errors import BadInput, quoted, unknown
from puzzlefarm.recipes import Definition, define
from puzzlefarm.records import Record
from puzzlefarm.settings import Settings
from puzzlefarm_publishing.wording import listed
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import read_collection, record_in
from puzzlefarm_storage.queries.names import banked_game, banked_recipes, recipe_named, relatives_of
from puzzlefarm_storage.queries.puzzles import Damaged, banked_rows, keys_in_collections, records_of
from puzzlefarm_storage.queries.references import unfit_ids_and_keys
from puzzlefarm_storage.tables import PuzzleState, Slot

log = logging.getLogger(__name__)

_LEAST_READ = 200
"""A page of stock reads at least this many rows at a time, since a filter may refuse most of them."""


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
        if self.where and self.state != PuzzleState.LIVE:
            raise BadInput("Only sound puzzles have features, so --where cannot pick among quarantined ones.")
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


@dataclass(frozen=True)
class _Scope:
    """Which puzzles a recipe and a filter stand for."""

    own: str | None = None
    """The recipe whose puzzles all belong. They are not tested, just as its quota does not test them."""
    recipes: Sequence[str] | None = None
    """The recipes that may hold such puzzles, or None for all."""
    wanted: Filter | None = None

    def may_hold(self, row: Any) -> bool:
        return self.recipes is None or row.recipe in self.recipes

    def matches(self, row: Any) -> bool:
        if self.wanted is None or row.recipe == self.own:
            return True
        return self.wanted.matches_stored(row.puzzle, row.solution, row.grade)


def _scope_of(
    bank: Bank, settings: Settings, game: str, selection: Selection, slots: Sequence[Slot] = ()
) -> _Scope:
    if selection.recipe is None:
        return _Scope(wanted=Filter(load_game(game), selection.where) if selection.where else None)
    banked = banked_recipes(bank, game)
    recipe = recipe_named(banked, settings, game, selection.recipe, selection.where)
    only_its_own = _Scope(recipe.name, [recipe.name])
    if not recipe.where or selection.state != PuzzleState.LIVE:
        return only_its_own
    try:
        wanted = Filter(load_game(game), recipe.where)
    except BadInput:
        # Banked puzzles can still be had after their game, or one of its features, is gone.
        if recipe.name in banked:
            return only_its_own
        raise
    if recipe.name not in banked and _has_known_values(recipe, settings, game):
        wanted.refuse_if_impossible(recipe, settings.rules_of(load_game(game)))
    # A collection may hold puzzles of recipes that no job has run.
    for name in {slot.recipe for slot in slots} - set(banked):
        try:
            banked[name] = recipe_named(banked, settings, game, name)
        except BadInput:
            banked[name] = None
    return _Scope(recipe.name, [recipe.name, *relatives_of(banked, recipe)], wanted)


def _has_known_values(recipe: Definition, settings: Settings, game: str) -> bool:
    """Say whether the recipe is still defined so. Imported puzzles have no recipe that bounds them."""
    loaded, parent = load_game(game), recipe.unfiltered
    try:
        return define(loaded, parent.name, settings.recipes_of(loaded), {}).unfiltered == parent
    except BadInput:
        return False


def records_in_stock(
    bank: Bank, settings: Settings, selection: Selection, on_damage: Callable[[Damaged], None]
) -> Iterator[Record]:
    """Return banked records in order of admission. They are read a page at a time."""
    game = None if selection.game is None else banked_game(bank, selection.game)
    scope = _Scope() if game is None else _scope_of(bank, settings, game, selection)
    used = keys_in_collections(bank, game) if selection.unused else set()
    rows = banked_rows(bank, game, scope.recipes, selection.state)
    chosen = (row for row in rows if row.duplicate_key not in used and scope.matches(row))
    return islice(records_of(chosen, on_damage), selection.limit)


class StockPage(NamedTuple):
    records: list[Record]
    next: int | None
    """The cursor from which to go on, or None if no row is left."""


def page_of_stock(
    bank: Bank, settings: Settings, selection: Selection, after: int = 0, seconds: float | None = None
) -> StockPage:
    """Return live records that are fit to play, from the cursor `after` on.

    The page ends at the selection's limit, or when it has been searched for `seconds`.
    """
    game = None if selection.game is None else banked_game(bank, selection.game)
    scope = _Scope() if game is None else _scope_of(bank, settings, game, selection)
    # Only a recipe has an index. Without it, a small game's page would pass over all of a large game.
    recipes = scope.recipes or (None if game is None else list(banked_recipes(bank, game)))
    left_out = unfit_ids_and_keys(bank) | (keys_in_collections(bank, game) if selection.unused else set())
    size = selection.limit and max(selection.limit + 1, _LEAST_READ)
    records: list[Record] = []
    deadline = None
    for row in banked_rows(bank, game, recipes, PuzzleState.LIVE, after, size):
        if len(records) == selection.limit or (deadline and time.monotonic() >= deadline):
            return StockPage(records, after)
        after = row.number
        if row.id not in left_out and row.duplicate_key not in left_out:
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
    scope = _scope_of(bank, settings, row.game, selection, contents.slots)
    slots = [slot for slot in contents.slots if scope.may_hold(slot) and selection.covers(slot.date)]
    if selection.state == PuzzleState.QUARANTINED:
        return map(record_in, [slot for slot in slots if slot.problems][: selection.limit]), None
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
