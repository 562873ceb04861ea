"""Slidesmith: slide tiles to make five patterns, one after another, in the fewest moves.

Modules that hold kernels are imported where they are used, as numba takes a while to load.
"""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from puzzlefarm.game import About, Finding, Game, Hint, Made
from puzzlefarm.games.slidesmith import bounds, drawing, duplicates
from puzzlefarm.games.slidesmith.model import Position, Recipe, Rules, Run, Solution
from puzzlefarm.kit.stream import Stream
from puzzlefarm.models import Json
from puzzlefarm.picture import Picture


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
        return _generator()(recipe, stream)

    def check(
        self, puzzle: Run, rules: Rules, claimed: Solution | None, max_solutions: int
    ) -> Finding[Solution]:
        return _checker()(puzzle, claimed)

    def hint(self, puzzle: Run, position: Position) -> Hint:
        from puzzlefarm.games.slidesmith.hints import hint

        return hint(puzzle, position)

    def marks(self, puzzle: Run, position: Position) -> list[Json]:
        from puzzlefarm.games.slidesmith.hints import marks

        return marks(puzzle, position)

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


# Each of these is needed for every run, and an import statement takes microseconds.


@cache
def _generator() -> Callable[[Recipe, Stream], Made[Run, Solution]]:
    from puzzlefarm.games.slidesmith.generator import generate

    return generate


@cache
def _checker() -> Callable[[Run, Solution | None], Finding[Solution]]:
    from puzzlefarm.games.slidesmith.checking import check

    return check


game = Slidesmith()
