"""Sudoku: every digit once in each row, column and box."""

from pathlib import Path
from typing import TYPE_CHECKING

from puzzlefarm.game import About
from puzzlefarm.games.sudoku.features import FEATURES
from puzzlefarm.games.sudoku.formats import FORMATS
from puzzlefarm.games.sudoku.model import Position, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.sudoku.open_sudoku import OPEN_SUDOKU
from puzzlefarm.games.sudoku.sdk import SDK
from puzzlefarm.games.sudoku.sentences import MESSAGES
from puzzlefarm.kit.deferred import deferred
from puzzlefarm.kit.modular import ModularGame, Modules

_ABOUT = About(
    name="sudoku",
    aliases=("Number Place",),
    noun="grid",
    rules_in_words=(
        "Write a digit in every empty square, so that each row, each column and each box holds every "
        "digit once. The digits run from 1 up to the number of squares in a row."
    ),
    folder=Path(__file__).resolve().parent,
    recipe=Recipe,
    rules=Rules,
    puzzle=Puzzle,
    solution=Solution,
    position=Position,
    drawing_in_words="Heavy lines part the boxes. In the solutions, the given digits are bold.",
    features=FEATURES,
    messages=MESSAGES,
)


class Sudoku(ModularGame[Recipe, Rules, Puzzle, Solution]):
    file_formats = (OPEN_SUDOKU, SDK)

    def warm_up(self, puzzle: Puzzle) -> None:
        from puzzlefarm.games.sudoku.hints import warm_up

        warm_up(puzzle)


game = Sudoku(__name__, _ABOUT, FORMATS)
(game.taps,) = deferred(__name__, "taps")

if TYPE_CHECKING:
    from . import bounds, checking, drawing, duplicates, generator, hints, measures, steps, taps

    game.modules = Modules(bounds, checking, drawing, duplicates, generator, hints)
    game.measures = measures
    game.stepping = steps
    game.taps = taps
