"""The options that let a repair go further when no replacement fits."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from puzzlefarm.errors import BadInput
from puzzlefarm.game import AnyGame
from puzzlefarm.recipes import Definition, define
from puzzlefarm.settings import Settings


@dataclass(frozen=True)
class RepairOptions:
    widen: bool = False
    """Whether a level's sound neighbours may be replaced too."""
    recipes: Sequence[str] = ()
    """Extra recipes to draw on. Each applies only to the games that have it."""

    def extra_recipes(self, game: AnyGame, settings: Settings) -> dict[str, Definition]:
        """Return the definitions of the extra recipes that this game has, by name."""
        found = []
        for typed in self.recipes:
            with suppress(BadInput):
                found.append(define(game, typed, settings.recipes_of(game), {}))
        return {definition.name: definition for definition in found}

    def refuse_unknown(self, games: Sequence[AnyGame], settings: Settings) -> None:
        """Raise `BadInput` for an extra recipe that none of the games has."""
        for typed in self.recipes:
            causes = []
            for game in games:
                try:
                    define(game, typed, settings.recipes_of(game), {})
                except BadInput as error:
                    causes.append(str(error))
            if games and len(causes) == len(games):
                raise BadInput(" ".join(dict.fromkeys(causes)))
