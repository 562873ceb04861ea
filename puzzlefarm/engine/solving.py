"""Solves a record step by step, from its own position or from the start."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from puzzlefarm.engine.check import Claim, read_position
from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Json, Model
from puzzlefarm.records import puzzle_id
from puzzlefarm.settings import parse_rules
from puzzlefarm.steps import REVEAL, Step, Verbatim


@dataclass(frozen=True)
class Walkthrough:
    """A puzzle's solution, step by step.

    Parameters:
        id: The puzzle's id.
        game: The game's name.
        solved: Whether the last step finishes the puzzle.
        steps: Each step as JSON values, with the `position` after it.
    """

    id: str
    game: str
    solved: bool
    steps: list[Json]

    def to_dict(self) -> Json:
        """Return it as JSON values, as `puzzlefarm solve` writes it."""
        return {"id": self.id, "game": self.game, "solved": self.solved, "steps": self.steps}


class Solving:
    """A puzzle's steps, with the position before each of them and the one after the last.

    Raises `AnswerIsNo` if the puzzle has no steps, or if the position at the `start` has a mistake.
    """

    def __init__(self, game: AnyGame, puzzle: Model, start: Model | None = None) -> None:
        self.game, self.puzzle = game, puzzle
        self.id = puzzle_id(game.about.name, puzzle.to_dict())
        self.references = [self.id]
        if start is None:
            start = game.about.position()
        if mistakes := game.mistakes(puzzle, start):
            raise AnswerIsNo(f"The position has a mistake. {mistakes[0].text}")
        self.steps, self.positions = list(game.steps(puzzle, start)), [start]
        for step in self.steps:
            self.positions.append(game.play(puzzle, self.positions[-1], step.moves))
        self.solved = game.is_solved(puzzle, self.positions[-1])
        if not self.solved and not game.about.messages:
            self._reveal_the_rest()

    @classmethod
    def of(cls, claim: Claim) -> Self:
        """Solve a record from its own position, if it has one."""
        solving = cls(claim.game, claim.puzzle, read_position(claim.game, claim.source.get("position")))
        if isinstance(share := claim.source.get("share"), str) and share.isprintable():
            solving.references.append(share)
        return solving

    def _reveal_the_rest(self) -> None:
        """End with the solution, for a game without steps whose position can hold one."""
        solution = self.game.check(self.puzzle, parse_rules(self.game, {}), None, 2).solution
        with suppress(BadInput):
            finished = read_position(self.game, solution and solution.to_dict())
            if self.game.is_solved(self.puzzle, finished):
                self.steps.append(
                    Step(REVEAL, Verbatim("This game gives no further steps. Here is the solution."))
                )
                self.positions.append(finished)
                self.solved = True

    def walkthrough(self) -> Walkthrough:
        steps = [
            step.to_dict(self.game.about.messages) | {"position": after.to_dict()}
            for step, after in zip(self.steps, self.positions[1:], strict=True)
        ]
        return Walkthrough(self.id, self.game.about.name, self.solved, steps)
