"""Stars: the same number of stars in each row, column and region, and no two touch."""

from pathlib import Path
from typing import TYPE_CHECKING

from puzzlefarm.game import About
from puzzlefarm.games.stars.features import FEATURES
from puzzlefarm.games.stars.formats import FORMATS
from puzzlefarm.games.stars.model import Position, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.stars.sentences import MESSAGES
from puzzlefarm.kit.deferred import deferred
from puzzlefarm.kit.modular import ModularGame, Modules

_ABOUT = About(
    name="stars",
    aliases=("Queens", "Star Battle", "Star Battles", "Two Not Touch"),
    noun="board",
    rules_in_words=(
        "Place one star in each row, each column and each region, or more if a note under the board says so. "
        "No two stars may touch, even at a corner."
    ),
    folder=Path(__file__).resolve().parent,
    recipe=Recipe,
    rules=Rules,
    puzzle=Puzzle,
    solution=Solution,
    position=Position,
    drawing_in_words="Heavy lines part the regions.",
    features=FEATURES,
    messages=MESSAGES,
)

game = ModularGame(__name__, _ABOUT, FORMATS)
(game.taps,) = deferred(__name__, "taps")

if TYPE_CHECKING:
    from . import bounds, checking, drawing, duplicates, generator, hints, measures, steps, taps

    game.modules = Modules(bounds, checking, drawing, duplicates, generator, hints)
    game.measures = measures
    game.stepping = steps
    game.taps = taps
