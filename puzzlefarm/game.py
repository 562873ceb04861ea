"""The game protocol, which is all that the farm knows about any game.

A game subclasses `Game` and describes itself with an `About`. docs/add-a-game.md is the guide, and
examples/kakurasu is a complete game to copy.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from puzzlefarm.errors import AnswerIsNo
from puzzlefarm.features import Bounds, Feature
from puzzlefarm.formats import FileFormat, Format
from puzzlefarm.geometry import Cell
from puzzlefarm.models import Json, Model
from puzzlefarm.picture import Picture
from puzzlefarm.source import source_hash
from puzzlefarm.steps import Move, Step, Verbatim
from puzzlefarm.stream import Stream
from puzzlefarm.taps import Taps

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

RecipeT = TypeVar("RecipeT", bound=Model)
RulesT = TypeVar("RulesT", bound=Model)
PuzzleT = TypeVar("PuzzleT", bound=Model)
SolutionT = TypeVar("SolutionT", bound=Model)


@dataclass(frozen=True)
class About(Generic[RecipeT, RulesT, PuzzleT, SolutionT]):
    """A game's name, description and data models. Reading them runs none of its kernels.

    Example:
        >>> from puzzlefarm.catalog import load_game
        >>> about = load_game("sudoku").about
        >>> about.noun, list(about.puzzle.model_fields)
        ('grid', ['grid'])
    """

    name: str
    """The name of the game's entry point, by which users choose it."""
    noun: str
    """What one puzzle is called, such as "pond" or "grid". An "s" makes the plural."""
    rules_in_words: str
    """The rules, as a player should read them."""
    folder: Path
    """The folder with `recipes.toml` and all the game's code. The source hash covers it."""
    recipe: type[RecipeT]
    """The model of one table in `recipes.toml`."""
    rules: type[RulesT]
    """The model of the rule settings. Every key must have a default."""
    puzzle: type[PuzzleT]
    """The model of a puzzle. It must sort lists whose order means nothing, as the id hashes its JSON."""
    solution: type[SolutionT]
    position: type[Model]
    """The model of a player's progress. Every key must have a default."""
    drawing_in_words: str = ""
    """How to read the game's drawing, for someone who has only a printed book."""
    features: Sequence[Feature] = ()
    """What its puzzles can be filtered by. Unless it lists `score`, the grade's values are added to it."""
    messages: Mapping[str, str] = field(default_factory=dict)
    """The sentences of its steps by key, with blanks in braces. A game has these if it has `Game.steps`."""
    aliases: Sequence[str] = ()
    """Other names by which users may choose it. Case, spaces and punctuation make no difference to them."""


# `Made` and `Finding` are not frozen: every seed creates them, and freezing makes that four times slower.
@dataclass(slots=True)
class Made(Generic[PuzzleT, SolutionT]):
    """The result of `Game.generate` for one seed. It has no puzzle if every try failed.

    Example:
        >>> Made({"too-easy": 990, "many-solutions": 10}).puzzle is None
        True
    """

    rejections: Mapping[str, int]
    """The tries that failed, counted by outcome. The try that made the puzzle is not among them."""
    puzzle: PuzzleT | None = None
    solution: SolutionT | None = None
    off_level: bool = False
    """True if no try met the recipe, and this sound puzzle came closest. It is shown, but never banked."""
    known: Json | None = None
    """Features that the generator found on its way. A filter that they fail saves the puzzle's check."""


@dataclass(slots=True)
class Finding(Generic[SolutionT]):
    """The result of `Game.check`. A sound puzzle has no problems, and has a solution and a grade.

    Example:
        >>> Finding(["no-solution"], solutions=0, message="Row 2 cannot reach its sum.").problems
        ['no-solution']
        >>> Finding(solutions=1, grade={"score": 12}).omission
        'it has no solution'
    """

    problems: Sequence[str] = ()
    """The name of each problem, such as "many-solutions"."""
    solutions: int | None = None
    """The number of solutions, or None if the game does not count them or ran out of steps."""
    solution: SolutionT | None = None
    grade: Json | None = None
    """It must have a numeric `score`, which orders the game's puzzles by difficulty."""
    rival: SolutionT | None = None
    """A second solution, which shows that the first is not unique."""
    message: str | None = None
    """The problems in words, with what is at fault."""

    @property
    def omission(self) -> str | None:
        """What the game left out of a finding that has no problems, or None if nothing is missing."""
        if self.problems:
            return None
        score = (self.grade or {}).get("score")
        if not isinstance(score, int | float) or not isfinite(score):
            return "its grade has no finite numeric score"
        return "it has no solution" if self.solution is None else None


