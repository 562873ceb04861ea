"""Imports puzzles from a file. Each is checked, deduplicated and admitted in the file's order."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, partial

from sqlmodel import Session

from puzzlefarm.engine import outcomes
from puzzlefarm.engine.check import Verdict, judge
from puzzlefarm.engine.dedupe import Candidate, candidate_of, warm_up
from puzzlefarm.engine.maker import rules_fingerprint
from puzzlefarm.engine.provenance import Provenance
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Json, Model
from puzzlefarm.reading.entries import ABOVE, Entry
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.generation.ignored_keys import IgnoredKeys
from puzzlefarm_jobs.generation.live_set import LiveSet
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.games import enrol_game, rules_in_force
from puzzlefarm_storage.queries.names import banked_recipes
from puzzlefarm_storage.queries.tallies import tally_of

_BATCH = 1000


@dataclass
class ImportReport:
    """How many puzzles an import read, and what became of them."""

    read: int = 0
    outcomes: Counter[str] = field(default_factory=Counter)
    """A puzzle that fails its check counts under its first problem."""

    def to_dict(self) -> Json:
        return {"read": self.read, "outcomes": outcomes.in_order(self.outcomes)}


class Importer:
    """Imports one file. `on_refusal` is called for each puzzle that fails its check."""

    def __init__(self, bank: Bank, settings: Settings, on_refusal: Callable[[Verdict], None]) -> None:
        self._bank = bank
        self._settings = settings
        self._on_refusal = on_refusal
        self._provenance = Provenance(settings, cache(partial(banked_recipes, bank)))
        self._rules: dict[AnyGame, Model] = {}
        self._live_sets: dict[AnyGame, LiveSet] = {}
        self._report = ImportReport()

    def run(self, entries: Iterable[Entry], default_game: str | None = None) -> ImportReport:
        """Check the entries, and admit the sound ones in batches that each hold one game."""
        game: AnyGame | None = None
        batch: list[Candidate] = []
        ignored = IgnoredKeys()
        for entry in entries:
            self._report.read += 1
            judged = judge(entry, self._rules_of, default_game)
            if not judged.verdict.ok or judged.claim is None or judged.finding is None:
                self._report.outcomes[judged.verdict.problems[0]] += 1
                self._on_refusal(judged.verdict)
                continue
            ignored.note(entry, used=[ABOVE])
            if game and (judged.claim.game is not game or len(batch) == _BATCH):
                self._admit(game, batch)
                batch = []
            game = judged.claim.game
            batch.append(candidate_of(game, self._provenance.sound(judged.claim, judged.finding)))
        if game:
            self._admit(game, batch)
        ignored.warn(is_collection=False)
        return self._report

    def _rules_of(self, game: AnyGame) -> Model:
        if game not in self._rules:
            self._rules[game] = rules_in_force(self._bank, game, self._settings)
        return self._rules[game]

    def _admit(self, game: AnyGame, batch: list[Candidate]) -> None:
        rules = self._rules[game]
        if game not in self._live_sets:
            warm_up(game, rules, batch[0])
            with self._bank.writing() as session:
                enrol_game(session, game, rules)
            self._live_sets[game] = LiveSet(self._bank, game)
        origin = (rules_fingerprint(game, rules), None, None)
        with self._live_sets[game].admission() as admission:
            enrol_game(admission.session, game, rules)
            admission.expect([candidate.duplicate_key for candidate in batch])
            results = [admission.admit(candidate, origin) for candidate in batch]
            self._define_filtered(admission.session, game, {one.recipe for one, _ in admission.admitted})
        self._report.outcomes.update(results)

    def _define_filtered(self, session: Session, game: AnyGame, recipes: Iterable[str]) -> None:
        """Store the filtered recipes' definitions, which quotas and checks need and share codes lack."""
        for recipe in recipes:
            if definition := self._provenance.filtered_recipes.get((game.about.name, recipe)):
                tally = tally_of(session, game.about.name, recipe)
                tally.definition = tally.definition or definition.to_dict()
