"""Bridges: join numbered islands into one group."""

from pathlib import Path
from typing import TYPE_CHECKING

from puzzlefarm.game import About
from puzzlefarm.games.bridges.features import FEATURES
from puzzlefarm.games.bridges.formats import FORMATS
from puzzlefarm.games.bridges.model import Position, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.bridges.sentences import MESSAGES
from puzzlefarm.kit.deferred import deferred
from puzzlefarm.kit.modular import ModularGame, Modules

_ABOUT = About(
    name="bridges",
    aliases=("Hashi", "Hashiwokakero", "Hashikake"),
    noun="puzzle",
    rules_in_words=(
        "Join all the islands into one group. A bridge runs straight along a row or a column, and "
        "crosses no island and no other bridge. Two islands share at most two bridges, and each island "
        "has as many as its number."
    ),
    folder=Path(__file__).resolve().parent,
    recipe=Recipe,
    rules=Rules,
    puzzle=Puzzle,
    solution=Solution,
    position=Position,
    drawing_in_words="A circle is an island. In the solutions, each line is one bridge.",
    features=FEATURES,
    messages=MESSAGES,
)


class Bridges(ModularGame[Recipe, Rules, Puzzle, Solution]):
    def warm_up(self, puzzle: Puzzle) -> None:
        from puzzlefarm.games.bridges.hints import warm_up

        warm_up(puzzle)


game = Bridges(__name__, _ABOUT, FORMATS)
(game.taps,) = deferred(__name__, "taps")

if TYPE_CHECKING:
    from . import bounds, checking, drawing, duplicates, generator, hints, measures, steps, taps

    game.modules = Modules(bounds, checking, drawing, duplicates, generator, hints)
    game.measures = measures
    game.stepping = steps
    game.taps = taps
