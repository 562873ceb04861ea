"""Stars: one star in each row, column and region, and no two touch."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from puzzlefarm.game import About, Finding, Game, Hint, Made
from puzzlefarm.games.stars import bounds, drawing, duplicates
from puzzlefarm.games.stars.formats import FORMATS
from puzzlefarm.games.stars.model import Position, Puzzle, Recipe, Rules, Solution
from puzzlefarm.kit.bounds import UNGRADED
from puzzlefarm.kit.deferred import deferred
from puzzlefarm.kit.stream import Stream
from puzzlefarm.picture import Picture

if TYPE_CHECKING:
    from puzzlefarm.games.stars import checking, generator, hints
else:
    checking, generator, hints = deferred(__name__, "checking", "generator", "hints")


class Stars(Game[Recipe, Rules, Puzzle, Solution]):
    about = About(
        name="stars",
        noun="board",
        rules_in_words=(
            "Place one star in each row, each column and each region. No two stars may touch, even at a "
            "corner."
        ),
        folder=Path(__file__).resolve().parent,
        recipe=Recipe,
        rules=Rules,
        puzzle=Puzzle,
        solution=Solution,
        position=Position,
        drawing_in_words="Heavy lines part the regions.",
    )
    formats = FORMATS

    def generate(self, recipe: Recipe, rules: Rules, stream: Stream) -> Made[Puzzle, Solution]:
        return generator.generate(recipe, stream)

    def check(
        self, puzzle: Puzzle, rules: Rules, claimed: Solution | None, max_solutions: int
    ) -> Finding[Solution]:
        return checking.check(puzzle, claimed, max_solutions)

    def hint(self, puzzle: Puzzle, position: Position) -> Hint:
        return hints.hint(puzzle, position)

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


game = Stars()
