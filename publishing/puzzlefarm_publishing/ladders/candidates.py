"""Finds the puzzles that a ladder may choose from: first in the bank, then by making new ones."""

from collections.abc import Iterator
from itertools import chain

from puzzlefarm.engine.dedupe import candidate_of
from puzzlefarm.engine.maker import Maker
from puzzlefarm.errors import BadInput
from puzzlefarm.recipes import Definition
from puzzlefarm_jobs.generation.matching_stock import matching_stock
from puzzlefarm_publishing.editing.stock import known_matches, offers_from, run_command, search_limit
from puzzlefarm_publishing.editing.transaction import CollectionEdit, Offer
from puzzlefarm_publishing.editing.unique_set import UniqueSet
from puzzlefarm_storage.queries.collections import Bounds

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
        self.offers: list[Offer] = []
        self.seeds = 0
        """How many seeds have been tried, counting from seed 0."""
        self._seen: set[str] = set()
        self._read_in_full: list[Bounds] = []
        self._tries = self._barren_tries = self._made = 0

    @property
    def is_filtered(self) -> bool:
        return self._maker is not None and self._maker.filter is not None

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
        offers = chain(self._from_bank(self._maker, bounds), self._from_seeds(self._maker, last_seed))
        while lacking > 0 and (offer := next(offers, None)):
            self._seen.add(offer.candidate.id)
            if self._unique_set.would_admit(offer.candidate):
                self.offers.append(offer)
                lacking -= bounds[0] <= offer.candidate.score <= bounds[1]
        return (len(self._seen), self.seeds) != before

    def command_for(self, levels: int, bounds: Bounds, lacking: int) -> str:
        """Return the command that banks offers for `levels` in all, and `lacking` more within `bounds`."""
        assert self._maker is not None
        known = known_matches(self._edit, self._maker) | self._seen
        unused = known - {slot.id for slot in self._edit.existing.slots}
        # New matches are expected to fit as often as the known ones do.
        for_bounds = lacking * (len(unused) + 1) / (self.count(bounds) + 1)
        more = max(levels - len(self.offers), for_bounds, lacking)
        return run_command(self._edit, self._maker.definition, len(known), more)

    def _from_bank(self, maker: Maker, bounds: Bounds) -> Iterator[Offer]:
        # A filter may have to solve all of its parent's stock, so no scores are read twice.
        if not any(least <= bounds[0] and bounds[1] <= most for least, most in self._read_in_full):
            rows = matching_stock(self._edit.bank, maker, *bounds)
            yield from offers_from(self._edit, maker.definition, rows, self._seen)
            self._read_in_full.append(bounds)

    def _from_seeds(self, maker: Maker, last_seed: int) -> Iterator[Offer]:
        """Yield new puzzles. Tries are limited too, so that a recipe with a low yield fails quickly."""
        most_tries, most_barren = _TRIES_PER_SEED * last_seed, self._edit.settings.barren_tries
        while self.seeds < last_seed and self._tries < most_tries and self._barren_tries < most_barren:
            if maker.filter and self.seeds >= search_limit(self._made):
                return
            output = maker.make(self.seeds)
            rejected = sum(output.rejections.values())
            self.seeds, self._tries = self.seeds + 1, self._tries + rejected + bool(output.sound)
            self._made += bool(output.sound)
            self._barren_tries = 0 if output.sound else self._barren_tries + rejected
            if output.sound and output.sound.record.id not in self._seen:
                yield Offer(candidate_of(self._edit.game, output.sound))
