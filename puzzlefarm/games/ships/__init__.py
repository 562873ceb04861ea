"""Ships: find a hidden fleet from the number of its pieces in each row and column."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from puzzlefarm.game import About, Finding, Game, Hint, Made
from puzzlefarm.games.ships import bounds, drawing, duplicates
from puzzlefarm.games.ships.model import Position, Puzzle, Recipe, Rules, Solution
from puzzlefarm.kit.bounds import UNGRADED
from puzzlefarm.kit.deferred import deferred
from puzzlefarm.kit.stream import Stream
from puzzlefarm.picture import Picture

if TYPE_CHECKING:
    from puzzlefarm.games.ships import checking, generator, hints
else:
    checking, generator, hints = deferred(__name__, "checking", "generator", "hints")


class Ships(Game[Recipe, Rules, Puzzle, Solution]):
    about = About(
        name="ships",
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
    )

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


game = Ships()
