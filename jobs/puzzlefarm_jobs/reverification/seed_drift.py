"""Warns when seeds no longer generate the puzzles that were banked from them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sqlalchemy import select

from puzzlefarm.engine.maker import Maker
from puzzlefarm.engine.recheck import definition_of
from puzzlefarm.errors import quoted
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Model
from puzzlefarm.recipes import IMPORTED, Definition
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import read_game_collections
from puzzlefarm_storage.queries.puzzles import live_in, puzzles
from puzzlefarm_storage.queries.tallies import read_totals

_FROM_EACH_END = 5


def seed_warnings(
    bank: Bank, game: AnyGame, rules: Model, definitions: Mapping[str, Definition], tick: Callable[[], None]
) -> list[str]:
    """Regenerate a sample of each recipe and calendar, and return a warning for each one that differs."""
    name, warnings = game.about.name, []
    for tally in read_totals(bank).tallies:
        if tally.game != name or tally.recipe == IMPORTED:
            continue
        sample, stale = _sample(bank, name, tally.recipe), 0
        for row in sample:
            tick()
            stale += not _makes(game, rules, definitions, row)
        if stale:
            warnings.append(
                f"{stale} of {len(sample)} sampled seeds of {name} {tally.recipe} no longer make the stored "
                "puzzle. The bank holds whole puzzles, but an app that rebuilds them from seeds gets others."
            )
    for contents in read_game_collections(bank, name).collections:
        dates = [slot for slot in contents.slots if slot.date and slot.share and not slot.problems]
        last = dates[-2 * _FROM_EACH_END :]
        tick()
        if stale := sum(not _makes(game, rules, {}, slot) for slot in last):
            warnings.append(
                f"The seeds of {stale} of the last {len(last)} puzzles in {quoted(contents.row.name)} "
                "no longer make them. An app that rebuilds those dates with today's rules gets others."
            )
    return warnings


def _sample(bank: Bank, game: str, recipe: str) -> Sequence[Any]:
    """Return a recipe's oldest few and newest few live puzzles that have a share code."""
    query = select(*puzzles.c["id", "recipe", "seed", "share"]).limit(_FROM_EACH_END)
    query = query.where(*live_in(game, recipe), puzzles.c.share.is_not(None))
    with bank.reading() as session:
        ends = (query.order_by(order) for order in (puzzles.c.number, puzzles.c.number.desc()))
        return list({row.id: row for end in ends for row in session.connection().execute(end)}.values())


def _makes(game: AnyGame, rules: Model, definitions: Mapping[str, Definition], row: Any) -> bool:
    """Return whether the row's seed still generates the row's puzzle."""
    try:
        definition = definition_of(row.recipe, row.share, definitions)
        # A puzzle that no longer meets its filter is the recheck's to report. Its seed has not drifted.
        sound = Maker(game, definition.unfiltered, rules).make(row.seed).sound if definition else None
    except Exception:
        # A recipe that is now impossible, or a generator that fails, does not make the puzzle either.
        return False
    return sound is not None and sound.record.id == row.id
