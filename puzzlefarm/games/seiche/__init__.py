"""Seiche: find the fish from the rings that they leave on a pond."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from puzzlefarm.game import About, Finding, Game, Hint, Lookalikes, Made
from puzzlefarm.games.seiche import bounds, drawing
from puzzlefarm.games.seiche.model import Lesson, Pond, Position, Recipe, Rules, Solution
from puzzlefarm.games.seiche.tiles import moved_tiles
from puzzlefarm.kit.deferred import deferred
from puzzlefarm.kit.motions import RECTANGLE_MOTIONS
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


class Seiche(Game[Recipe, Rules, Pond, Solution]):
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
        puzzle=Pond,
        solution=Solution,
        position=Position,
    )

    def generate(self, recipe: Recipe, rules: Rules, stream: Stream) -> Made[Pond, Solution]:
        return generator.generate(recipe, rules, stream)

    def check(
        self, puzzle: Pond, rules: Rules, claimed: Solution | None, max_solutions: int
    ) -> Finding[Solution]:
        return checking.check(puzzle, rules, claimed, max_solutions)

    def hint(self, puzzle: Pond, position: Position) -> Hint:
        return hints.hint(puzzle, position)

    def draw(self, puzzle: Pond, solution: Solution | None) -> Picture:
        return drawing.draw(puzzle, solution)

    def twins(self, puzzle: Pond) -> Iterator[Pond]:
        for motion in RECTANGLE_MOTIONS:
            ripples = tuple(
                (*motion.of_cell((row, column), puzzle.height, puzzle.width), radius)
                for row, column, radius in puzzle.ripples
            )
            yield Pond(water=motion.of_rows(puzzle.water), fish=puzzle.fish, ripples=ripples)

    def duplicate_key(self, puzzle: Pond, solution: Solution) -> bytes:
        """The size and the fish. Neither the ripples nor the bank make a pond another."""
        height, width = puzzle.height, puzzle.width
        least = min([sum(map(bits.__getitem__, solution.fish)) for bits in moved_tiles(height, width)])
        return bytes((height, width)) + least.to_bytes(16, "little")

    def lookalikes(self) -> Lookalikes[Rules, Pond, Solution]:
        return lookalikes.PondLookalikes()

    def impossible(self, recipe: Recipe, rules: Rules) -> str | None:
        return bounds.impossible(recipe, rules)

    def off_recipe(self, recipe: Recipe, puzzle: Pond, finding: Finding[Solution]) -> str | None:
        return bounds.off_recipe(recipe, puzzle, finding.grade) if finding.grade else "it is not fair"

    def lesson(self, recipe: Recipe) -> str | None:
        return _LESSONS[recipe.teaches] if recipe.teaches else None


game = Seiche()
