"""Turns seeds into verified records. Everything that makes a puzzle goes through `Maker`."""

import json
import logging
from collections.abc import Callable, Iterator
from hashlib import blake2b
from typing import NamedTuple
from weakref import WeakValueDictionary

from puzzlefarm.catalog import load_game
from puzzlefarm.engine import outcomes
from puzzlefarm.engine.batches import OnItem, batches_of, ignore_item
from puzzlefarm.engine.filters import Filter, Miss, all_features, measure_of
from puzzlefarm.errors import AnswerIsNo, BadInput, quoted
from puzzlefarm.game import AnyGame, Finding, Made
from puzzlefarm.models import Json, Model
from puzzlefarm.recipes import Definition, define, differences
from puzzlefarm.records import Record, puzzle_id
from puzzlefarm.settings import Settings, parse_rules
from puzzlefarm.share_codes import Share, parse_share, share_stem, share_suffix
from puzzlefarm.stream import Stream, streams_of

log = logging.getLogger(__name__)

_MOST_FAILURES_LOGGED = 10
_MODELS: WeakValueDictionary[tuple[type, str], Model] = WeakValueDictionary()


Comparable = tuple[dict[str, int], list[object] | None]
"""What two machines must agree on for a seed: its rejections, and any puzzle, solution and grade."""
Screen = Callable[[Model, Model], str | None]
"""Takes a sound puzzle and its solution, and returns its duplicate key if the bank is bound to refuse it."""


class SoundPuzzle(NamedTuple):
    """A puzzle that passed its game's check, both as a record and as the game's own models."""

    record: Record
    puzzle: Model
    solution: Model


class SeedOutput(NamedTuple):
    """What one seed gave: its rejected tries by outcome, and its puzzle if the last try made one."""

    rejections: dict[str, int]
    sound: SoundPuzzle | None
    off_level: Record | None = None
    """The closest puzzle of a seed that missed its level. Its try is among the rejections."""
    miss: Miss | None = None
    """Why its puzzle is unwanted, in a filtered recipe. That try is among the rejections too."""
    screened: str | None = None
    """What a `Screen` returned for its puzzle. No time is then spent on a record."""

    @property
    def comparable(self) -> Comparable:
        record = self.sound.record if self.sound else self.off_level
        return self.rejections, [record.puzzle, record.solution, record.grade] if record else None


def _interned(model: Model) -> Model:
    """Return one shared instance for all models that are equal to this one.

    Games cache their kernels' inputs by recipe and rules. For every seed, such a cache compares models field
    by field unless they are the very same object.
    """
    return _MODELS.setdefault((type(model), model.model_dump_json()), model)


