"""Lines: find an order in which tangled arrows can leave a shape."""

from pathlib import Path
from typing import TYPE_CHECKING

from puzzlefarm.game import About
from puzzlefarm.games.lines.features import FEATURES
from puzzlefarm.games.lines.model import Position, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.lines.sentences import MESSAGES
from puzzlefarm.kit.deferred import deferred
from puzzlefarm.kit.modular import ModularGame, Modules

_ABOUT = About(
    name="lines",
    noun="puzzle",
    rules_in_words=(
        "Take all the lines away, one at a time. A line leaves the way its head points, and only when "
        "the straight run from its head to the edge of the board holds no part of any line that is "
        "still there, itself included. Any order that works is a solution."
    ),
    folder=Path(__file__).resolve().parent,
    recipe=Recipe,
    rules=Rules,
    puzzle=Puzzle,
    solution=Solution,
    position=Position,
    drawing_in_words=(
        "An arrow is a line's head. Cross out each line as it leaves. In the solutions, the numbers on "
        "the tails give one order that works."
    ),
    features=FEATURES,
    messages=MESSAGES,
)

game = ModularGame(__name__, _ABOUT)
(game.taps,) = deferred(__name__, "taps")

if TYPE_CHECKING:
    from . import bounds, checking, drawing, duplicates, generator, hints, measures, steps, taps

    game.modules = Modules(bounds, checking, drawing, duplicates, generator, hints)
    game.measures, game.stepping = measures, steps
    game.taps = taps
