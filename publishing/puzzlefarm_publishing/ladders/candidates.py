"""Finds the puzzles that a ladder may choose from: first in the bank, then by making new ones."""

from collections.abc import Iterator
from itertools import chain

from puzzlefarm.engine.dedupe import Candidate, candidate_of
from puzzlefarm.engine.maker import Maker
from puzzlefarm.engine.recheck import Rechecker
from puzzlefarm.errors import BadInput
from puzzlefarm.recipes import Definition
from puzzlefarm_publishing.editing.transaction import CollectionEdit, Offer
from puzzlefarm_publishing.editing.unique_set import UniqueSet
from puzzlefarm_storage.queries.collections import Bounds
from puzzlefarm_storage.queries.puzzles import stock_of

_TRIES_PER_SEED = 10


class RecipeSupply:
    """A growing list of one recipe's offers. Each was new to `unique_set` when it was found."""

    def __init__(self, edit: CollectionEdit, definition: Definition, unique_set: UniqueSet) -> None:
        self._edit, self._unique_set, self.recipe = edit, unique_set, definition.name
        self._maker: Maker | None = None
        self.obstacle: str | None = None
        """Why there are no offers, if a change of rules has made the recipe impossible."""
        try:
            self._maker = edit.maker(definition)
        except BadInput as error:
            self.obstacle = str(error)
        self._rechecker = Rechecker(edit.game, edit.rules, {definition.name: definition}, lambda job: None)
        self.offers: list[Offer] = []
        self.seeds = 0
        """How many seeds have been tried, counting from seed 0."""
        self._seen: set[str] = set()
        self._tries = self._barren_tries = 0

    def count(self, bounds: Bounds) -> int:
        return sum(bounds[0] <= offer.candidate.score <= bounds[1] for offer in self.offers)

    def fill(self, bounds: Bounds, wanted: int, last_seed: int) -> bool:
        """Find offers until `wanted` lie within `bounds`, or until the seeds reach `last_seed`.

        Returns whether any new puzzle or seed was tried.
        """
        if self._maker is None:
            return False
        before = len(self._seen), self.seeds
        lacking = wanted - self.count(bounds)
        offers = chain(self._from_bank(bounds), self._from_seeds(self._maker, last_seed))
        while lacking > 0 and (offer := next(offers, None)):
            self._seen.add(offer.candidate.id)
            if self._unique_set.would_admit(offer.candidate):
                self.offers.append(offer)
                lacking -= bounds[0] <= offer.candidate.score <= bounds[1]
        return (len(self._seen), self.seeds) != before

    def _from_bank(self, bounds: Bounds) -> Iterator[Offer]:
        for row in stock_of(self._edit.bank, self._edit.game.about.name, self.recipe, *bounds):
            # Check every puzzle again before it can be shipped, whatever its state in the bank.
            if row.id not in self._seen and self._rechecker.recheck(row) is None:
                candidate = Candidate._make(getattr(row, name) for name in Candidate._fields)
                yield Offer(candidate, row.job, row.worker)

    def _from_seeds(self, maker: Maker, last_seed: int) -> Iterator[Offer]:
        """Yield new puzzles. Tries are limited too, so that a recipe with a low yield fails quickly."""
        most_tries, most_barren = _TRIES_PER_SEED * last_seed, self._edit.settings.barren_tries
        while self.seeds < last_seed and self._tries < most_tries and self._barren_tries < most_barren:
            output = maker.make(self.seeds)
            rejected = sum(output.rejections.values())
            self.seeds, self._tries = self.seeds + 1, self._tries + rejected + bool(output.sound)
            self._barren_tries = 0 if output.sound else self._barren_tries + rejected
            if output.sound and output.sound.record.id not in self._seen:
                yield Offer(candidate_of(self._edit.game, output.sound))
