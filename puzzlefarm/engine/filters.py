"""Measures the features of a puzzle, and tests them against a filter, the cheapest first."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import groupby, pairwise
from math import inf
from typing import Any, NamedTuple, get_args

from pydantic_core import from_json

from puzzlefarm.catalog import built_in_recipes
from puzzlefarm.conditions import Condition, normalised, parse_condition
from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.features import Bounds, Feature, Source, Value
from puzzlefarm.game import AnyGame, Made
from puzzlefarm.models import Json, Model
from puzzlefarm.recipes import Definition
from puzzlefarm.settings import parse_rules
from puzzlefarm.stream import Stream

_SOURCES: tuple[Source, ...] = get_args(Source)
_HARDEST = "hardest"
_SAMPLE_SEEDS = range(1 << 62, (1 << 62) + 3)
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}

Measure = Callable[[Source], Json]
"""Gives one puzzle's features that come from a source."""


@cache
def features_of(game: AnyGame) -> dict[str, Feature]:
    """Return a game's features by name. Those of a grade that it does not declare are found by sampling."""
    declared = {feature.name: feature for feature in game.about.features}
    if "score" in declared:
        return declared
    sampled = {
        name: Feature(name, "A value of the grade.", words=() if isinstance(value, str | bool) else None)
        for grade in _sample_grades(game)
        for name, value in _plain_values(grade).items()
    }
    return {"score": Feature("score", "A value of the grade.")} | sampled | declared


def _sample_grades(game: AnyGame) -> Iterable[Json]:
    rules = parse_rules(game, {})
    for name in built_in_recipes(game):
        recipe = Definition(name, name).values(game)
        for seed in _SAMPLE_SEEDS:
            made = game.generate(recipe, rules, Stream.of(game.about.name, name, seed))
            if made.puzzle is not None:
                yield game.check(made.puzzle, rules, made.solution, 2).grade or {}
                break


def _plain_values(grade: Json) -> Json:
    return {name: value for name, value in grade.items() if isinstance(value, int | float | str)}


def measure_of(game: AnyGame, puzzle: Model, solution: Model, grade: Json) -> Measure:
    """Return the `Measure` of a sound puzzle."""

    def measure(source: Source) -> Json:
        if source == "grade":
            return grade
        return (game.layout_features if source == "layout" else game.solve_features)(puzzle, solution)

    return measure


def all_features(game: AnyGame, puzzle: Model, solution: Model, grade: Json) -> Json:
    """Return the value of every feature of a sound puzzle."""
    return (
        _plain_values(grade) | game.layout_features(puzzle, solution) | game.solve_features(puzzle, solution)
    )


class Miss(NamedTuple):
    """The first condition that a puzzle fails, and the value that fails it."""

    passed: int
    """How many conditions it passed before."""
    distance: float
    feature: str
    value: Value | None

    def is_nearer_than(self, other: "Miss | None") -> bool:
        return other is None or (self.passed, -self.distance) > (other.passed, -other.distance)


class _Test:
    """A condition, checked against its feature. Words that have an order are compared by their rank."""

    def __init__(self, feature: Feature, condition: Condition) -> None:
        self.feature, self.condition = feature, condition
        self._compare = _COMPARISONS[condition.operator]
        self._ranks = {word.lower(): rank for rank, word in enumerate(feature.words or ())}
        wanted, problem = condition.value, None
        if feature.words is None and isinstance(wanted, str):
            problem = f"is a number, which {quoted(wanted)} is not"
        elif feature.words and str(wanted) not in self._ranks:
            problem = f"is one of {', '.join(feature.words)}, and never {quoted(wanted)}"
        elif feature.words == () and condition.operator not in ("=", "!="):
            problem = "is a word, so it can only be compared with = or !="
        if problem:
            raise BadInput(f"In the filter {quoted(str(condition))}, {feature.name} {problem}.")
        self.wanted = self.comparable(wanted)

    def comparable(self, value: Any) -> Any:
        if self.feature.words is None:
            return value if isinstance(value, int | float) else None
        return self._ranks.get(str(value).lower()) if self._ranks else str(value).lower()

    def holds(self, comparable: Any) -> bool:
        return comparable is not None and self._compare(comparable, self.wanted)

    def miss(self, passed: int, value: Any) -> Miss | None:
        found = None if value is None else self.comparable(value)
        if self.holds(found):
            return None
        # JSON has no infinity, so a value that has no distance gets a very large one.
        distance = abs(found - self.wanted) if isinstance(found, int | float) else 1e300
        return Miss(passed, distance, self.feature.name, value)


