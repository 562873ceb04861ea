"""Ships: find a hidden fleet from the number of its pieces in each row and column."""

from pathlib import Path
from typing import TYPE_CHECKING

from puzzlefarm.game import About
from puzzlefarm.games.ships.features import FEATURES
from puzzlefarm.games.ships.model import Position, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.ships.sentences import MESSAGES
from puzzlefarm.kit.deferred import deferred
from puzzlefarm.kit.modular import ModularGame, Modules

_ABOUT = About(
    name="ships",
    aliases=("Battleships", "Battleship", "Bimaru", "Solitaire Battleships"),
    noun="puzzle",
    rules_in_words=(
        "Find the fleet. Each ship lies straight along a row or a column, and no two touch, even at a "
        "corner. A number tells how many squares of its row or column hold a piece of a ship. Some "
        "squares are given: water, or a piece in its true shape."
    ),
    folder=Path(__file__).resolve().parent,
    recipe=Recipe,
    rules=Rules,
    puzzle=Puzzle,
    solution=Solution,
    position=Position,
    drawing_in_words=(
        "The fleet is under the grid, with how many there are of each ship. Waves are water. A circle "
        "is a whole ship, a rounded piece an end, a square a middle, and a diamond any piece. In the "
        "solutions, given pieces are black and the others grey."
    ),
    features=FEATURES,
    messages=MESSAGES,
)


class Ships(ModularGame[Recipe, Rules, Puzzle, Solution]):
    def warm_up(self, puzzle: Puzzle) -> None:
        from puzzlefarm.games.ships.hints import warm_up

        warm_up(puzzle)


game = Ships(__name__, _ABOUT)
(game.taps,) = deferred(__name__, "taps")

if TYPE_CHECKING:
    from . import bounds, checking, drawing, duplicates, generator, hints, measures, steps, taps

    game.modules = Modules(bounds, checking, drawing, duplicates, generator, hints)
    game.measures = measures
    game.stepping = steps
    game.taps = taps
