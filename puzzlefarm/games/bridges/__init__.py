"""Bridges: join numbered islands into one group."""

from pathlib import Path
from typing import TYPE_CHECKING

from puzzlefarm.game import About
from puzzlefarm.games.bridges.features import FEATURES
from puzzlefarm.games.bridges.formats import FORMATS
from puzzlefarm.games.bridges.model import Position, Puzzle, Recipe, Rules, Solution
from puzzlefarm.kit.modular import ModularGame, Modules

_ABOUT = About(
    name="bridges",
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
)

game = ModularGame(__name__, _ABOUT, FORMATS)

if TYPE_CHECKING:
    from puzzlefarm.games.bridges import bounds, checking, drawing, duplicates, generator, hints, measures

    game.modules = Modules(bounds, checking, drawing, duplicates, generator, hints)
    game.measures = measures