@dataclass(frozen=True, slots=True)
class Hint:
    """A player's next step.

    Parameters:
        rule: The name of the technique that gives the step, or "mistake" or "solved".
        text: The step, explained for the player.
        cells: The cells to highlight.
        details: Extra JSON keys that the game defines.

    Example:
        >>> Hint("last-digit", "Only 4 is left.", [(0, 3)], {"digit": 4}).to_dict()
        {'rule': 'last-digit', 'text': 'Only 4 is left.', 'cells': [[0, 3]], 'digit': 4}
    """

    rule: str
    text: str
    cells: Sequence[Cell] = ()
    details: Json = field(default_factory=dict)

    def to_dict(self) -> Json:
        """Return the hint as JSON values, with the keys of `details` at the top level."""
        cells = [list(cell) for cell in self.cells]
        return {"rule": self.rule, "text": self.text, "cells": cells, **self.details}


_Rules = TypeVar("_Rules", bound=Model, contravariant=True)
_Puzzle = TypeVar("_Puzzle", bound=Model, contravariant=True)
_Solution = TypeVar("_Solution", bound=Model, contravariant=True)


class Lookalikes(Protocol[_Rules, _Puzzle, _Solution]):
    """Similarity tests, for a game whose puzzles can be too alike without being duplicates.

    In each method, `rules` holds the game's rule settings.

    Example, in which puzzles are alike if they have the same solution:

        class SameSolution:
            def traits(self, puzzle, solution):
                return blake2b(solution.model_dump_json().encode(), digest_size=8).digest()

            def keys(self, traits, rules):
                return np.frombuffer(traits, np.int64).copy()

            def any_alike(self, traits, others, rules):
                return any(row.tobytes() == traits for row in others)
    """

    def traits(self, puzzle: _Puzzle, solution: _Solution) -> bytes:
        """Return all that similarity depends on, for the bank to store. Its length must never vary."""

    def keys(self, traits: bytes, rules: _Rules) -> "NDArray[np.int64]":
        """Return the index keys for a puzzle's `traits`.

        Two puzzles that are alike must share a key. The fewer other pairs do, the faster the index is.
        """

    def any_alike(self, traits: bytes, others: "NDArray[np.uint8]", rules: _Rules) -> bool:
        """Return whether `traits` are too like any row of `others`. Each row is one puzzle's traits."""


