"""Seiche: find the fish from the rings that they leave on a pond."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from puzzlefarm.game import About, Finding, Game, Hint, Lookalikes, Made
from puzzlefarm.games.seiche import bounds, drawing, duplicates
from puzzlefarm.games.seiche.model import Lesson, Position, Puzzle, Recipe, Rules, Solution
from puzzlefarm.kit.bounds import UNGRADED
from puzzlefarm.kit.deferred import deferred
from puzzlefarm.kit.stream import Stream
from puzzlefarm.picture import Picture

if TYPE_CHECKING:
    from puzzlefarm.games.seiche import checking, generator, hints, lookalikes
else:
    checking, generator, hints, lookalikes = deferred(
        __name__, "checking", "generator", "hints", "lookalikes"
    )

_LESSONS: dict[Lesson, str] = {
    "last-fish": "The last fish is on all the rings that still lack one. Look where they cross.",
    "empty-inside": "The water within a ring is calm: no fish is ever there.",
    "one-fish-a-ring": "A ring never holds two fish. Once it has one, the rest of it is empty.",
}


class Seiche(Game[Recipe, Rules, Puzzle, Solution]):
    about = About(
        name="seiche",
        noun="pond",
        rules_in_words=(
            "Find the hidden fish; you are told how many. A ripple's ring is the tiles that lie its number "
            "of steps away, along rows and columns. Every ring has exactly one fish on it and none inside "
            "it. Every fish is on water, and on at least one ring."
        ),
        folder=Path(__file__).resolve().parent,
        recipe=Recipe,
        rules=Rules,
        puzzle=Puzzle,
        solution=Solution,
        position=Position,
        drawing_in_words=(
            "A black disc is a ripple, and the diamond round it runs through the tiles of its ring. Dashes "
            "only help to tell the rings apart. White tiles are water and grey ones are bank. The number of "
            "fish is under the pond."
        ),
    )

    def generate(self, recipe: Recipe, rules: Rules, stream: Stream) -> Made[Puzzle, Solution]:
        return generator.generate(recipe, rules, stream)

    def check(
        self, puzzle: Puzzle, rules: Rules, claimed: Solution | None, max_solutions: int
    ) -> Finding[Solution]:
        return checking.check(puzzle, rules, claimed, max_solutions)

    def hint(self, puzzle: Puzzle, position: Position) -> Hint:
        return hints.hint(puzzle, position)

    def draw(self, puzzle: Puzzle, solution: Solution | None) -> Picture:
        return drawing.draw(puzzle, solution)

    def twins(self, puzzle: Puzzle) -> Iterator[Puzzle]:
        return duplicates.twins(puzzle)

    def duplicate_key(self, puzzle: Puzzle, solution: Solution) -> bytes:
        return duplicates.duplicate_key(puzzle, solution)

    def lookalikes(self) -> Lookalikes[Rules, Puzzle, Solution]:
        return lookalikes.PondLookalikes()

    def impossible(self, recipe: Recipe, rules: Rules) -> str | None:
        return bounds.impossible(recipe, rules)

    def off_recipe(self, recipe: Recipe, puzzle: Puzzle, finding: Finding[Solution]) -> str | None:
        return bounds.off_recipe(recipe, puzzle, finding.grade) if finding.grade else UNGRADED

    def lesson(self, recipe: Recipe) -> str | None:
        return _LESSONS[recipe.teaches] if recipe.teaches else None


game = Seiche()
