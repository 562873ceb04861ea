"""Checks a record that a user supplies: reads it as its game's puzzle, and verifies what it claims."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from puzzlefarm.catalog import game_name, load_game
from puzzlefarm.engine.filters import all_features
from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.game import AnyGame, Finding, Hint
from puzzlefarm.models import Json, Model, parse
from puzzlefarm.reading import Entry
from puzzlefarm.records import grade_in_words

UNREADABLE = "unreadable"
CHECK_ERROR = "check-error"
WRONG_GRADE = "wrong-grade"
MOST_SOLUTIONS = 100_000
_LONGEST_NAME = 60

RulesOf = Callable[[AnyGame], Model]


@dataclass(frozen=True, slots=True)
class Verdict:
    """The result of checking one record.

    Parameters:
        line: The record's line number in its file. It is 1 for a record that was passed from Python.
        game: The game's name, or None if an unreadable record names none.
        solutions: How many solutions were counted, or None if there is no count.
        problems: The name of each problem, such as "many-solutions". It is empty for a sound puzzle.
        grade: The grade that the check found, if it could grade the puzzle.
        message: The problems in words.
        marks: If the record has a `position`: the game's assessment of the moves, or else each mistake.
        features: The value of each feature, if they were asked for and the record has no problems.
        mistakes: If the record has a `position`: a hint for each mistake in it. None of them is a problem.

    Example:
        >>> import puzzlefarm
        >>> puzzlefarm.check({"game": "sudoku"}).in_words()
        'Line 1: unreadable. The record has no `puzzle`.'
    """

    line: int
    game: str | None
    solutions: int | None
    problems: list[str]
    grade: Json | None
    message: str | None = None
    marks: list[Json] | None = None
    features: Json | None = None
    mistakes: Sequence[Hint] | None = None

    @property
    def ok(self) -> bool:
        """Whether the record has no problems."""
        return not self.problems

    def in_words(self) -> str:
        """Return the verdict as the line of text that `puzzlefarm check` prints."""
        if self.ok:
            line = f"Line {self.line}: ok ({grade_in_words(self.grade or {})})."
            if self.mistakes is not None:
                count = f"{len(self.mistakes) or 'no'} mistake{'s' * (len(self.mistakes) != 1)}"
                line = " ".join([line, f"The position has {count}.", *(one.text for one in self.mistakes)])
            features = ", ".join(f"{name}={value}" for name, value in (self.features or {}).items())
            return f"{line} Features: {features}." if features else line
        return f"Line {self.line}: {', '.join(self.problems)}. {self.message or ''}".rstrip()

    def to_dict(self) -> Json:
        """Return the verdict as JSON values. `mistakes` lists cells. Keys without a value are left out."""
        verdict = {
            "line": self.line,
            "game": self.game,
            "ok": self.ok,
            "solutions": self.solutions,
            "problems": self.problems,
            "grade": self.grade,
        }
        optional: Json = {"message": self.message, "marks": self.marks, "features": self.features}
        if self.mistakes is not None:
            cells = dict.fromkeys(cell for one in self.mistakes for cell in one.cells)
            optional["mistakes"] = list(map(list, cells))
        return verdict | {key: value for key, value in optional.items() if value is not None}


@dataclass(frozen=True, slots=True)
class Claim:
    """A record that has been parsed but not verified. `source` is the record as it was given."""

    game: AnyGame
    puzzle: Model
    solution: Model | None
    grade: Json
    source: Json


@dataclass(frozen=True, slots=True)
class Judged:
    """A verdict with the claim and the finding behind it. Both are None for an unreadable entry."""

    verdict: Verdict
    claim: Claim | None = None
    finding: Finding[Model] | None = None


def read_claim(entry: Entry, default_game: str | None = None) -> Claim:
    """Parse an entry with its game's models. Raises `BadInput` if it cannot be read."""
    value = entry.record()
    name = value.get("game") or default_game
    if not isinstance(name, str):
        raise BadInput("The record names no game. Add a `game` key, or pass --game.")
    game = load_game(name)
    if default_game and game is not load_game(default_game):
        raise BadInput(f"The record is a {game.about.name} puzzle, but --game says {default_game}.")
    if value.get("puzzle") is None:
        raise BadInput("The record has no `puzzle`.")
    puzzle = parse(game.about.puzzle, value["puzzle"], "In `puzzle`")
    claimed, grade = value.get("solution"), value.get("grade")
    solution = None if claimed is None else parse(game.about.solution, claimed, "In `solution`")
    if not isinstance(grade, Mapping | None):
        raise BadInput(f"`grade` should be an object, not {quoted(grade)}.")
    return Claim(game, puzzle, solution, dict(grade or {}), dict(value))


