"""Checks a banked puzzle again with today's code and rule settings, and trusts nothing that is stored.

This is the part of re-verification that needs no database. `puzzlefarm_jobs.reverification` applies its
results.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, Protocol

from pydantic import ValidationError

from puzzlefarm.conditions import SEPARATOR
from puzzlefarm.engine.batches import OnItem, ignore_item
from puzzlefarm.engine.check import CHECK_ERROR, UNREADABLE, guarded_check
from puzzlefarm.engine.dedupe import keys_of
from puzzlefarm.engine.filters import Filter, measure_of
from puzzlefarm.engine.maker import Maker
from puzzlefarm.engine.outcomes import CRASHED
from puzzlefarm.errors import BadInput, Unreachable
from puzzlefarm.game import AnyGame, Finding
from puzzlefarm.models import Model, ModelT, explain
from puzzlefarm.recipes import IMPORTED, Definition
from puzzlefarm.records import grade_in_words, json_text, puzzle_id
from puzzlefarm.share_codes import parse_share, share_stem

OK, REGRADED, BROKEN, RESTORED = RESULTS = ("ok", "regraded", "broken", "restored")

OFF_RECIPE = "off-recipe"
WRONG_ID = "wrong-id"
WRONG_SHARE = "wrong-share"
WRONG_SEED = "wrong-seed"
VETOED = "vetoed"


class Stored(Protocol):
    """A banked puzzle, with its JSON as text."""

    number: int
    id: str
    recipe: str
    seed: int | None
    share: str | None
    puzzle: str
    solution: str
    grade: str
    extras: str | None
    score: float
    duplicate_key: str
    traits: str | None
    problems: str | None
    """Why it is quarantined, joined by commas. None if it is live."""
    job: int | None


class Recheck(NamedTuple):
    """How a puzzle differs from its stored row, with the new values to store."""

    number: int
    id: str
    recipe: str
    old_problems: str | None
    old_grade: str
    result: str
    problems: str | None = None
    message: str | None = None
    rival: str | None = None
    """A second solution."""
    grade: str | None = None
    score: float | None = None
    duplicate_key: str | None = None
    traits: str | None = None

    @property
    def is_newly_broken(self) -> bool:
        return self.result == BROKEN and self.old_problems is None

    def broken_by(self, problem: str, message: str) -> "Recheck":
        return self._replace(result=BROKEN, problems=problem, message=message)


def unchanged(stored: Stored) -> Recheck:
    """Return a result which says that the puzzle is as it was stored."""
    return Recheck(stored.number, stored.id, stored.recipe, stored.problems, stored.grade, OK)


def crashed(stored: Stored) -> Recheck:
    """Return the result for a puzzle whose check kills or hangs its process."""
    return unchanged(stored).broken_by(CRASHED, "Its check twice killed or hung a process.")


class _Broken(Exception):
    def __init__(self, problems: str, message: str | None, rival: Model | None = None) -> None:
        self.problems, self.message, self.rival = problems, message, rival


def _broken(stored: Stored, error: Exception) -> Recheck:
    if not isinstance(error, _Broken):
        return unchanged(stored).broken_by(CHECK_ERROR, f"The game raised {error!r}.")
    rival = json_text(error.rival.to_dict()) if error.rival else None
    return unchanged(stored)._replace(
        result=BROKEN, problems=error.problems, message=error.message, rival=rival
    )


class _Case:
    """One puzzle on its way through the steps of a recheck."""

    __slots__ = ("finding", "outcome", "puzzle", "solution", "stored")
    puzzle: Model
    solution: Model
    finding: Finding[Model]

    def __init__(self, stored: Stored) -> None:
        self.stored = stored
        self.outcome: Recheck | None = None


class Rechecker:
    """Checks the banked puzzles of one game under one set of rule settings."""

    def __init__(
        self,
        game: AnyGame,
        rules: Model,
        definitions: Mapping[str, Definition],
        maker_of_job: Callable[[int], Maker | None],
        remake: bool = False,
    ) -> None:
        """With `remake`, also make each puzzle again from its seed, if its job can still be reproduced."""
        self._game = game
        self._rules = rules
        self._definitions = definitions
        self._maker_of_job = maker_of_job
        self._remake = remake
        self._recipes: dict[tuple[str, str], tuple[Model | None, Filter | None]] = {}

    def recheck(self, stored: Stored) -> Recheck | None:
        """Check one puzzle. Return None if it is live and nothing about it has changed.

        It is not compared with other puzzles here.
        """
        return next(iter(self.recheck_batch([stored])), None)

    def recheck_batch(self, batch: Sequence[Stored], on_item: OnItem = ignore_item) -> list[Recheck]:
        """Check several puzzles, and return results only for those that have changed."""
        cases = [_Case(stored) for stored in batch]
        for step in (self._read, self._check, self._compare_with_claims, self._compare_with_grade):
            for case in cases:
                if case.outcome is None:
                    on_item(case.stored.number)
                    try:
                        step(case)
                    except Unreachable:
                        raise
                    except Exception as error:
                        case.outcome = _broken(case.stored, error)
        return [case.outcome for case in cases if case.outcome]

    def _read(self, case: _Case) -> None:
        about, stored = self._game.about, case.stored
        case.puzzle = _parsed(about.puzzle, stored.puzzle, "puzzle")
        case.solution = _parsed(about.solution, stored.solution, "solution")
        if stored.extras and not isinstance(_loaded(stored.extras), dict):
            raise _Broken(UNREADABLE, "The record's further keys are not a JSON object.")

    def _check(self, case: _Case) -> None:
        finding = case.finding = guarded_check(self._game, case.puzzle, self._rules, case.solution)
        if finding.problems:
            raise _Broken(",".join(finding.problems), finding.message, finding.rival)

    def _compare_with_claims(self, case: _Case) -> None:
        game, stored = self._game, case.stored
        if puzzle_id(game.about.name, case.puzzle.to_dict()) != stored.id:
            raise _Broken(WRONG_ID, "The stored puzzle is not the one that its id stands for.")
        # A filtered recipe's puzzles carry the share codes of the recipe that it picks from.
        defined = self._definitions.get(stored.recipe)
        name = defined.unfiltered.name if defined else stored.recipe.partition(SEPARATOR)[0]
        stem = share_stem(game.about.name, name, stored.seed or 0, stored.id) if stored.share else ""
        if stored.share and not stored.share.startswith(stem):
            raise _Broken(WRONG_SHARE, "Its share code does not agree with its recipe, seed and id.")
        recipe, wanted = self._recipe_of(stored, (stored.share or "")[len(stem) :])
        if recipe is not None and (cause := game.off_recipe(recipe, case.puzzle, case.finding)):
            raise _Broken(OFF_RECIPE, f"It no longer meets its recipe: {cause.rstrip('.')}.")
        solution, grade = case.finding.solution or case.solution, case.finding.grade or {}
        if wanted and (miss := wanted.miss(measure_of(game, case.puzzle, solution, grade))):
            raise _Broken(OFF_RECIPE, f"It no longer meets its filter: its {miss.feature} is {miss.value}.")
        if self._remake or stored.problems == WRONG_SEED:
            self._compare_with_seed(stored)

    def _compare_with_grade(self, case: _Case) -> None:
        stored, finding = case.stored, case.finding
        assert finding.solution is not None
        assert finding.grade is not None
        key, traits = keys_of(self._game, case.puzzle, finding.solution)
        grade, score = json_text(finding.grade), float(finding.grade["score"])
        same_grade = score == stored.score and (
            grade == stored.grade or _loaded(stored.grade) == finding.grade
        )
        if same_grade and stored.problems is None and key == stored.duplicate_key and traits == stored.traits:
            return
        result = RESTORED if stored.problems is not None else OK if same_grade else REGRADED
        message = None if same_grade else f"Its grade is now {grade_in_words(finding.grade)}."
        case.outcome = unchanged(stored)._replace(
            result=result, message=message, grade=grade, score=score, duplicate_key=key, traits=traits
        )

    def _compare_with_seed(self, stored: Stored) -> None:
        maker = None if stored.job is None else self._maker_of_job(stored.job)
        if maker is None or stored.seed is None:
            differs = stored.problems == WRONG_SEED
        else:
            sound = maker.make(stored.seed).sound
            differs = sound is None or sound.record.id != stored.id
        if differs:
            raise _Broken(WRONG_SEED, f"Seed {stored.seed} makes another puzzle, so its share code is false.")

    def _recipe_of(self, stored: Stored, share_values: str) -> tuple[Model | None, Filter | None]:
        # Only the values at the end of a share code tell two recipes of one name apart.
        key = stored.recipe, share_values
        if key not in self._recipes:
            recipe = wanted = None
            # A recipe or a feature that the game no longer has says nothing against the puzzle.
            with suppress(BadInput):
                if definition := definition_of(stored.recipe, stored.share, self._definitions):
                    recipe = definition.values(self._game)
                    wanted = Filter(self._game, definition.where) if definition.where else None
            self._recipes[key] = recipe, wanted
        return self._recipes[key]


def definition_of(recipe: str, share: str | None, definitions: Mapping[str, Definition]) -> Definition | None:
    """Return a banked puzzle's recipe from the bank's `definitions`, or else from its share code."""
    if recipe == IMPORTED:
        return None
    if recipe in definitions:
        return definitions[recipe]
    name, *where = recipe.split(SEPARATOR)
    return (parse_share(share).definition if share else Definition(name, name)).filtered(where, recipe)


def _parsed(model: type[ModelT], text: str, part: str) -> ModelT:
    try:
        parsed: ModelT = model.__pydantic_validator__.validate_json(text)
        return parsed
    except ValidationError as error:
        raise _Broken(UNREADABLE, f"In `{part}`: {explain(model, error)}") from None


def _loaded(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        return None
