"""Resolves the game and recipe names that a user typed to those in the bank."""

from collections.abc import Iterable, Sequence

from sqlmodel import Session, select

from puzzlefarm.catalog import game_names, load_game, own_name
from puzzlefarm.conditions import SEPARATOR, filtered_name, normalised
from puzzlefarm.errors import unknown
from puzzlefarm.recipes import IMPORTED, Definition, definitions
from puzzlefarm.settings import Settings
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.tables import Tally

BankedRecipes = dict[str, Definition | None]
"""A game's recipes in the bank. One whose puzzles were only imported may have no definition."""


def banked_game(bank: Bank, typed: str) -> str:
    """Return the normalised name of a game that is installed or banked, or raise `BadInput`."""
    known = list(game_names())
    if typed not in known:
        with bank.reading() as session:
            known += session.exec(select(Tally.game).order_by(Tally.game))
    return _one_of("game", own_name(typed, known), known)


def banked_recipes(bank: Bank, game: str) -> BankedRecipes:
    with bank.reading() as session:
        return recipes_in(session, game)


def recipes_in(session: Session, game: str) -> BankedRecipes:
    query = select(Tally.recipe, Tally.definition).where(Tally.game == game).order_by(Tally.recipe)
    return {name: Definition(name, **stored) if stored else None for name, stored in session.exec(query)}


def recipe_named(
    banked: BankedRecipes, settings: Settings, game: str, typed: str, where: Sequence[str] = ()
) -> Definition:
    """Return the recipe with these conditions added, or raise `BadInput` for an unknown name.

    A name that the bank holds is known even if its game or recipe is no longer installed, and it means what
    the bank says.
    """
    stored = {name: one for name, one in banked.items() if one}
    known = {name: Definition(name, name) for name in (one.partition(SEPARATOR)[0] for one in banked)}
    known |= {one.unfiltered.name: one.unfiltered for one in stored.values()}
    if game in game_names():
        installed = load_game(game)
        known |= definitions(installed, settings.recipes_of(installed))
        known[IMPORTED] = Definition(IMPORTED, None)
    known |= stored
    name, *conditions = typed.split(SEPARATOR)
    recipe = known[_one_of(f"{game} recipe", name, known)]
    added = [one for one in normalised([*conditions, *where]) if one not in recipe.where]
    name = filtered_name(recipe.name, added)
    return stored.get(name) or recipe.filtered(added, name)


def _one_of(kind: str, typed: str, known: Iterable[str]) -> str:
    name = typed.strip().lower()
    if name not in known:
        raise unknown(kind, typed, dict.fromkeys(known))
    return name
