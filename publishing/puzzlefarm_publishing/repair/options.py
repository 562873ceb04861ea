"""What a repair may do where no replacement fits."""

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
    """Replace sound neighbours too."""
    recipes: Sequence[str] = ()
    """Draw on these too. Each serves the games that have it."""

    def spares(self, game: AnyGame, settings: Settings) -> dict[str, Definition]:
        found = []
        for typed in self.recipes:
            with suppress(BadInput):
                found.append(define(game, typed, settings.recipes_of(game), {}))
        return {definition.name: definition for definition in found}

    def refuse_unknown(self, games: Sequence[AnyGame], settings: Settings) -> None:
        for typed in self.recipes:
            causes = []
            for game in games:
                try:
                    define(game, typed, settings.recipes_of(game), {})
                except BadInput as error:
                    causes.append(str(error))
            if games and len(causes) == len(games):
                raise BadInput(" ".join(dict.fromkeys(causes)))
