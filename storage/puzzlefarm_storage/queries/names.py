"""Resolves the game and recipe names that a user typed to those in the bank."""

from puzzlefarm.catalog import game_names, load_game
from puzzlefarm.errors import unknown
from puzzlefarm.recipes import IMPORTED, definitions
from puzzlefarm.settings import Settings
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.tallies import read_totals


def banked_names(
    bank: Bank, settings: Settings, game: str | None, recipe: str | None
) -> tuple[str | None, str | None]:
    """Return the normalised game and recipe, or raise `BadInput` for an unknown name.

    A name that the bank holds is known even if its game or recipe is no longer installed.
    """
    if game is None:
        return None, None
    tallies = read_totals(bank).tallies
    game = _one_of("game", game, [*game_names(), *(tally.game for tally in tallies)])
    if recipe is None:
        return game, None
    recipes = [tally.recipe for tally in tallies if tally.game == game]
    if game in game_names():
        installed = load_game(game)
        recipes += [*definitions(installed, settings.recipes_of(installed)), IMPORTED]
    return game, _one_of(f"{game} recipe", recipe, recipes)


def _one_of(kind: str, typed: str, known: list[str]) -> str:
    name = typed.strip().lower()
    if name not in known:
        raise unknown(kind, typed, dict.fromkeys(known))
    return name
