"""Finds the live puzzles that belong to a filtered recipe, whichever job banked them."""

from collections.abc import Iterator
from math import inf
from typing import Any

from puzzlefarm.engine.maker import Maker
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.names import banked_recipes
from puzzlefarm_storage.queries.puzzles import stock_of
from puzzlefarm_storage.queries.scopes import relatives_of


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
    for recipe in relatives_of(banked_recipes(bank, game), maker.definition):
        rows = stock_of(bank, game, recipe, least, most)
        yield from (row for row in rows if wanted.matches_stored(row.puzzle, row.solution, row.grade))