def read_position(game: AnyGame, given: object) -> Model:
    if not isinstance(given, Mapping | None):
        raise BadInput("A `position` is an object that holds a part of the solution.")
    return parse(game.about.position, dict(given or {}), "In `position`")


def hint_for(entry: Entry, default_game: str | None = None, position: object = None) -> Hint:
    """Return the next step from `position`, or else from the entry's own position or the start."""
    claim = read_claim(entry, default_game)
    given = claim.source.get("position") if position is None else position
    return claim.game.hint(claim.puzzle, read_position(claim.game, given))


def stated_rules(entry: Entry, claim: Claim) -> Model | None:
    """Return the rule settings that a pack's record carries, as one does that was frozen under others."""
    stated = claim.source.get("rules") if entry.pack else None
    return None if stated is None else parse(claim.game.about.rules, stated, "In `rules`")


def judge(
    entry: Entry,
    rules_of: RulesOf,
    default_game: str | None = None,
    max_solutions: int = 2,
    heeds_stated_rules: bool = False,
) -> Judged:
    """Check one entry. If it cannot be read, that is a problem in the verdict, and not an error."""
    if not 2 <= max_solutions <= MOST_SOLUTIONS:
        raise BadInput(f"The most solutions to count is from 2 to {MOST_SOLUTIONS:,}, not {max_solutions}.")
    try:
        claim = read_claim(entry, default_game)
        own_rules = stated_rules(entry, claim) if heeds_stated_rules else None
        played = claim.source.get("position")
        marks, mistakes = (
            (None, None) if played is None else _assess(claim, read_position(claim.game, played))
        )
    except BadInput as error:
        game = _game_named(entry) or default_game
        return Judged(Verdict(entry.line, game, None, [UNREADABLE], None, str(error)))
    finding = guarded_check(
        claim.game, claim.puzzle, own_rules or rules_of(claim.game), claim.solution, max_solutions
    )
    problems, messages = list(finding.problems), [finding.message]
    if mismatch := _grade_mismatch(claim.grade, finding.grade or {}):
        problems.append(WRONG_GRADE)
        messages.append(mismatch)
    message = " ".join(filter(None, messages)) or None
    verdict = Verdict(
        entry.line,
        claim.game.about.name,
        finding.solutions,
        problems,
        finding.grade,
        message,
        marks,
        None,
        mistakes,
    )
    return Judged(verdict, claim, finding)


def _game_named(entry: Entry) -> str | None:
    """Return the game of an unreadable entry: its own name if it is installed, or else any plain word."""
    named = entry.value.get("game") if isinstance(entry.value, Mapping) else None
    if not isinstance(named, str):
        return None
    with suppress(BadInput):
        return game_name(named)
    return named if named.isidentifier() and len(named) <= _LONGEST_NAME else None


def _assess(claim: Claim, position: Model) -> tuple[list[Json] | None, Sequence[Hint] | None]:
    """Return a position's marks and mistakes. Mistakes cannot be told in a puzzle that has no hints."""
    marks = claim.game.marks(claim.puzzle, position)
    try:
        mistakes = claim.game.mistakes(claim.puzzle, position)
    except BadInput:
        raise
    except Exception:
        # The check of the puzzle itself says what is wrong with it.
        return marks, None
    return [one.to_dict() for one in mistakes] if marks is None else marks, mistakes


def with_features(judged: Judged) -> Verdict:
    """Return the verdict, with the puzzle's features if it is sound."""
    verdict, claim, finding = judged.verdict, judged.claim, judged.finding
    if not verdict.ok or claim is None or finding is None or finding.solution is None:
        return verdict
    try:
        features = all_features(claim.game, claim.puzzle, finding.solution, finding.grade or {})
    except Exception as error:
        return replace(verdict, problems=[CHECK_ERROR], message=f"Measuring its features raised {error!r}.")
    return replace(verdict, features=features)


def guarded_check(
    game: AnyGame, puzzle: Model, rules: Model, claimed: Model | None, max_solutions: int = 2
) -> Finding[Model]:
    """Call the game's `check`, and turn an exception or an incomplete finding into a problem.

    One puzzle that the game cannot cope with must not stop the rest from being checked.
    """
    try:
        finding: Finding[Model] = game.check(puzzle, rules, claimed, max_solutions)
    except Exception as error:
        return Finding([CHECK_ERROR], message=f"The game's check raised {error!r}.")
    if finding.omission:
        return Finding([CHECK_ERROR], message=f"The game's check passed it, but {finding.omission}.")
    return finding


def _grade_mismatch(claimed: Json, found: Json) -> str | None:
    """Describe the first key on which two grades differ.

    A key that only one of them has is ignored, because another program may measure other things.
    """
    for key, value in found.items():
        if key in claimed and claimed[key] != value:
            return f"The grade's {key} is {value}, not {quoted(claimed[key])}."
    return None
