"""The game protocol: all that the farm knows of any game."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from puzzlefarm.formats import Format
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.source import source_hash
from puzzlefarm.kit.stream import Stream
from puzzlefarm.models import Json, Model
from puzzlefarm.picture import Picture

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

RecipeT = TypeVar("RecipeT", bound=Model)
RulesT = TypeVar("RulesT", bound=Model)
PuzzleT = TypeVar("PuzzleT", bound=Model)
SolutionT = TypeVar("SolutionT", bound=Model)


@dataclass(frozen=True)
class About(Generic[RecipeT, RulesT, PuzzleT, SolutionT]):
    """What can be told of a game without running any of its kernels."""

    name: str
    noun: str
    """What one puzzle is called, such as "pond" or "grid". An "s" makes the plural."""
    rules_in_words: str
    folder: Path
    """Holds `recipes.toml` and all the code that the game's source hash covers."""
    recipe: type[RecipeT]
    rules: type[RulesT]
    """Every rule setting has a default."""
    puzzle: type[PuzzleT]
    """Sorts lists whose order nothing depends on, as a puzzle's id is a hash of its JSON."""
    solution: type[SolutionT]
    position: type[Model]
    """How far a player has come. Every key has a default."""
    drawing_in_words: str = ""
    """How to read its drawing in print, for a reader who has only the book."""


# This and `Finding` are made for every seed, and a frozen dataclass takes four times as long to make.
@dataclass(slots=True)
class Made(Generic[PuzzleT, SolutionT]):
    """What came of one seed."""

    rejections: Mapping[str, int]
    """The tries that failed, counted by outcome. The try that made the puzzle is not among them."""
    puzzle: PuzzleT | None = None
    solution: SolutionT | None = None
    off_level: bool = False
    """No try met the recipe, and this sound puzzle came closest. It is shown, but never banked."""


@dataclass(slots=True)
class Finding(Generic[SolutionT]):
    """What checking a puzzle showed. A sound puzzle has no problems, a solution and a grade."""

    problems: Sequence[str] = ()
    solutions: int | None = None
    """How many were counted. None if the game does not count them, or the step limit came first."""
    solution: SolutionT | None = None
    grade: Json | None = None
    """Has a numeric `score`, which orders the game's puzzles by difficulty."""
    rival: SolutionT | None = None
    """A second solution, as evidence."""
    message: str | None = None
    """The problems in words, with what is at fault."""

    @property
    def omission(self) -> str | None:
        """What a finding with no problems lacks, if the game has left something out."""
        if self.problems:
            return None
        score = (self.grade or {}).get("score")
        if not isinstance(score, int | float) or not isfinite(score):
            return "its grade has no finite numeric score"
        return "it has no solution" if self.solution is None else None


@dataclass(frozen=True, slots=True)
class Hint:
    """A player's next step."""

    rule: str
    text: str
    cells: Sequence[Cell] = ()
    details: Json = field(default_factory=dict)
    """The game's own further keys."""

    def to_dict(self) -> Json:
        cells = [list(cell) for cell in self.cells]
        return {"rule": self.rule, "text": self.text, "cells": cells, **self.details}


_Rules = TypeVar("_Rules", bound=Model, contravariant=True)
_Puzzle = TypeVar("_Puzzle", bound=Model, contravariant=True)
_Solution = TypeVar("_Solution", bound=Model, contravariant=True)


class Lookalikes(Protocol[_Rules, _Puzzle, _Solution]):
    """For a game whose puzzles can be too alike without being duplicates."""

    def traits(self, puzzle: _Puzzle, solution: _Solution) -> bytes:
        """All that likeness depends on, in as many bytes for every puzzle. The bank stores them."""

    def keys(self, traits: bytes, rules: _Rules) -> "NDArray[np.int64]":
        """Index keys. Two puzzles that are alike must share one; the fewer others do, the faster."""

    def any_alike(self, traits: bytes, others: "NDArray[np.uint8]", rules: _Rules) -> bool:
        """Whether the puzzle is too like any of `others`, which holds the traits of one in each row."""


class Game(ABC, Generic[RecipeT, RulesT, PuzzleT, SolutionT]):
    """One game. Importing it and drawing its puzzles should not load numba."""

    about: About[RecipeT, RulesT, PuzzleT, SolutionT]
    formats: Sequence[Format] = ()
    """The forms of text, besides records, in which its puzzles are read and written."""

    @property
    def source_hash(self) -> str:
        return source_hash(self.about.folder.resolve())

    @abstractmethod
    def generate(self, recipe: RecipeT, rules: RulesT, stream: Stream) -> Made[PuzzleT, SolutionT]:
        """Run one seed's tries, at least one, up to the first that passes or the recipe's cap."""

    @abstractmethod
    def check(
        self, puzzle: PuzzleT, rules: RulesT, claimed: SolutionT | None, max_solutions: int
    ) -> Finding[SolutionT]:
        """Judge a puzzle by the game's rules, and the `claimed` solution if there is one."""

    @abstractmethod
    def hint(self, puzzle: PuzzleT, position: Any) -> Hint:
        """The next step from `position`, an `about.position`. Raises `AnswerIsNo` if there is none."""

    @abstractmethod
    def draw(self, puzzle: PuzzleT, solution: SolutionT | None) -> Picture: ...

    @abstractmethod
    def twins(self, puzzle: PuzzleT) -> Iterable[PuzzleT]:
        """The puzzle under each of the game's motions, itself included, with names normalised."""

    def duplicate_key(self, puzzle: PuzzleT, solution: SolutionT) -> bytes:
        """Equal for two sound puzzles exactly when they are duplicates."""
        return min(twin.model_dump_json() for twin in self.twins(puzzle)).encode()

    def marks(self, puzzle: PuzzleT, position: Any) -> list[Json] | None:
        """How well a player did on the way to `position`, in a game that marks play. `check` reports it."""
        return None

    def lookalikes(self) -> Lookalikes[RulesT, PuzzleT, SolutionT] | None:
        return None

    def impossible(self, recipe: RecipeT, rules: RulesT) -> str | None:
        """Why no seed can meet the recipe, where arithmetic shows it."""
        return None

    def off_recipe(self, recipe: RecipeT, puzzle: PuzzleT, finding: Finding[SolutionT]) -> str | None:
        """How a sound puzzle falls outside the recipe, if it does."""
        return None

    def lesson(self, recipe: RecipeT) -> str | None:
        """The line to show with a puzzle of a recipe that teaches a rule."""
        return None

    def warm_up(self, puzzle: PuzzleT) -> None:
        """Given a sound puzzle, run every kernel that making and checking it did not. For `compile`."""
        self.hint(puzzle, self.about.position())


AnyGame = Game[Any, Any, Any, Any]
