"""`puzzlefarm conform`: tests that a game keeps to the protocol, on a few seeds of each recipe."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from xml.etree import ElementTree

from puzzlefarm.api import check, hint
from puzzlefarm.authoring.step_faults import faults_in_steps
from puzzlefarm.authoring.tap_faults import faults_in_taps
from puzzlefarm.catalog import built_in_recipes, load_game
from puzzlefarm.engine import outcomes
from puzzlefarm.engine.filters import all_features, features_of, measure_of
from puzzlefarm.engine.maker import Maker, SeedOutput, maker_for, rebuild
from puzzlefarm.engine.signatures import digest_of
from puzzlefarm.engine.solving import Solving
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Json, parse
from puzzlefarm.recipes import is_own_name
from puzzlefarm.records import json_text
from puzzlefarm.rendering import as_svg, as_text
from puzzlefarm.rendering.outputs import picture_of
from puzzlefarm.stream import Stream

_PUZZLES_TO_SOLVE = 2
"""Testing steps costs a check of the puzzle for each one."""
_OTHER_MACHINES = (
    {"PYTHONHASHSEED": "1", "LC_ALL": "C", "TZ": "Pacific/Chatham"},
    {"PYTHONHASHSEED": "2", "LC_ALL": "C.UTF-8", "TZ": "UTC"},
)


@dataclass(frozen=True)
class ConformanceResult:
    """The result of one test. `fault` is None if it passed."""

    name: str
    fault: str | None

    def to_dict(self) -> Json:
        return {"name": self.name, "ok": self.fault is None, "message": self.fault}


class _Batch:
    """The outputs of the first few seeds of one recipe."""

    def __init__(self, maker: Maker, seeds: int) -> None:
        self.maker, self.game = maker, maker.game
        self.outputs = [maker.make_unfiltered(seed) for seed in range(seeds)]
        self.sound = [output.sound for output in self.outputs if output.sound]


_Test = Callable[[_Batch], Iterator[str]]
"""A test yields a message for each fault that it finds."""


def conform(game: AnyGame, seeds: int) -> Iterator[ConformanceResult]:
    batches: list[_Batch] = []
    yield ConformanceResult("recipes", _first_fault(lambda: _make_batches(game, seeds, batches)))
    for name, test in _TESTS.items():
        yield ConformanceResult(name, _first_fault(partial(_on_each, test, batches)))
    yield ConformanceResult(
        "determinism", _first_fault(lambda: _same_in_other_processes(game, seeds, batches))
    )


def _first_fault(faults: Callable[[], Iterator[str]]) -> str | None:
    try:
        return next(faults(), None)
    except Exception as error:
        return f"It raised {error!r}."


def _on_each(test: _Test, batches: list[_Batch]) -> Iterator[str]:
    if not any(batch.sound for batch in batches):
        yield "There was no puzzle to test."
    for batch in batches:
        yield from (f"Recipe {batch.maker.definition.name}: {fault}" for fault in test(batch))


def _make_batches(game: AnyGame, seeds: int, batches: list[_Batch]) -> Iterator[str]:
    for recipe in built_in_recipes(game):
        if not is_own_name(recipe):
            yield f"The name {recipe!r} is not in lower-case letters, digits, hyphens, dots and underscores."
        batches.append(_Batch(maker_for(game.about.name, recipe), seeds))
    if not batches:
        yield "Its recipes.toml has none."
    for batch in batches:
        if not batch.sound:
            yield f"Recipe {batch.maker.definition.name} made no sound puzzle from {seeds} seeds."


def _generator_and_check_agree(batch: _Batch) -> Iterator[str]:
    for seed, output in enumerate(batch.outputs):
        if outcomes.FAILED_CHECK in output.rejections:
            yield f"the puzzle of seed {seed} fails the game's own check or its recipe, or has no score."
        if not output.sound and not output.rejections:
            yield f"seed {seed} made no try."
        for name in output.rejections:
            if name in (*outcomes.SOUND, outcomes.CRASHED) or not re.fullmatch(r"[a-z0-9-]+", name):
                yield f"{name!r} cannot name a rejection. Use words of its own, in lower case with hyphens."
    for sound in batch.sound:
        record = sound.record
        unaided = batch.game.check(sound.puzzle, batch.maker.rules, None, 2)
        if unaided.problems or unaided.solution is None or unaided.grade != record.grade:
            yield f"without its solution, the puzzle of seed {record.seed} gets another verdict or grade."


def _records_survive_json(batch: _Batch) -> Iterator[str]:
    about = batch.game.about
    for sound in batch.sound:
        record = sound.record
        read = json.loads(json_text(record.to_dict()))
        same = (
            parse(about.puzzle, read["puzzle"], "Its puzzle"),
            parse(about.solution, read["solution"], "Its solution"),
        )
        if (
            read != record.to_dict()
            or same != (sound.puzzle, sound.solution)
            or same[0].to_dict() != record.puzzle
        ):
            yield f"the record of seed {record.seed} changes on its way through JSON."
        if not (verdict := check(read)).ok:
            yield f"read back, the record of seed {record.seed} is {', '.join(verdict.problems)}."
    first = batch.sound[0].record if batch.sound else None
    if first and replace(rebuild(str(first.share)), recipe=first.recipe) != first:
        yield "a share code does not rebuild its record."


def _duplicate_keys_survive_symmetries(batch: _Batch) -> Iterator[str]:
    game = batch.game
    for sound in batch.sound:
        key, twins = game.duplicate_key(sound.puzzle, sound.solution), list(game.twins(sound.puzzle))
        if not twins:
            yield "a puzzle is not even its own twin."
        for twin in twins:
            finding = game.check(twin, batch.maker.rules, None, 2)
            if finding.problems or finding.solution is None:
                yield f"a twin of seed {sound.record.seed} fails its check: {', '.join(finding.problems)}."
            elif game.duplicate_key(twin, finding.solution) != key:
                yield f"a twin of seed {sound.record.seed} has another duplicate key."


def _lookalikes_share_an_index_key(batch: _Batch) -> Iterator[str]:
    lookalikes, rules = batch.game.lookalikes(), batch.maker.rules
    if lookalikes is None:
        return
    import numpy as np

    traits = [lookalikes.traits(sound.puzzle, sound.solution) for sound in batch.sound]
    if len(set(map(len, traits))) > 1:
        yield "the traits of two puzzles differ in length."
    for one, other in [*combinations(traits, 2), *zip(traits, traits, strict=True)]:
        alike = lookalikes.any_alike(one, np.frombuffer(other, np.uint8).reshape(1, -1).copy(), rules)
        if alike and not set(lookalikes.keys(one, rules)) & set(lookalikes.keys(other, rules)):
            yield "two puzzles are alike but share no key, so the index would miss them."


def _puzzles_have_drawings_and_hints(batch: _Batch) -> Iterator[str]:
    for sound in batch.sound:
        for picture in (picture_of(sound.record, solved) for solved in (False, True)):
            ElementTree.fromstring(as_svg([("", picture)]))
            if not as_text(picture).strip():
                yield f"seed {sound.record.seed} draws nothing."
        step = hint(sound.record)
        if not (step.rule and step.text and json_text(step.to_dict())):
            yield f"the first hint of seed {sound.record.seed} has no rule or no text."


def _steps_are_sound(batch: _Batch) -> Iterator[str]:
    for sound in batch.sound[:_PUZZLES_TO_SOLVE] if batch.game.about.messages else ():
        faults = faults_in_steps(Solving(batch.game, sound.puzzle))
        yield from (f"in seed {sound.record.seed}, {fault}" for fault in faults)


def _taps_are_sound(batch: _Batch) -> Iterator[str]:
    for sound in batch.sound[:1] if batch.game.taps else ():
        faults = faults_in_taps(Solving(batch.game, sound.puzzle))
        yield from (f"in seed {sound.record.seed}, {fault}" for fault in faults)


def _features_are_as_declared(batch: _Batch) -> Iterator[str]:
    game, maker = batch.game, batch.maker
    features, bounds = features_of(game), game.feature_bounds(maker.recipe, maker.rules)
    for sound in batch.sound if game.about.features else ():
        seed = sound.record.seed or 0
        values = all_features(game, sound.puzzle, sound.solution, sound.record.grade)
        if odd := values.keys() ^ features.keys():
            yield f"the features {', '.join(sorted(odd))} are declared or measured, but not both."
        measure = measure_of(game, sound.puzzle, sound.solution, sound.record.grade)
        by_source = {source: measure(source) for source in {feature.source for feature in features.values()}}
        for name, feature in features.items():
            rank = feature.words.index if feature.words else lambda value: value
            if name not in by_source[feature.source] or values[name] not in (feature.words or [values[name]]):
                yield f"the feature {name} of seed {seed} has another source or word than is declared."
            if name in bounds and not rank(bounds[name][0]) <= rank(values[name]) <= rank(bounds[name][1]):
                yield f"the feature {name} of seed {seed} is {values[name]}, which is outside its bounds."
        stream = Stream.of(game.about.name, maker.definition.unfiltered.name, seed)
        if not (game.generate(maker.recipe, maker.rules, stream).known or {}).items() <= values.items():
            yield f"what the generator knows of seed {seed} differs from its features."
        for twin in game.twins(sound.puzzle):
            found = game.check(twin, maker.rules, None, 2)
            if found.solution and all_features(game, twin, found.solution, found.grade or {}) != values:
                yield f"a twin of seed {seed} has other features."


_TESTS: dict[str, _Test] = {
    "agreement": _generator_and_check_agree,
    "json": _records_survive_json,
    "duplicates": _duplicate_keys_survive_symmetries,
    "lookalikes": _lookalikes_share_an_index_key,
    "drawings-and-hints": _puzzles_have_drawings_and_hints,
    "steps": _steps_are_sound,
    "taps": _taps_are_sound,
    "features": _features_are_as_declared,
}


def _same_in_other_processes(game: AnyGame, seeds: int, batches: list[_Batch]) -> Iterator[str]:
    command = [sys.executable, "-P", "-m", __name__, game.about.name, str(seeds)]
    path = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    for variables in _OTHER_MACHINES:
        other = subprocess.run(command, env=os.environ | path | variables, capture_output=True, text=True)
        if other.returncode:
            yield f"In another process it failed: {other.stderr.strip().rpartition(chr(10))[2]}"
        digests = json.loads(other.stdout.splitlines()[-1])
        for batch in batches:
            if digests[batch.maker.definition.name] != _digest(batch.outputs):
                yield (
                    f"Recipe {batch.maker.definition.name} makes other puzzles in another process. Take all "
                    "randomness from the stream, keep no state, and do not depend on the order of a set."
                )


def _backwards(maker: Maker, seeds: int) -> list[SeedOutput]:
    """Run the seeds in reverse order, which exposes any state that leaks from one seed to the next."""
    return [maker.make_unfiltered(seed) for seed in reversed(range(seeds))][::-1]


def _digest(outputs: Iterable[SeedOutput]) -> str:
    return digest_of(output.comparable for output in outputs)


if __name__ == "__main__":
    _name, _seeds = sys.argv[1], int(sys.argv[2])
    _recipes = reversed(built_in_recipes(load_game(_name)))
    print(json.dumps({one: _digest(_backwards(maker_for(_name, one), _seeds)) for one in _recipes}))
