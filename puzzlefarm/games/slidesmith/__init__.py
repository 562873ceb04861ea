"""Slidesmith: slide tiles to make five patterns, one after another, in the fewest moves."""

from pathlib import Path
from typing import TYPE_CHECKING

from puzzlefarm.game import About
from puzzlefarm.games.slidesmith.features import FEATURES
from puzzlefarm.games.slidesmith.model import Position, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.slidesmith.sentences import MESSAGES
from puzzlefarm.kit.deferred import deferred
from puzzlefarm.kit.modular import ModularGame, Modules
from puzzlefarm.models import Json

_ABOUT = About(
    name="slidesmith",
    noun="run",
    rules_in_words=(
        "Make five patterns in turn, each anywhere on the board, but neither turned nor mirrored. Tap a "
        "tile in the gap's row or column to slide it, and all between, one step: that is one move. "
        "Nothing slides through a wall. Take every round in the fewest moves and you land on par."
    ),
    folder=Path(__file__).resolve().parent,
    recipe=Recipe,
    rules=Rules,
    puzzle=Puzzle,
    solution=Solution,
    position=Position,
    drawing_in_words=(
        "Tiles with the same letter are alike. The empty square is the gap, and a heavy line is a wall. "
        "The patterns are under the board, and their blank squares do not matter. Each round starts "
        "where the last one ended. The solutions list each move by how many tiles slide towards the gap, "
        "and which way."
    ),
    features=FEATURES,
    messages=MESSAGES,
)


class Slidesmith(ModularGame[Recipe, Rules, Puzzle, Solution]):
    def marks(self, puzzle: Puzzle, position: Position) -> list[Json]:
        from puzzlefarm.games.slidesmith.hints import marks

        return marks(puzzle, position)

    def warm_up(self, puzzle: Puzzle) -> None:
        from puzzlefarm.games.slidesmith.finishes import warm_up

        warm_up(puzzle)


game = Slidesmith(__name__, _ABOUT)
(game.taps,) = deferred(__name__, "taps")

if TYPE_CHECKING:
    from . import bounds, checking, drawing, duplicates, generator, hints, measures, steps, taps

    game.modules = Modules(bounds, checking, drawing, duplicates, generator, hints)
    game.measures, game.stepping = measures, steps
    game.taps = taps
