"""Decides which recipe, seed and share code an imported puzzle keeps."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from puzzlefarm.catalog import own_name
from puzzlefarm.conditions import SEPARATOR, filtered_name, normalised
from puzzlefarm.engine.check import Claim
from puzzlefarm.engine.filters import Filter, measure_of
from puzzlefarm.engine.maker import Maker, SoundPuzzle, maker_for, maker_of
from puzzlefarm.errors import BadInput
from puzzlefarm.files.sheets import whole_number
from puzzlefarm.game import AnyGame, Finding
from puzzlefarm.models import Model
from puzzlefarm.recipes import IMPORTED, Definition, define
from puzzlefarm.records import Record, puzzle_id
from puzzlefarm.seeds import valid_seed
from puzzlefarm.settings import Settings
from puzzlefarm.share_codes import parse_share

_MOST_MAKERS = 1000

RecipesOf = Callable[[str], Mapping[str, Definition | None]]
"""Gives the definitions that a bank holds for a game's recipes."""


class _Filtered(NamedTuple):
    definition: Definition
    wanted: Filter


class Provenance:
    """Keeps a record's stated recipe only if the puzzle meets it, since it then counts towards its quota."""

    def __init__(self, settings: Settings, banked: RecipesOf | None = None) -> None:
        """A caller that gives `banked` must store the definitions in `filtered_recipes` with their puzzles.

        Otherwise a filtered recipe is kept only if its name says which recipe it picks from.
        """
        self._settings = settings
        self._banked = banked
        self.filtered_recipes: dict[tuple[str, str], Definition] = {}
        """The filtered recipes that were kept, by game and name."""
        self._filters: dict[tuple[Maker, str], _Filtered | None] = {}
        self._makers: dict[str, Maker] = {}

    def sound(self, claim: Claim, finding: Finding[Model]) -> SoundPuzzle:
        """Build the record of a puzzle that passed its check, with today's id, solution and grade."""
        assert finding.solution is not None
        assert finding.grade is not None
        name, puzzle = claim.game.about.name, claim.puzzle.to_dict()
        id_ = puzzle_id(name, puzzle)
        maker, seed, share = self._origin(claim, id_)
        if maker and (recipe := self._recipe_met(maker, claim, finding)):
            extras = maker.extras
        else:
            recipe, seed, share, extras = IMPORTED, None, None, {}
        record = Record(
            id_, name, recipe, seed, share, puzzle, finding.solution.to_dict(), finding.grade, extras
        )
        return SoundPuzzle(record, claim.puzzle, finding.solution)

    def _recipe_met(self, maker: Maker, claim: Claim, finding: Finding[Model]) -> str | None:
        """Return the stated filtered recipe if the puzzle meets it, or else the one that it picks from."""
        if claim.game.off_recipe(maker.recipe, claim.puzzle, finding):
            return None
        parent, stated = maker.definition.unfiltered.name, claim.source.get("recipe")
        # The parent comes last, because a recipe that has both values and a filter is its own parent.
        for name in dict.fromkeys([stated, parent] if isinstance(stated, str) else [parent]):
            filtered = self._filtered(maker, name)
            if filtered is None and name == parent:
                return parent
            if filtered and _meets(filtered.wanted, claim, finding):
                definition = filtered.definition
                key = claim.game.about.name, definition.name
                if self.filtered_recipes.setdefault(key, definition) == definition:
                    return definition.name
        return None

    def _filtered(self, maker: Maker, name: str) -> _Filtered | None:
        """Return the recipe of this name, if it is a filter of the maker's puzzles."""
        if (maker, name) not in self._filters:
            self._filters[maker, name] = None
            with suppress(BadInput):
                definition = self._definition(maker, name.strip().lower())
                if definition.where and definition.unfiltered == maker.definition.unfiltered:
                    self._filters[maker, name] = _Filtered(definition, Filter(maker.game, definition.where))
        return self._filters[maker, name]

    def _definition(self, maker: Maker, stated: str) -> Definition:
        """Find what a name means: to the bank, or else to the settings, or else by the share code."""
        game, (name, *where) = maker.game, stated.split(SEPARATOR)
        banked = self._banked(game.about.name) if self._banked else {}
        recipe, parent = banked.get(name), maker.definition.unfiltered
        if recipe is None and (self._banked or name == parent.name):
            with suppress(BadInput):
                recipe = define(game, name, self._settings.recipes_of(game), {})
        if recipe is None or not recipe.where:
            if name != parent.name:
                raise BadInput(f"The recipe is no filter of {parent.name}.")
            recipe = parent
        added = [condition for condition in normalised(where) if condition not in recipe.where]
        name = filtered_name(recipe.name, added)
        return banked.get(name) or recipe.filtered(added, name)

    def _origin(self, claim: Claim, id_: str) -> tuple[Maker | None, int | None, str | None]:
        code, recipe, seed = (claim.source.get(key) for key in ("share", "recipe", "seed"))
        if len(self._makers) + len(self._filters) > _MOST_MAKERS:
            self._makers.clear()
            self._filters.clear()
        try:
            if isinstance(code, str) and (origin := self._from_share(claim.game, code, id_)):
                return origin
        except BadInput:
            pass
        try:
            if isinstance(recipe, str):
                return self._named(claim.game, recipe), None if seed is None else _seed_of(seed), None
        except BadInput:
            pass
        return None, None, None

    def _from_share(self, game: AnyGame, code: str, id_: str) -> tuple[Maker, int, str] | None:
        share = parse_share(code)
        if own_name(share.game) != game.about.name or not id_.startswith(share.check):
            return None
        key = repr((share.game, share.definition, share.changed_rules))
        if key not in self._makers:
            self._makers[key] = maker_of(share)
        return self._makers[key], share.seed, self._makers[key].share_code(share.seed, id_)

    def _named(self, game: AnyGame, recipe: str) -> Maker:
        key = repr((game.about.name, recipe))
        if key not in self._makers:
            self._makers[key] = maker_for(game.about.name, recipe, self._settings)
        return self._makers[key]


def _seed_of(stated: object) -> int:
    """Read a seed that may have passed through a data frame, which writes 1 as 1.0 or "1"."""
    return valid_seed(whole_number(stated))


def _meets(wanted: Filter, claim: Claim, finding: Finding[Model]) -> bool:
    assert finding.solution is not None
    try:
        return (
            wanted.miss(measure_of(claim.game, claim.puzzle, finding.solution, finding.grade or {})) is None
        )
    except Exception:
        # One puzzle that the game cannot measure must not stop the import.
        return False
