"""Finds the puzzles for dates: from each date's own seeds, and for a filtered recipe first from the bank."""

from collections import Counter, deque
from collections.abc import Iterable
from datetime import date
from typing import Any

from puzzlefarm.engine import outcomes
from puzzlefarm.engine.dedupe import candidate_of
from puzzlefarm.engine.maker import Maker
from puzzlefarm.errors import AnswerIsNo, quoted
from puzzlefarm.seeds import SKIPS_A_DAY, seed_of_date
from puzzlefarm_jobs.generation.matching_stock import matching_stock
from puzzlefarm_publishing.editing.stock import known_matches, offers_from, run_command, search_limit
from puzzlefarm_publishing.editing.transaction import CollectionEdit, Offer
from puzzlefarm_publishing.editing.unique_set import UniqueSet
from puzzlefarm_storage.queries.collections import UNBOUNDED
from puzzlefarm_storage.queries.puzzles import stock_of


class DateSupply:
    """One recipe's puzzles for dates. Each one that it reserves or makes is added to `unique_set`."""

    def __init__(self, edit: CollectionEdit, maker: Maker, unique_set: UniqueSet) -> None:
        self._edit, self.maker, self._unique_set = edit, maker, unique_set
        self.banked = 0
        """How many puzzles it has reserved from the bank."""
        self._reserved: deque[Offer] = deque()
        self._seen: set[str] = set()
        self._is_stock_spent = False
        self._lookalikes = self._seeds = self._made = 0

    def reserve_own(self, wanted: int) -> None:
        """Reserve only puzzles that were banked under the recipe's name, up to `wanted` in all."""
        game, recipe = self._edit.game.about.name, self.maker.definition.name
        self._reserve(stock_of(self._edit.bank, game, recipe, *UNBOUNDED), wanted)

    def reserve(self, wanted: int) -> None:
        """Reserve matching stock, up to `wanted` in all."""
        if self.maker.filter and not self._is_stock_spent:
            self._reserve(matching_stock(self._edit.bank, self.maker), wanted)
            self._is_stock_spent = self.banked < wanted

    def _reserve(self, rows: Iterable[Any], wanted: int) -> None:
        offers = offers_from(self._edit, self.maker.definition, rows, self._seen)
        while self.maker.filter and self.banked < wanted and (offer := next(offers, None)):
            self._seen.add(offer.candidate.id)
            outcome = self._unique_set.admit(offer.candidate)
            self._lookalikes += outcome == outcomes.LOOKALIKE
            if outcome == outcomes.ACCEPTED:
                self._reserved.append(offer)
                self.banked += 1

    def take(self, day: date) -> tuple[Offer, int | None]:
        """Return a date's puzzle and the number of seeds skipped, which is None for a banked puzzle.

        Raises `AnswerIsNo` if the date's seeds run out, after `barren_tries` rejected tries in a row, or
        when a filter proves too rare to search for here.
        """
        if self._reserved:
            return self._reserved.popleft(), None
        refusals: Counter[str] = Counter()
        barren = 0
        for skip in range(SKIPS_A_DAY):
            if self.maker.filter and self._seeds >= search_limit(self._made):
                break
            output = self.maker.make(seed_of_date(day, skip))
            self._seeds += 1
            if output.sound is None:
                refusals[outcomes.commonest_rejection(output.rejections) or ""] += 1
                barren += sum(output.rejections.values())
                if barren >= self._edit.settings.barren_tries:
                    break
                continue
            candidate, barren = candidate_of(self.maker.game, output.sound), 0
            if (outcome := self._unique_set.admit(candidate)) == outcomes.ACCEPTED:
                self._made += 1
                return Offer(candidate), skip
            refusals[outcome] += 1
        lacks = f"{quoted(self.maker.definition.name)} has no new puzzle for {day}"
        if self.maker.filter:
            raise AnswerIsNo(f"{lacks}, in the bank or from a short search.")
        raise AnswerIsNo(
            f"{lacks}: of {refusals.total():,} seeds, most were {refusals.most_common(1)[0][0]}."
        )

    def command_for(self, dates: int) -> str:
        """Return the command that banks puzzles for this many more dates, allowing for lookalikes."""
        lacking = dates * (1 + self._lookalikes / (self.banked + 1))
        known = len(known_matches(self._edit, self.maker))
        return run_command(self._edit, self.maker.definition, known, lacking)
