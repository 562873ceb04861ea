"""Trail: one path through every square, meeting the numbers in order."""

from pathlib import Path
from typing import TYPE_CHECKING

from puzzlefarm.game import About
from puzzlefarm.games.trail.features import FEATURES
from puzzlefarm.games.trail.model import Position, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.trail.sentences import MESSAGES
from puzzlefarm.kit.deferred import deferred
from puzzlefarm.kit.modular import ModularGame, Modules

_ABOUT = About(
    name="trail",
    aliases=("Zip",),
    noun="board",
    rules_in_words=(
        "Draw one path that visits every square once, in steps along rows and columns, and crosses no "
        "wall. It starts on 1, meets the numbers in order, and ends on the last."
    ),
    folder=Path(__file__).resolve().parent,
    recipe=Recipe,
    rules=Rules,
    puzzle=Puzzle,
    solution=Solution,
    position=Position,
    drawing_in_words="A heavy black line is a wall. In the solutions, the path is the broad grey line.",
    features=FEATURES,
    messages=MESSAGES,
)

game = ModularGame(__name__, _ABOUT)
(game.taps,) = deferred(__name__, "taps")

if TYPE_CHECKING:
    from . import bounds, checking, drawing, duplicates, generator, hints, measures, steps, taps

    game.modules = Modules(bounds, checking, drawing, duplicates, generator, hints)
    game.measures = measures
    game.stepping = steps
    game.taps = taps
