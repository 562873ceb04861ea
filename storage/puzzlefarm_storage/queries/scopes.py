"""Decides which stored puzzles a recipe and a filter stand for, in exports, searches and the gallery alike.

A filter changes no randomness. So a puzzle that matches it belongs to the filtered recipe, even if it was
banked for the unfiltered parent or for another filter of that parent.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from puzzlefarm.catalog import load_game
from puzzlefarm.engine.filters import Filter, features_of
from puzzlefarm.errors import BadInput
from puzzlefarm.recipes import Definition, define
from puzzlefarm.settings import Settings
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.names import BankedRecipes, banked_recipes, recipe_named
from puzzlefarm_storage.tables import PuzzleState


@dataclass(frozen=True)
class Scope:
    recipes: Sequence[str] | None = None
    """The recipes that may hold such puzzles, or None for all."""
    wanted: Filter | None = None
    own: str | None = None
    """The filtered recipe itself. Its puzzles are not tested, just as its quota does not test them."""

    def may_hold(self, recipe: str) -> bool:
        return self.recipes is None or recipe in self.recipes

    def matches(self, row: Any) -> bool:
        if self.wanted is None or row.recipe == self.own:
            return True
        return self.wanted.matches_stored(row.puzzle, row.solution, row.grade)


def scope_of(
    bank: Bank,
    settings: Settings,
    game: str | None,
    recipe: str | None,
    where: Sequence[str],
    state: str,
    in_slots: Iterable[str] = (),
) -> Scope:
    """Resolve a recipe and conditions as a user typed them, or raise `BadInput`. Both need a `game`.

    `in_slots` are the recipes of a collection's slots, which no job may ever have run.
    """
    if game is None:
        return Scope()
    if recipe is None:
        return Scope(wanted=_filter_for(game, where, state))
    banked = banked_recipes(bank, game)
    if state != PuzzleState.LIVE:
        return Scope([recipe_named(banked, settings, game, recipe).name], _filter_for(game, where, state))
    definition = recipe_named(banked, settings, game, recipe, where)
    try:
        wanted = _filter_for(game, definition.where, state)
    except BadInput:
        # Banked puzzles can still be had after their game, or one of its features, is gone.
        if definition.name not in banked:
            raise
        wanted = None
    if wanted is None:
        return Scope([definition.name])
    if definition.name not in banked and _has_known_values(definition, settings, game):
        wanted.refuse_if_impossible(definition, settings.rules_of(load_game(game)))
    for name in set(in_slots) - set(banked):
        try:
            banked[name] = recipe_named(banked, settings, game, name)
        except BadInput:
            banked[name] = None
    return Scope([definition.name, *relatives_of(banked, definition)], wanted, definition.name)


def relatives_of(banked: BankedRecipes, recipe: Definition) -> list[str]:
    """Return the other recipes that pick from the same seeds' puzzles as a filtered one."""
    return [
        name
        for name, stored in banked.items()
        if name != recipe.name
        and (stored.unfiltered == recipe.unfiltered if stored else name == recipe.parent)
    ]


def _filter_for(game: str, where: Sequence[str], state: str) -> Filter | None:
    if not where:
        return None
    loaded = load_game(game)
    wanted, features = Filter(loaded, where), features_of(loaded)
    # A game measures only sound puzzles, and one in quarantine may be anything.
    if state != PuzzleState.LIVE and any(features[name].source != "grade" for name in wanted.names):
        raise BadInput("Quarantined puzzles can only be filtered by the values of their grade.")
    return wanted


def _has_known_values(recipe: Definition, settings: Settings, game: str) -> bool:
    """Say whether the recipe is still defined so. Imported puzzles have no recipe that bounds them."""
    loaded, parent = load_game(game), recipe.unfiltered
    try:
        return define(loaded, parent.name, settings.recipes_of(loaded), {}).unfiltered == parent
    except BadInput:
        return False
