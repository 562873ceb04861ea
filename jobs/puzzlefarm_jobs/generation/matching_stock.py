"""Finds the live puzzles that belong to a filtered recipe, whichever job banked them.

A filter changes no randomness. So a puzzle that matches it is the filtered recipe's own, even if it was
banked for the unfiltered parent or for another filter of that parent.
"""

from collections.abc import Iterator
from math import inf
from typing import Any

from puzzlefarm.engine.maker import Maker
from puzzlefarm.recipes import Definition
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.puzzles import stock_of
from puzzlefarm_storage.queries.tallies import read_totals


def matching_stock(bank: Bank, maker: Maker, least: float = -inf, most: float = inf) -> Iterator[Any]:
    """Yield the rows of the recipe's live puzzles with scores in these bounds, with its own ones first."""
    yield from stock_of(bank, maker.game.about.name, maker.definition.name, least, most)
    yield from _other_stock(bank, maker, least, most)


def count_other_stock(bank: Bank, maker: Maker) -> int:
    """Count the matching puzzles that are banked under other recipes' names."""
    return sum(1 for _ in _other_stock(bank, maker, -inf, inf))


def _other_stock(bank: Bank, maker: Maker, least: float, most: float) -> Iterator[Any]:
    game, wanted = maker.game.about.name, maker.filter
    if wanted is None:
        return
    for tally in read_totals(bank).tallies:
        if tally.game == game and _is_relative(tally.recipe, tally.definition, maker.definition):
            rows = stock_of(bank, game, tally.recipe, least, most)
            yield from (row for row in rows if wanted.matches_stored(row.puzzle, row.solution, row.grade))


def _is_relative(name: str, stored: dict[str, Any], definition: Definition) -> bool:
    # A recipe whose puzzles were only imported has no stored definition.
    if not stored:
        return name == definition.parent != definition.name
    return name != definition.name and Definition(name, **stored).unfiltered == definition.unfiltered
