"""Slidesmith: slide tiles to make five patterns, one after another, in the fewest moves."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from puzzlefarm.game import About, Finding, Game, Hint, Made
from puzzlefarm.games.slidesmith import bounds, drawing, duplicates
from puzzlefarm.games.slidesmith.model import Position, Puzzle, Recipe, Rules, Solution
from puzzlefarm.kit.bounds import UNGRADED
from puzzlefarm.kit.deferred import deferred
from puzzlefarm.kit.stream import Stream
from puzzlefarm.models import Json
from puzzlefarm.picture import Picture

if TYPE_CHECKING:
    from puzzlefarm.games.slidesmith import checking, generator, hints
else:
    checking, generator, hints = deferred(__name__, "checking", "generator", "hints")


class Slidesmith(Game[Recipe, Rules, Puzzle, Solution]):
    about = About(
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
            "where the last one ended. The solutions list the taps as [row, column], counted from [0, 0] at "
            "the top left."
        ),
    )

    def generate(self, recipe: Recipe, rules: Rules, stream: Stream) -> Made[Puzzle, Solution]:
        return generator.generate(recipe, stream)

    def check(
        self, puzzle: Puzzle, rules: Rules, claimed: Solution | None, max_solutions: int
    ) -> Finding[Solution]:
        return checking.check(puzzle, claimed)

    def hint(self, puzzle: Puzzle, position: Position) -> Hint:
        return hints.hint(puzzle, position)

    def marks(self, puzzle: Puzzle, position: Position) -> list[Json]:
        return hints.marks(puzzle, position)

    def draw(self, puzzle: Puzzle, solution: Solution | None) -> Picture:
        return drawing.draw(puzzle, solution)

    def twins(self, puzzle: Puzzle) -> Iterator[Puzzle]:
        return duplicates.twins(puzzle)

    def duplicate_key(self, puzzle: Puzzle, solution: Solution) -> bytes:
        return duplicates.duplicate_key(puzzle)

    def impossible(self, recipe: Recipe, rules: Rules) -> str | None:
        return bounds.impossible(recipe)

    def off_recipe(self, recipe: Recipe, puzzle: Puzzle, finding: Finding[Solution]) -> str | None:
        return bounds.off_recipe(recipe, puzzle, finding.grade) if finding.grade else UNGRADED


game = Slidesmith()
