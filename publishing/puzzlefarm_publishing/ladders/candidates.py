"""The puzzles that a ladder may choose from: the bank's first, then ones that are made here."""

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

_TRIES_A_SEED = 10


class Supply:
    """Of one recipe. None of its offers is too like a puzzle of `company`."""

    def __init__(self, edit: CollectionEdit, definition: Definition, unique_set: UniqueSet) -> None:
        self._edit, self._unique_set, self.recipe = edit, unique_set, definition.name
        self._maker: Maker | None = None
        self.obstacle: str | None = None
        """Why it can offer nothing, if the rules have changed so that its recipe is impossible."""
        try:
            self._maker = edit.maker(definition)
        except BadInput as error:
            self.obstacle = str(error)
        self._rechecker = Rechecker(edit.game, edit.rules, {definition.name: definition}, lambda job: None)
        self.offers: list[Offer] = []
        self.seeds = 0
        """How many have been tried here, from 0."""
        self._seen: set[str] = set()
        self._tries = self._barren_tries = 0

    def count(self, bounds: Bounds) -> int:
        return sum(bounds[0] <= offer.candidate.score <= bounds[1] for offer in self.offers)

    def fill(self, bounds: Bounds, wanted: int, last_seed: int) -> bool:
        """Until it has `wanted` offers within `bounds`, or comes to `last_seed`. False if it got nowhere."""
        if self._maker is None:
            return False
        before = len(self._seen), self.seeds
        lacking = wanted - self.count(bounds)
        offers = chain(self._banked(bounds), self._made(self._maker, last_seed))
        while lacking > 0 and (offer := next(offers, None)):
            self._seen.add(offer.candidate.id)
            if self._unique_set.would_admit(offer.candidate):
                self.offers.append(offer)
                lacking -= bounds[0] <= offer.candidate.score <= bounds[1]
        return (len(self._seen), self.seeds) != before

    def _banked(self, bounds: Bounds) -> Iterator[Offer]:
        for row in stock_of(self._edit.bank, self._edit.game.about.name, self.recipe, *bounds):
            # What is to be shipped is checked again, whatever the bank says of it.
            if row.id not in self._seen and self._rechecker.recheck(row) is None:
                yield Offer(
                    Candidate._make(getattr(row, name) for name in Candidate._fields), row.job, row.worker
                )

    def _made(self, maker: Maker, last_seed: int) -> Iterator[Offer]:
        """A recipe of low yield is given up sooner, so that no command takes minutes to say no."""
        most_tries, most_barren = _TRIES_A_SEED * last_seed, self._edit.settings.barren_tries
        while self.seeds < last_seed and self._tries < most_tries and self._barren_tries < most_barren:
            output = maker.make(self.seeds)
            rejected = sum(output.rejections.values())
            self.seeds, self._tries = self.seeds + 1, self._tries + rejected + bool(output.sound)
            self._barren_tries = 0 if output.sound else self._barren_tries + rejected
            if output.sound and output.sound.record.id not in self._seen:
                yield Offer(candidate_of(self._edit.game, output.sound))