class Game(ABC, Generic[RecipeT, RulesT, PuzzleT, SolutionT]):
    """The base class of every game. Importing a game and drawing its puzzles should not load numba.

    The type parameters are the game's recipe, rules, puzzle and solution models. The methods receive
    instances of those models, which have already been validated.

    Example:
        >>> from puzzlefarm.catalog import load_game
        >>> game = load_game("sudoku")
        >>> recipe, rules = game.about.recipe(size=4), game.about.rules()
        >>> made = game.generate(recipe, rules, Stream(key=1))
        >>> finding = game.check(made.puzzle, rules, claimed=None, max_solutions=2)
        >>> finding.solution == made.solution
        True
    """

    about: About[RecipeT, RulesT, PuzzleT, SolutionT]
    formats: Sequence[Format] = ()
    """The text formats, besides records, in which the game's puzzles are read and written."""
    file_formats: Sequence[FileFormat] = ()
    """The formats of other programs' files, each of which may hold many of its puzzles."""
    taps: Taps[PuzzleT] | None = None
    """What a tap does to a position. A game that has this and `draw_position` can be played on the page."""

    @property
    def source_hash(self) -> str:
        """A hash of the game's code and recipes, and of the code that all games share."""
        return source_hash(self.about.folder.resolve())

    @abstractmethod
    def generate(self, recipe: RecipeT, rules: RulesT, stream: Stream) -> Made[PuzzleT, SolutionT]:
        """Run one seed's tries until one passes or the recipe's cap is reached. Run at least one.

        Parameters:
            recipe: What to make.
            rules: The rule settings that the puzzle must satisfy.
            stream: The only source of randomness. The same arguments must always give the same result.
        """

    @abstractmethod
    def check(
        self, puzzle: PuzzleT, rules: RulesT, claimed: SolutionT | None, max_solutions: int
    ) -> Finding[SolutionT]:
        """Solve and grade a puzzle in a bounded number of steps. Report its faults, and do not raise them.

        Parameters:
            puzzle: Any puzzle that the model accepts, even one that the game would never generate.
            rules: The rule settings that the puzzle must satisfy.
            claimed: A solution to verify, if the puzzle came with one.
            max_solutions: Stop counting solutions at this many, which is at least 2.
        """

    @abstractmethod
    def hint(self, puzzle: PuzzleT, position: Any) -> Hint:
        """Return the next step in `puzzle` from `position`, an instance of `about.position`.

        Raises:
            AnswerIsNo: There is no hint.
            BadInput: The position does not fit the puzzle.
        """

    @abstractmethod
    def draw(self, puzzle: PuzzleT, solution: SolutionT | None) -> Picture:
        """Return a picture of `puzzle`, with `solution` filled in if one is given."""

    @abstractmethod
    def twins(self, puzzle: PuzzleT) -> Iterable[PuzzleT]:
        """Return `puzzle` under each of the game's motions, itself included, with names normalised."""

    def duplicate_key(self, puzzle: PuzzleT, solution: SolutionT) -> bytes:
        """Return a key that is equal for two sound puzzles exactly when they are duplicates.

        The default is the JSON of the twin that sorts first. Override it for speed, or to count more puzzles
        as duplicates.
        """
        return min(twin.model_dump_json() for twin in self.twins(puzzle)).encode()

    def steps(self, puzzle: PuzzleT, position: Any) -> Iterable[Step]:
        """Give the steps from a `position` that has no mistakes, as far as the puzzle can be solved.

        A game with steps also has `about.messages`, `play` and `draw_position`. Without them, the only step
        is the hint, which has no moves.

        Raises:
            AnswerIsNo: The puzzle has no steps, for example because it has several solutions.
        """
        hint = self.hint(puzzle, position)
        return [] if hint.rule == "solved" else [Step(hint.rule, Verbatim(hint.text), hint.cells)]

    def play(self, puzzle: PuzzleT, position: Any, moves: Sequence[Move]) -> Any:
        """Return `position` with `moves` added. They need not be right, as those of a what-if are not."""
        if moves:
            raise NotImplementedError(f"The steps of {self.about.name} have moves, so it needs `play` too.")
        return position

    def mistakes(self, puzzle: PuzzleT, position: Any) -> Sequence[Hint]:
        """Return a hint for each mistake in `position`. The default gives the one that `hint` finds.

        Raises:
            AnswerIsNo: That cannot be told, for example because the puzzle has several solutions.
            BadInput: The position does not fit the puzzle.
        """
        hint = self.hint(puzzle, position)
        return [hint] if hint.rule == "mistake" else []

    def is_solved(self, puzzle: PuzzleT, position: Any) -> bool:
        """Return whether `position` finishes the puzzle."""
        try:
            return self.hint(puzzle, position).rule == "solved"
        except AnswerIsNo:
            return False

    def draw_position(self, puzzle: PuzzleT, position: Any) -> Picture:
        """Return a picture of a player's progress, with the board as its first panel.

        The default can draw only the start and the solution.
        """
        if not self.is_solved(puzzle, position):
            return self.draw(puzzle, None)
        return self.draw(puzzle, self.check(puzzle, self.about.rules(), None, 2).solution)

    def marks(self, puzzle: PuzzleT, position: Any) -> list[Json] | None:
        """Return an assessment of the moves that led to `position`, for `check` to report.

        The default, None, is for a game that does not assess play.
        """
        return None

    def lookalikes(self) -> Lookalikes[RulesT, PuzzleT, SolutionT] | None:
        """Return the game's similarity tests, or None if only duplicates are too alike."""
        return None

    def impossible(self, recipe: RecipeT, rules: RulesT) -> str | None:
        """Return the reason why no seed can meet `recipe` under `rules`, or None if none is known."""
        return None

    def off_recipe(self, recipe: RecipeT, puzzle: PuzzleT, finding: Finding[SolutionT]) -> str | None:
        """Return how a sound `puzzle` with this `finding` fails to meet `recipe`, or None if it meets it."""
        return None

    def layout_features(self, puzzle: PuzzleT, solution: SolutionT) -> Json:
        """Return the features whose source is "layout". `puzzle` is sound, or fresh from `generate`."""
        return {}

    def solve_features(self, puzzle: PuzzleT, solution: SolutionT) -> Json:
        """Return the features of a sound `puzzle` whose source is "solve". `solution` is its own."""
        return {}

    def feature_bounds(self, recipe: RecipeT, rules: RulesT) -> Bounds:
        """Return limits that every puzzle of `recipe` keeps, so that a filter beyond them is refused at once.

        A lower limit that is an `int` says that the feature is a whole number. The upper may be `math.inf`.
        """
        return {}

    def lesson(self, recipe: RecipeT) -> str | None:
        """Return the line to show with the puzzles of `recipe` if it teaches a rule, and otherwise None."""
        return None

    def warm_up(self, puzzle: PuzzleT) -> None:
        """Run every kernel that generating and checking do not, so that `compile` reaches them all.

        `puzzle` is sound. The default asks for its first hint.
        """
        self.hint(puzzle, self.about.position())


AnyGame = Game[Any, Any, Any, Any]
