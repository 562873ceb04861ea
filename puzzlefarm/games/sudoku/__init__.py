"""Sudoku: every digit once in each row, column and box."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from puzzlefarm.game import About, Finding, Game, Hint, Made
from puzzlefarm.games.sudoku import bounds, drawing, duplicates
from puzzlefarm.games.sudoku.formats import FORMATS
from puzzlefarm.games.sudoku.model import Grid, Position, Recipe, Rules, Solution
from puzzlefarm.kit.deferred import deferred
from puzzlefarm.kit.stream import Stream
from puzzlefarm.picture import Picture

if TYPE_CHECKING:
    from puzzlefarm.games.sudoku import checking, generator, hints
else:
    checking, generator, hints = deferred(__name__, "checking", "generator", "hints")


class Sudoku(Game[Recipe, Rules, Grid, Solution]):
    about = About(
        name="sudoku",
        noun="grid",
        rules_in_words=(
            "Write a digit in every empty square, so that each row, each column and each box holds every "
            "digit once. The digits run from 1 up to the number of squares in a row."
        ),
        folder=Path(__file__).resolve().parent,
        recipe=Recipe,
        rules=Rules,
        puzzle=Grid,
        solution=Solution,
        position=Position,
    )
    formats = FORMATS

    def generate(self, recipe: Recipe, rules: Rules, stream: Stream) -> Made[Grid, Solution]:
        return generator.generate(recipe, stream)

    def check(
        self, puzzle: Grid, rules: Rules, claimed: Solution | None, max_solutions: int
    ) -> Finding[Solution]:
        return checking.check(puzzle, claimed, max_solutions)

    def hint(self, puzzle: Grid, position: Position) -> Hint:
        return hints.hint(puzzle, position)

    def draw(self, puzzle: Grid, solution: Solution | None) -> Picture:
        return drawing.draw(puzzle, solution)

    def twins(self, puzzle: Grid) -> Iterator[Grid]:
        return duplicates.twins(puzzle)

    def duplicate_key(self, puzzle: Grid, solution: Solution) -> bytes:
        return duplicates.duplicate_key(puzzle)

    def impossible(self, recipe: Recipe, rules: Rules) -> str | None:
        return bounds.impossible(recipe)

    def off_recipe(self, recipe: Recipe, puzzle: Grid, finding: Finding[Solution]) -> str | None:
        if finding.grade is None:
            return "it has no grade"
        return bounds.off_recipe(recipe, puzzle, finding.grade)


game = Sudoku()
