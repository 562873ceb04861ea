"""A `Game` whose methods are functions in six modules of its package."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Generic, Protocol, TypeVar

from puzzlefarm.features import Bounds
from puzzlefarm.formats import Format
from puzzlefarm.game import About, Finding, Game, Hint, Made, PuzzleT, RecipeT, RulesT, SolutionT
from puzzlefarm.kit.bounds import UNGRADED
from puzzlefarm.kit.deferred import deferred
from puzzlefarm.models import Json, Model
from puzzlefarm.picture import Picture
from puzzlefarm.steps import Move, Step
from puzzlefarm.stream import Stream

_Recipe = TypeVar("_Recipe", bound=Model, contravariant=True)
_Rules = TypeVar("_Rules", bound=Model, contravariant=True)
_Puzzle = TypeVar("_Puzzle", bound=Model, contravariant=True)
_Solution = TypeVar("_Solution", bound=Model, contravariant=True)


class _Bounds(Protocol[_Recipe, _Rules, _Puzzle, _Solution]):
    def impossible(self, recipe: _Recipe, rules: _Rules, /) -> str | None: ...

    def off_recipe(
        self, recipe: _Recipe, puzzle: _Puzzle, solution: _Solution, grade: Json, /
    ) -> str | None: ...


class _Checking(Protocol[_Rules, _Puzzle, SolutionT]):
    def check(
        self, puzzle: _Puzzle, rules: _Rules, claimed: SolutionT | None, max_solutions: int, /
    ) -> Finding[SolutionT]: ...


class _Drawing(Protocol[_Puzzle, _Solution]):
    def draw(self, puzzle: _Puzzle, solution: _Solution | None, /) -> Picture: ...


class _Duplicates(Protocol[PuzzleT, _Solution]):
    def twins(self, puzzle: PuzzleT, /) -> Iterable[PuzzleT]: ...

    def duplicate_key(self, puzzle: PuzzleT, solution: _Solution, /) -> bytes: ...


class _Generator(Protocol[_Recipe, _Rules, PuzzleT, SolutionT]):
    def generate(self, recipe: _Recipe, rules: _Rules, stream: Stream, /) -> Made[PuzzleT, SolutionT]: ...


class _Hints(Protocol[_Puzzle]):
    def hint(self, puzzle: _Puzzle, position: Any, /) -> Hint: ...


class Measures(Protocol[_Recipe, _Rules, _Puzzle, _Solution]):
    """The module `measures`, which a game needs if it has features beyond its grade."""

    def layout_features(self, puzzle: _Puzzle, solution: _Solution, /) -> Json: ...

    def solve_features(self, puzzle: _Puzzle, solution: _Solution, /) -> Json: ...

    def feature_bounds(self, recipe: _Recipe, rules: _Rules, /) -> Bounds: ...


class Steps(Protocol[_Puzzle]):
    """The module `steps`, which a game needs if it has `About.messages`."""

    def steps(self, puzzle: _Puzzle, position: Any, /) -> Iterable[Step]: ...

    def play(self, puzzle: _Puzzle, position: Any, moves: Sequence[Move], /) -> Any: ...

    def mistakes(self, puzzle: _Puzzle, position: Any, /) -> Sequence[Hint]: ...


@dataclass(frozen=True)
class Modules(Generic[RecipeT, RulesT, PuzzleT, SolutionT]):
    """The six modules of a `ModularGame`, each typed by the functions that it must define.

    To have mypy check a game's modules, assign the real ones to `game.modules` under `TYPE_CHECKING`.
    """

    bounds: _Bounds[RecipeT, RulesT, PuzzleT, SolutionT]
    checking: _Checking[RulesT, PuzzleT, SolutionT]
    drawing: _Drawing[PuzzleT, SolutionT]
    duplicates: _Duplicates[PuzzleT, SolutionT]
    generator: _Generator[RecipeT, RulesT, PuzzleT, SolutionT]
    hints: _Hints[PuzzleT]


class ModularGame(Game[RecipeT, RulesT, PuzzleT, SolutionT]):
    """A game that passes each call on to the function of the same name in one of its `Modules`.

    Each module is imported at its first use, so only work that needs numba loads it. `Game` documents the
    methods. The one difference is that `bounds.off_recipe` receives the solution and the grade in place of
    the finding. A game that has `about.messages` also needs the module `steps`, and `drawing.draw_position`.

    Parameters:
        package: The full name of the package that holds the modules, usually `__name__`.
        about: The game's description.
        formats: The text formats in which its puzzles are read and written.

    Example:
        >>> from puzzlefarm.catalog import load_game
        >>> game = ModularGame("puzzlefarm.games.sudoku", load_game("sudoku").about)
        >>> puzzle = game.about.puzzle(grid=("12..", "34..", "....", "...."))
        >>> game.draw(puzzle, None).panels[0].height  # This imports puzzlefarm.games.sudoku.drawing.
        4
    """

    def __init__(
        self, package: str, about: About[RecipeT, RulesT, PuzzleT, SolutionT], formats: Sequence[Format] = ()
    ) -> None:
        self.about, self.formats = about, formats
        self.modules: Modules[RecipeT, RulesT, PuzzleT, SolutionT] = Modules(
            *deferred(package, *(field.name for field in fields(Modules)))
        )
        self.measures: Measures[RecipeT, RulesT, PuzzleT, SolutionT] | None = None
        if any(feature.source != "grade" for feature in about.features):
            (self.measures,) = deferred(package, "measures")
        self.stepping: Steps[PuzzleT] | None = None
        if about.messages:
            (self.stepping,) = deferred(package, "steps")

    def generate(self, recipe: RecipeT, rules: RulesT, stream: Stream) -> Made[PuzzleT, SolutionT]:
        return self.modules.generator.generate(recipe, rules, stream)

    def check(
        self, puzzle: PuzzleT, rules: RulesT, claimed: SolutionT | None, max_solutions: int
    ) -> Finding[SolutionT]:
        return self.modules.checking.check(puzzle, rules, claimed, max_solutions)

    def hint(self, puzzle: PuzzleT, position: Any) -> Hint:
        return self.modules.hints.hint(puzzle, position)

    def draw(self, puzzle: PuzzleT, solution: SolutionT | None) -> Picture:
        return self.modules.drawing.draw(puzzle, solution)

    def steps(self, puzzle: PuzzleT, position: Any) -> Iterable[Step]:
        return (self.stepping.steps if self.stepping else super().steps)(puzzle, position)

    def play(self, puzzle: PuzzleT, position: Any, moves: Sequence[Move]) -> Any:
        return (self.stepping.play if self.stepping else super().play)(puzzle, position, moves)

    def mistakes(self, puzzle: PuzzleT, position: Any) -> Sequence[Hint]:
        return (self.stepping.mistakes if self.stepping else super().mistakes)(puzzle, position)

    def draw_position(self, puzzle: PuzzleT, position: Any) -> Picture:
        drawing: Any = self.modules.drawing if self.stepping else super()
        picture: Picture = drawing.draw_position(puzzle, position)
        return picture

    def twins(self, puzzle: PuzzleT) -> Iterable[PuzzleT]:
        return self.modules.duplicates.twins(puzzle)

    def duplicate_key(self, puzzle: PuzzleT, solution: SolutionT) -> bytes:
        return self.modules.duplicates.duplicate_key(puzzle, solution)

    def impossible(self, recipe: RecipeT, rules: RulesT) -> str | None:
        return self.modules.bounds.impossible(recipe, rules)

    def off_recipe(self, recipe: RecipeT, puzzle: PuzzleT, finding: Finding[SolutionT]) -> str | None:
        if finding.solution is None or not finding.grade:
            return UNGRADED
        return self.modules.bounds.off_recipe(recipe, puzzle, finding.solution, finding.grade)

    def layout_features(self, puzzle: PuzzleT, solution: SolutionT) -> Json:
        return self.measures.layout_features(puzzle, solution) if self.measures else {}

    def solve_features(self, puzzle: PuzzleT, solution: SolutionT) -> Json:
        return self.measures.solve_features(puzzle, solution) if self.measures else {}

    def feature_bounds(self, recipe: RecipeT, rules: RulesT) -> Bounds:
        return self.measures.feature_bounds(recipe, rules) if self.measures else {}
