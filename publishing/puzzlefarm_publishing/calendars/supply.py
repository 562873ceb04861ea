"""Finds the puzzles for dates: from each date's own seeds, and for a filtered recipe first from the bank."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import islice
from typing import Any

from puzzlefarm.engine import outcomes
from puzzlefarm.engine.dedupe import candidate_of
from puzzlefarm.engine.maker import Maker
from puzzlefarm.errors import AnswerIsNo, quoted
from puzzlefarm.recipes import Definition
from puzzlefarm.seeds import SKIPS_A_DAY, seed_of_date
from puzzlefarm_jobs.generation.matching_stock import matching_stock
from puzzlefarm_publishing.calendars.answers import DAYS_APART, Answers
from puzzlefarm_publishing.calendars.salt import in_secret_order, salted_seed
from puzzlefarm_publishing.editing.stock import known_matches, offers_from, run_command, search_limit
from puzzlefarm_publishing.editing.transaction import CollectionEdit, Offer
from puzzlefarm_publishing.editing.unique_set import UniqueSet
from puzzlefarm_storage.queries.collections import UNBOUNDED, CollectionContents
from puzzlefarm_storage.queries.puzzles import stock_of

_MOST_CHOICES = 200
"""If this many new puzzles all repeat a nearby date's answer, the recipe has too few answers to avoid it."""
_SPARES = 20

Choice = tuple[Offer, int | None]
"""A date's puzzle, and which of the date's public seeds makes it. That is None if it is banked or salted."""


class DateSupply:
    """One recipe's puzzles for dates. Each one that it reserves or makes is added to `unique_set`."""

    def __init__(
        self, edit: CollectionEdit, maker: Maker, unique_set: UniqueSet, answers: Answers, salt: str | None
    ) -> None:
        self._edit, self.maker, self._unique_set = edit, maker, unique_set
        self._answers, self._salt = answers, salt
        self.banked = 0
        """How many puzzles it has reserved from the bank."""
        self._reserved: list[Offer] = []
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
        rows = in_secret_order(self._salt, rows) if self._salt else rows
        offers = offers_from(self._edit, self.maker.definition, rows, self._seen)
        while self.maker.filter and self.banked < wanted and (offer := next(offers, None)):
            self._seen.add(offer.candidate.id)
            outcome = self._unique_set.admit(offer.candidate)
            self._lookalikes += outcome == outcomes.LOOKALIKE
            if outcome == outcomes.ACCEPTED:
                self._reserved.append(offer)
                self.banked += 1

    def take(self, day: date) -> Choice:
        """Return the first puzzle for a date that has no nearby date's answer, or else the least recent one.

        Raises `AnswerIsNo` if the date's seeds run out, after `barren_tries` rejected tries in a row, or
        when a filter proves too rare to search for here.
        """
        refusals: Counter[str] = Counter()
        is_banked = bool(self._reserved)
        choices = self._banked_choices() if is_banked else self._made_choices(day, refusals)
        best, furthest = None, -1
        for choice in islice(choices, _MOST_CHOICES):
            if (distance := self._answers.distance(choice[0].candidate.solution, day)) > furthest:
                best, furthest = choice, distance
            if furthest == DAYS_APART:
                break
        if best is None:
            raise self._has_nothing_for(day, refusals)
        offer = best[0]
        if is_banked:
            self._reserved.remove(offer)
        else:
            self._unique_set.add(offer.candidate)
        self._answers.add(offer.candidate.solution, day)
        return best

    def _banked_choices(self) -> Iterator[Choice]:
        """Yield the reserved puzzles, and reserve some more whenever they have all been passed over."""
        seen = 0
        while unseen := self._reserved[seen : seen + _MOST_CHOICES]:
            yield from ((offer, None) for offer in unseen)
            seen += len(unseen)
            self.reserve(self.banked + _SPARES)

    def _made_choices(self, day: date, refusals: Counter[str]) -> Iterator[Choice]:
        """Yield the new puzzles of a date's seeds, and count in `refusals` why the others gave none."""
        barren = 0
        for skip in range(SKIPS_A_DAY):
            if self.maker.filter and self._seeds >= search_limit(self._made):
                return
            name, salt = self.maker.definition.name, self._salt
            output = self.maker.make(salted_seed(salt, name, day, skip) if salt else seed_of_date(day, skip))
            self._seeds += 1
            if output.sound is None:
                refusals[outcomes.commonest_rejection(output.rejections) or ""] += 1
                barren += sum(output.rejections.values())
                if barren >= self._edit.settings.barren_tries:
                    return
                continue
            candidate, barren = candidate_of(self.maker.game, output.sound), 0
            if (outcome := self._unique_set.admit(candidate)) != outcomes.ACCEPTED:
                refusals[outcome] += 1
                continue
            self._unique_set.remove(candidate)
            self._made += 1
            yield Offer(candidate), None if salt else skip

    def _has_nothing_for(self, day: date, refusals: Counter[str]) -> AnswerIsNo:
        lacks = f"{quoted(self.maker.definition.name)} has no new puzzle for {day}"
        if self.maker.filter:
            return AnswerIsNo(f"{lacks}, in the bank or from a short search.")
        return AnswerIsNo(
            f"{lacks}: of {refusals.total():,} seeds, most were {refusals.most_common(1)[0][0]}."
        )

    def command_for(self, dates: int) -> str:
        """Return the command that banks puzzles for this many more dates, allowing for lookalikes."""
        lacking = dates * (1 + self._lookalikes / (self.banked + 1))
        known = len(known_matches(self._edit, self.maker))
        return run_command(self._edit, self.maker.definition, known, lacking)


class DateSupplies:
    """The supplies of one calendar, which all avoid each other's puzzles and answers."""

    def __init__(self, edit: CollectionEdit, contents: CollectionContents, unique_set: UniqueSet) -> None:
        self._edit, self._shared = edit, (unique_set, Answers(contents.slots), contents.row.salt)
        self.by_recipe: dict[str, DateSupply] = {}

    def of(self, definition: Definition) -> DateSupply:
        """Return a recipe's supply. Raise `BadInput` if the recipe is impossible."""
        if definition.name not in self.by_recipe:
            self.by_recipe[definition.name] = DateSupply(
                self._edit, self._edit.maker(definition), *self._shared
            )
        return self.by_recipe[definition.name]