class Maker:
    """Makes the puzzles of one recipe under one set of rule settings. It refuses an impossible recipe."""

    def __init__(self, game: AnyGame, definition: Definition, rules: Model) -> None:
        self.game = game
        self.definition = definition
        self.rules = _interned(rules)
        self._failures = 0
        self.recipe = _interned(definition.values(game))
        if cause := game.impossible(self.recipe, rules):
            raise BadInput(f"Recipe {quoted(definition.name)} is impossible: {cause.rstrip('.')}.")
        self.filter = Filter(game, definition.where) if definition.where else None
        if self.filter:
            self.filter.refuse_if_impossible(definition, rules)
        # A filter changes no randomness, so the streams and the share codes are the unfiltered recipe's.
        self._seed_name = definition.unfiltered.name
        lesson = game.lesson(self.recipe)
        self.extras: Json = {} if lesson is None else {"lesson": lesson}
        changed_rules = differences(rules.to_dict(), parse_rules(game, {}).to_dict())
        self._share_suffix = share_suffix(definition.unfiltered, changed_rules)

    def make(self, seed: int) -> SeedOutput:
        """Generate one seed's puzzle, and verify it with the game's own check."""
        if self.filter is None:
            return self.make_unfiltered(seed)
        return self._search(self.filter, seed, self._generate(seed), ignore_item)

    def make_unfiltered(self, seed: int) -> SeedOutput:
        """Do what `make` would do if the recipe had no filter."""
        made = self._generate(seed)
        return self._finish(seed, made, self._check(seed, made, ignore_item), ignore_item)

    def comparable(self, seed: int, output: SeedOutput) -> Comparable:
        """Return what a signature or an audit hashes for a seed that gave `output`.

        Nearly every seed misses a rare filter, so a worker that made no puzzles at all would agree with a
        sound one. A filtered recipe therefore adds the unfiltered puzzle and the features that it tests.
        """
        if self.filter is None or outcomes.CRASHED in output.rejections:
            return output.comparable
        unfiltered, values = self.make_unfiltered(seed), {}
        if sound := unfiltered.sound:
            values = all_features(self.game, sound.puzzle, sound.solution, sound.record.grade)
        tested = [values.get(name) for name in self.filter.names]
        return output.rejections, [unfiltered.comparable, tested, output.miss and output.miss.value]

    def outputs(
        self, seeds: range, on_item: OnItem = ignore_item, screen: Screen | None = None
    ) -> Iterator[list[SeedOutput]]:
        """Do what `make` does for many seeds, and yield their outputs in order, a batch at a time."""
        generated = self._generate_each(seeds, on_item)
        if self.filter:
            yield from batches_of(self._search(self.filter, *one, on_item, screen) for one in generated)
            return
        for batch in batches_of(generated):
            checked = [(seed, made, self._check(seed, made, on_item)) for seed, made in batch]
            yield [self._finish(seed, made, finding, on_item, screen) for seed, made, finding in checked]

    def _search(
        self,
        wanted: Filter,
        seed: int,
        made: Made[Model, Model],
        on_item: OnItem,
        screen: Screen | None = None,
    ) -> SeedOutput:
        """Finish one seed of a filtered recipe, and stop spending on it as soon as it misses."""
        miss = wanted.miss_before_check(made)
        if miss is None:
            finding = self._check(seed, made, on_item)
            if made.puzzle and finding and not finding.problems and finding.solution and finding.grade:
                miss = wanted.miss(measure_of(self.game, made.puzzle, finding.solution, finding.grade))
            if miss is None:
                return self._finish(seed, made, finding, on_item, screen)
        rejections = {outcome: int(count) for outcome, count in made.rejections.items() if count}
        rejections[outcomes.UNWANTED] = rejections.get(outcomes.UNWANTED, 0) + 1
        return SeedOutput(rejections, None, None, miss)

    def _generate(self, seed: int) -> Made[Model, Model]:
        stream = Stream.of(self.game.about.name, self._seed_name, seed)
        return self.game.generate(self.recipe, self.rules, stream)

    def _generate_each(self, seeds: range, on_item: OnItem) -> Iterator[tuple[int, Made[Model, Model]]]:
        for seed, stream in zip(seeds, streams_of(self.game.about.name, self._seed_name, seeds), strict=True):
            on_item(seed)
            yield seed, self.game.generate(self.recipe, self.rules, stream)

    def _check(self, seed: int, made: Made[Model, Model], on_item: OnItem) -> Finding[Model] | None:
        on_item(seed)
        return None if made.puzzle is None else self.game.check(made.puzzle, self.rules, made.solution, 2)

    def _finish(
        self,
        seed: int,
        made: Made[Model, Model],
        finding: Finding[Model] | None,
        on_item: OnItem,
        screen: Screen | None = None,
    ) -> SeedOutput:
        on_item(seed)
        game, name = self.game, self.definition.name
        rejections = {outcome: int(count) for outcome, count in made.rejections.items() if count}
        if made.puzzle is None or finding is None:
            return SeedOutput(rejections, None)
        fault = (
            ", ".join(finding.problems)
            or finding.omission
            or (None if made.off_level else game.off_recipe(self.recipe, made.puzzle, finding))
        )
        if fault or finding.grade is None or finding.solution is None:
            self._failures += 1
            if self._failures <= _MOST_FAILURES_LOGGED:
                log.error("Seed %d of %s %s failed its own check: %s.", seed, game.about.name, name, fault)
            return SeedOutput(rejections | {outcomes.FAILED_CHECK: 1}, None)
        if screen and not made.off_level and (duplicate_key := screen(made.puzzle, finding.solution)):
            return SeedOutput(rejections, None, None, None, duplicate_key)
        puzzle = made.puzzle.to_dict()
        id_ = puzzle_id(game.about.name, puzzle)
        record = Record(
            id_,
            game.about.name,
            name,
            seed,
            self.share_code(seed, id_),
            puzzle,
            finding.solution.to_dict(),
            finding.grade,
            dict(self.extras),
        )
        if made.off_level:
            outcomes.add(rejections, {outcomes.OFF_LEVEL: 1})
            return SeedOutput(rejections, None, record)
        return SeedOutput(rejections, SoundPuzzle(record, made.puzzle, finding.solution))

    def record(self, seed: int) -> Record:
        return self.record_of(seed, self.make(seed))

    def record_of(self, seed: int, output: SeedOutput) -> Record:
        """Return the record to show for a seed. Raise `AnswerIsNo` if the seed made nothing."""
        if output.off_level:
            log.warning("Seed %d missed its level. This is the closest puzzle that it made.", seed)
            return output.off_level
        if miss := output.miss:
            raise AnswerIsNo(
                f"The {self.game.about.noun} of seed {seed} is unwanted: its {miss.feature} is {miss.value}."
            )
        if output.sound is None:
            raise AnswerIsNo(
                f"Seed {seed} of {quoted(self.definition.name)} made no {self.game.about.noun} in "
                f"{sum(output.rejections.values()):,} tries, most of them "
                f"{outcomes.commonest_rejection(output.rejections)}. Loosen the recipe, or try other seeds."
            )
        return output.sound.record

    def share_code(self, seed: int, id_: str = "") -> str:
        """Return a puzzle's share code. Without its id, the code lacks its check."""
        return share_stem(self.game.about.name, self._seed_name, seed, id_) + self._share_suffix


def maker_for(game: str, recipe: str, settings: Settings | None = None, changes: Json | None = None) -> Maker:
    """Return the maker for a game and a recipe as a user typed them, with any `--set` changes."""
    settings = settings or Settings()
    loaded = load_game(game)
    definition = define(loaded, recipe, settings.recipes_of(loaded), changes or {})
    return Maker(loaded, definition, settings.rules_of(loaded))


def maker_of(share: Share) -> Maker:
    """Return the maker that a share code describes, whatever this machine's settings are."""
    game = load_game(share.game)
    return Maker(game, share.definition, parse_rules(game, share.changed_rules))


def rebuild(code: str) -> Record:
    """Make the puzzle of a share code again. Raise `AnswerIsNo` if it comes out differently here."""
    try:
        share = parse_share(code)
        maker = maker_of(share)
    except BadInput as error:
        raise AnswerIsNo(f"This share code cannot be rebuilt here. {error}") from None
    record = maker.record(share.seed)
    if not record.id.startswith(share.check):
        raise AnswerIsNo(
            "This share code makes another puzzle here than the one it was written for: its check fails. "
            "It was mistyped or cut short, or it comes from another version of the game."
        )
    return record


def rules_fingerprint(game: AnyGame, rules: Model) -> str:
    """Hash the game's code and its rule settings. A banked puzzle is due for a check when this changes."""
    text = json.dumps([game.source_hash, rules.to_dict()], sort_keys=True)
    return blake2b(text.encode(), digest_size=8).hexdigest()
