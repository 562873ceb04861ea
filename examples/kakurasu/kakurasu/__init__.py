"""Kakurasu: a small but complete game for Puzzlefarm in plain Python."""

from collections.abc import Iterable
from pathlib import Path

from kakurasu import taps
from kakurasu.model import Grid, Position, Recipe, Rules, Solution
from kakurasu.solver import Contradiction, solve
from puzzlefarm.errors import AnswerIsNo
from puzzlefarm.game import About, Finding, Game, Hint, Made
from puzzlefarm.picture import Disc, Fill, Mark, Panel, Picture
from puzzlefarm.stream import Stream

MOST_TRIES = 1000


class Kakurasu(Game[Recipe, Rules, Grid, Solution]):
    about = About(
        name="kakurasu",
        noun="grid",
        rules_in_words=(
            "Shade cells so that every row and column has its sum. In a row, a shaded cell is worth the "
            "number of its column, counted from 1; in a column, that of its row."
        ),
        folder=Path(__file__).parent,
        recipe=Recipe,
        rules=Rules,
        puzzle=Grid,
        solution=Solution,
        position=Position,
    )
    taps = taps

    def generate(self, recipe: Recipe, rules: Rules, stream: Stream) -> Made[Grid, Solution]:
        rejections: dict[str, int] = {}
        places = range(recipe.size)
        for number in range(MOST_TRIES):
            draws = stream.for_try(number)
            shaded = [(row, column) for row in places for column in places if draws.below(2)]
            grid = Grid(
                rows=tuple(sum(column + 1 for row, column in shaded if row == line) for line in places),
                columns=tuple(sum(row + 1 for row, column in shaded if column == line) for line in places),
            )
            finding = self.check(grid, rules, None, 2)
            if not finding.problems and not self.off_recipe(recipe, grid, finding):
                return Made(rejections, grid, Solution(shaded=tuple(shaded)))
            outcome = finding.problems[0] if finding.problems else "too-easy"
            rejections[outcome] = rejections.get(outcome, 0) + 1
        return Made(rejections)

    def check(
        self, puzzle: Grid, rules: Rules, claimed: Solution | None, max_solutions: int
    ) -> Finding[Solution]:
        try:
            known, rounds = solve(puzzle)
        except Contradiction:
            return Finding(["no-solution"], solutions=0, message="Some line cannot reach its sum.")
        size = len(puzzle.rows)
        if len(known) < size * size:
            return Finding(["needs-guessing"], message=f"{size * size - len(known)} cells stay unknown.")
        solution = Solution(shaded=tuple(cell for cell in known if known[cell]))
        problems = ["wrong-solution"] if claimed not in (None, solution) else []
        if min(puzzle.rows + puzzle.columns) < rules.min_sum:
            problems.append("low-sum")
        return Finding(problems, 1, solution, grade={"score": 10 * size + rounds, "rounds": rounds})

    def off_recipe(self, recipe: Recipe, puzzle: Grid, finding: Finding[Solution]) -> str | None:
        if len(puzzle.rows) != recipe.size:
            return "it has another size"
        return "it is too easy" if finding.grade and finding.grade["rounds"] < recipe.min_rounds else None

    def hint(self, puzzle: Grid, position: Position) -> Hint:
        if self.check(puzzle, Rules(min_sum=0), None, 2).problems:
            raise AnswerIsNo("This grid cannot be solved without guessing, so it has no hint.")
        known, _ = solve(puzzle)
        if wrong := [cell for cell in position.shaded if not known.get(cell)]:
            return Hint("mistake", "This cell is not shaded.", wrong[:1])
        if left := [cell for cell in known if known[cell] and cell not in position.shaded]:
            return Hint(
                "every-way", "Every way to reach its row's or column's sum shades this cell.", left[:1]
            )
        return Hint("solved", "Every sum is met.")

    def draw(self, puzzle: Grid, solution: Solution | None) -> Picture:
        size, shaded = len(puzzle.rows), solution.shaded if solution else ()
        marks: list[Mark] = [
            Fill((row, column), "teal", "#") if (row, column) in shaded else Fill((row, column), "sky", "·")
            for row in range(size)
            for column in range(size)
        ]
        marks += (Disc((row, size), "blue", str(total)) for row, total in enumerate(puzzle.rows))
        marks += (Disc((size, column), "blue", str(total)) for column, total in enumerate(puzzle.columns))
        return Picture([Panel(size + 1, size + 1, marks)])

    def draw_position(self, puzzle: Grid, position: Position) -> Picture:
        return self.draw(puzzle, Solution(shaded=position.shaded))

    def twins(self, puzzle: Grid) -> Iterable[Grid]:
        # Cells are worth more to the right and downwards, so the diagonal mirror is the only symmetry.
        return puzzle, Grid(rows=puzzle.columns, columns=puzzle.rows)


game = Kakurasu()
