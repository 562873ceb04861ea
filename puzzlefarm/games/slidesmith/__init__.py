"""Slidesmith: slide tiles to make five patterns, one after another, in the fewest moves."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from puzzlefarm.game import About, Finding, Game, Hint, Made
from puzzlefarm.games.slidesmith import bounds, drawing, duplicates
from puzzlefarm.games.slidesmith.model import Position, Recipe, Rules, Run, Solution
from puzzlefarm.kit.deferred import deferred
from puzzlefarm.kit.stream import Stream
from puzzlefarm.models import Json
from puzzlefarm.picture import Picture

if TYPE_CHECKING:
    from puzzlefarm.games.slidesmith import checking, generator, hints
else:
    checking, generator, hints = deferred(__name__, "checking", "generator", "hints")


class Slidesmith(Game[Recipe, Rules, Run, Solution]):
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
        puzzle=Run,
        solution=Solution,
        position=Position,
    )

    def generate(self, recipe: Recipe, rules: Rules, stream: Stream) -> Made[Run, Solution]:
        return generator.generate(recipe, stream)

    def check(
        self, puzzle: Run, rules: Rules, claimed: Solution | None, max_solutions: int
    ) -> Finding[Solution]:
        return checking.check(puzzle, claimed)

    def hint(self, puzzle: Run, position: Position) -> Hint:
        return hints.hint(puzzle, position)

    def marks(self, puzzle: Run, position: Position) -> list[Json]:
        return hints.marks(puzzle, position)

    def draw(self, puzzle: Run, solution: Solution | None) -> Picture:
        return drawing.draw(puzzle, solution)

    def twins(self, puzzle: Run) -> Iterator[Run]:
        return duplicates.twins(puzzle)

    def duplicate_key(self, puzzle: Run, solution: Solution) -> bytes:
        return duplicates.duplicate_key(puzzle)

    def impossible(self, recipe: Recipe, rules: Rules) -> str | None:
        return bounds.impossible(recipe)

    def off_recipe(self, recipe: Recipe, puzzle: Run, finding: Finding[Solution]) -> str | None:
        if finding.grade is None:
            return "it is not fair"
        return bounds.off_recipe(recipe, puzzle, finding.grade["costs"])


game = Slidesmith()
