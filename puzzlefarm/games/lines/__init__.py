"""Lines: find an order in which tangled arrows can leave a shape."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from puzzlefarm.game import About, Finding, Game, Hint, Made
from puzzlefarm.games.lines import bounds, checking, drawing, duplicates, hints
from puzzlefarm.games.lines.model import Position, Puzzle, Recipe, Rules, Solution
from puzzlefarm.kit.bounds import UNGRADED
from puzzlefarm.kit.deferred import deferred
from puzzlefarm.kit.stream import Stream
from puzzlefarm.picture import Picture

if TYPE_CHECKING:
    from puzzlefarm.games.lines import generator
else:
    (generator,) = deferred(__name__, "generator")


class Lines(Game[Recipe, Rules, Puzzle, Solution]):
    about = About(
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
    )

    def generate(self, recipe: Recipe, rules: Rules, stream: Stream) -> Made[Puzzle, Solution]:
        return generator.generate(recipe, stream)

    def check(
        self, puzzle: Puzzle, rules: Rules, claimed: Solution | None, max_solutions: int
    ) -> Finding[Solution]:
        return checking.check(puzzle, claimed)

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


game = Lines()
