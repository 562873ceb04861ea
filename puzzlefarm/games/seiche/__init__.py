"""Seiche: find the fish from the rings that they leave on a pond."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from puzzlefarm.game import About, Lookalikes
from puzzlefarm.games.seiche.features import FEATURES
from puzzlefarm.games.seiche.model import LONGEST_SIDE, Lesson, Position, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.seiche.sentences import MESSAGES
from puzzlefarm.kit.deferred import deferred
from puzzlefarm.kit.modular import ModularGame, Modules
from puzzlefarm.stream import Stream

_ABOUT = About(
    name="seiche",
    noun="pond",
    rules_in_words=(
        "Find the hidden fish; you are told how many. A ripple's ring is the tiles that lie its number "
        "of steps away, along rows and columns. Every ring has exactly one fish on it and none inside "
        "it. Every fish is on water, and on at least one ring."
    ),
    folder=Path(__file__).resolve().parent,
    recipe=Recipe,
    rules=Rules,
    puzzle=Puzzle,
    solution=Solution,
    position=Position,
    drawing_in_words=(
        "A black disc is a ripple, and the diamond round it runs through the tiles of its ring. Dashes "
        "only help to tell the rings apart. White tiles are water and grey ones are bank. The number of "
        "fish is under the pond."
    ),
    features=FEATURES,
    messages=MESSAGES,
)
_LESSONS: dict[Lesson, str] = {
    "last-fish": "The last fish is on all the rings that still lack one. Look where they cross.",
    "empty-inside": "The water within a ring is calm: no fish is ever there.",
    "one-fish-a-ring": "A ring never holds two fish. Once it has one, the rest of it is empty.",
    "one-tile-left": "Every ring has a fish. If only one of its tiles can hold a fish, the fish is there.",
    "counting": "Count the tiles still open. If there are just as many as fish to find, each holds one.",
    "what-if": "When you are stuck, suppose a fish on a tile. If a rule then breaks, that tile is empty.",
}


@cache
def _lookalikes() -> Lookalikes[Rules, Puzzle, Solution]:
    from puzzlefarm.games.seiche.lookalikes import PondLookalikes

    return PondLookalikes()


class Seiche(ModularGame[Recipe, Rules, Puzzle, Solution]):
    def lookalikes(self) -> Lookalikes[Rules, Puzzle, Solution]:
        return _lookalikes()

    def lesson(self, recipe: Recipe) -> str | None:
        return _LESSONS[recipe.teaches] if recipe.teaches else None

    def warm_up(self, puzzle: Puzzle) -> None:
        super().warm_up(puzzle)
        # Every built-in recipe has narrow sets of tiles, but a pond over 8×8 needs kernels for wide ones.
        self.generate(Recipe(width=LONGEST_SIDE, max_tries=1), Rules(), Stream(0))


game = Seiche(__name__, _ABOUT)
(game.taps,) = deferred(__name__, "taps")

if TYPE_CHECKING:
    from . import bounds, checking, drawing, duplicates, generator, hints, measures, steps, taps

    game.modules = Modules(bounds, checking, drawing, duplicates, generator, hints)
    game.measures = measures
    game.stepping = steps
    game.taps = taps