class Filter:
    """Conditions on a game's features, all of which must hold.

    Raises `BadInput` for an unknown feature, a value of the wrong kind, or conditions that contradict.
    """

    def __init__(self, game: AnyGame, where: Iterable[str]) -> None:
        features = {name.lower(): feature for name, feature in features_of(game).items()}
        tests = []
        for condition in map(parse_condition, normalised(where)):
            if condition.feature not in features:
                raise BadInput(
                    f"{game.about.name} has no feature {quoted(condition.feature)}. Its features are "
                    f"{', '.join(features_of(game))}."
                )
            tests.append(_Test(features[condition.feature], condition))
        self._game = game
        self._tests = sorted(tests, key=lambda test: _SOURCES.index(test.feature.source))
        self._by_source = [
            (source, list(group)) for source, group in groupby(self._tests, lambda test: test.feature.source)
        ]
        if cause := self.impossible({}):
            raise BadInput(f"No puzzle can match: {cause}.")

    @property
    def names(self) -> list[str]:
        """The features that it tests."""
        return [test.feature.name for test in self._tests]

    def impossible(self, bounds: Bounds) -> str | None:
        """Say why no puzzle within `bounds` can match, if that can be seen."""
        for name in self.names:
            tests = self._tests_of(name)
            asked = " and ".join(str(test.condition) for test in tests)
            if not _can_all_hold(tests, -inf, inf):
                return f"{name} is never such that {asked}"
            if name in bounds and not _can_all_hold(tests, *map(tests[0].comparable, bounds[name])):
                return f"it asks for {asked}, but {name} is {_span_in_words(*bounds[name])} in this recipe"
        return self._techniques_contradict(bounds)

    def refuse_if_impossible(self, definition: Definition, rules: Model) -> None:
        """Raise `BadInput` if it can be seen that no puzzle of this recipe matches."""
        if cause := self.impossible(self._game.feature_bounds(definition.values(self._game), rules)):
            raise BadInput(f"Recipe {quoted(definition.name)} is impossible: {cause}.")

    def _tests_of(self, name: str) -> list[_Test]:
        return [test for test in self._tests if test.feature.name == name]

    def _techniques_contradict(self, bounds: Bounds) -> str | None:
        """Say why no technique can be the hardest. That one is used at least once, and no later one is."""
        hardest = features_of(self._game).get(_HARDEST)
        techniques = list(hardest.words or ()) if hardest else []
        if not any(map(self._tests_of, techniques)):
            return None

        def allows(name: str, least: float, most: float) -> bool:
            tests = self._tests_of(name)
            return not tests or _can_all_hold(tests, least, most)

        first, last = bounds.get(_HARDEST, (techniques[0], techniques[-1]))
        for rank in range(techniques.index(str(first)), techniques.index(str(last)) + 1):
            is_used = allows(_HARDEST, rank, rank) and allows(techniques[rank], 1, inf)
            if is_used and all(allows(later, 0, 0) for later in techniques[rank + 1 :]):
                return None
        involved = (test for name in (_HARDEST, *techniques) for test in self._tests_of(name))
        asked = " and ".join(str(test.condition) for test in involved)
        return f"it asks for {asked}, but a puzzle uses its hardest technique, and none that is harder"

    def miss_before_check(self, made: Made[Model, Model]) -> Miss | None:
        """Test what needs no solver: first the values that the generator reports, then the layout.

        These misses have a negative `passed`, so that they rank below those of a puzzle that gets further.
        """
        if made.puzzle is None:
            return None
        passed, known = -2 * len(self._tests), made.known or {}
        for test in self._tests:
            if test.feature.name in known:
                if miss := test.miss(passed, known[test.feature.name]):
                    return miss
                passed += 1
        source, tests = self._by_source[0]
        if source == "layout" and made.solution is not None:
            values = self._game.layout_features(made.puzzle, made.solution)
            for place, test in enumerate(tests, passed):
                if miss := test.miss(place, values.get(test.feature.name)):
                    return miss
        return None

    def miss(self, measure: Measure) -> Miss | None:
        """Return None if the puzzle matches. It measures no further than the first condition that fails."""
        passed = 0
        for source, tests in self._by_source:
            values = measure(source)
            for test in tests:
                if miss := test.miss(passed, values.get(test.feature.name)):
                    return miss
                passed += 1
        return None

    def matches_stored(self, puzzle: str, solution: str, grade: str) -> bool:
        """Test a puzzle that is stored as JSON, and parse only what that needs. A damaged one fails."""
        about = self._game.about

        def measure(source: Source) -> Json:
            if source == "grade":
                return _plain_values(dict(from_json(grade)))
            models = about.puzzle.model_validate_json(puzzle), about.solution.model_validate_json(solution)
            return measure_of(self._game, *models, {})(source)

        try:
            return self.miss(measure) is None
        except (ValueError, TypeError, LookupError):
            return False


def _can_all_hold(tests: Sequence[_Test], least: Any, most: Any) -> bool:
    """Try a value at, between and beyond those that the conditions name, since no other can do better."""
    feature, wanted = tests[0].feature, [test.wanted for test in tests]
    if feature.words == ():
        return any(all(test.holds(word) for test in tests) for word in [*wanted, ""])
    if feature.words:
        values: Iterable[float] = range(len(feature.words))
    else:
        points = sorted({*wanted, *(bound for bound in (least, most) if abs(bound) < inf)})
        between = [(low + high) / 2 for low, high in pairwise(points)]
        # Whole bounds mean a count, which has no values between whole numbers.
        if isinstance(least, int):
            between = [point // 1 + step for point in points for step in (-1, 0, 1)]
            points = between
        values = [*points, *between, min(points) - 1, max(points) + 1]
    return any(least <= value <= most and all(test.holds(value) for test in tests) for value in values)


def _span_in_words(least: Value, most: Value) -> str:
    if most == inf:
        return f"at least {least}"
    return f"always {least}" if least == most else f"from {least} to {most}"
