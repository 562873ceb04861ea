"""Fills a ladder's open levels, and looks for more puzzles wherever those on offer fall short.

Says which chapter lacks which scores, when a ladder cannot be filled.
"""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from math import inf, nextafter

from puzzlefarm.errors import AnswerIsNo, quoted
from puzzlefarm.recipes import Definition
from puzzlefarm_publishing.editing.transaction import CollectionEdit, Offer
from puzzlefarm_publishing.editing.unique_set import UniqueSet
from puzzlefarm_publishing.ladders.assign import Lack, Level, choose
from puzzlefarm_publishing.ladders.candidates import Supply
from puzzlefarm_publishing.wording import counted
from puzzlefarm_storage.tables import Slot


class Unmet(AnswerIsNo):
    """A lack that the supplies of its recipes could not make good."""

    def __init__(self, lack: Lack, supplies: Sequence[Supply]) -> None:
        super().__init__(_in_words(lack, supplies))
        self.place = lack.place


def _in_words(lack: Lack, supplies: Sequence[Supply]) -> str:
    place, (least, most) = lack.place, lack.bounds
    where = "The ladder" if place.chapter is None else f"Chapter {quoted(place.chapter)}"
    lacking = f"{where} lacks {counted(lack.count, 'level')} from level {place.level} on"
    scores = " and ".join(filter(None, (_edge(least, "at least", "above"), _edge(most, "at most", "below"))))
    found = [offer.candidate.score for supply in supplies for offer in supply.offers]
    recipes = ", ".join(supply.recipe for supply in supplies)
    if least > most:
        return f"{lacking}: no score is {scores}."
    if all(supply.obstacle for supply in supplies):
        return f"{lacking}. {supplies[0].obstacle}"
    offered = f"they score from {min(found):g} to {max(found):g}" if found else "none is new"
    return (
        f"{lacking}, with {f'a score {scores}' if scores else 'any score'} and unlike all others. "
        f"Of the puzzles of {recipes}, in the bank and from {sum(one.seeds for one in supplies):,} seeds, "
        f"{offered}."
    )


def _edge(bound: float, included: str, excluded: str) -> str | None:
    """A bound that leaves a score out lies a hair beside it."""
    if abs(bound) == inf:
        return None
    rounded = float(f"{bound:.12g}") if abs(bound) > 1e-300 else 0.0
    return f"{included if rounded == bound else excluded} {rounded:.12g}"


log = logging.getLogger(__name__)

_FEWEST_OFFERS = 200
_CHOICES_A_LEVEL = 3
_OFFERS_A_LEVEL = 16
_MOST_SPARE_OFFERS = 2000
_SEEDS_AN_OFFER = 3
_SEEDS_A_ROUND = 2000
_FEWEST_SEEDS_TO_GIVE_UP = 10_000
_SEEDS_A_LEVEL = 30


class Filler:
    """It keeps the puzzles that it has found, so a second attempt costs little."""

    def __init__(
        self, edit: CollectionEdit, definitions: Mapping[str, Definition], unique_set: UniqueSet
    ) -> None:
        self._edit, self._definitions, self._unique_set = edit, definitions, unique_set
        self._supplies: dict[str, Supply] = {}
        self._announced: set[str | None] = set()

    def fill(self, ladder: str, places: Sequence[Level]) -> list[Slot]:
        """A level for each open place. Raises `Unmet` if any has none."""
        return [
            self._edit.slot(ladder, offer, place=place.level, chapter=place.chapter)
            for place, offer in self._choose(places).items()
        ]

    def _choose(self, places: Sequence[Level]) -> dict[Level, Offer]:
        supplies, most_seeds = self._supplies, self._stock_up(places)
        while True:
            try:
                return choose(
                    places, {recipe: one.offers for recipe, one in supplies.items()}, self._unique_set
                )
            except Lack as lack:
                if lack.place.chapter not in self._announced:
                    self._announced.add(lack.place.chapter)
                    log.info("Looking for more puzzles for level %d.", lack.place.level)
                if not _look_further(lack, places, supplies, most_seeds):
                    raise Unmet(lack, [supplies[one] for one in lack.place.recipes]) from None

    def _stock_up(self, places: Sequence[Level]) -> int:
        """Gives the number of seeds at which to give up."""
        needs = Counter((recipe, place.bounds) for place in places for recipe in place.recipes)
        mixed = {(recipe, place.bounds): place.recipes for place in places for recipe in place.recipes}
        most_seeds = max(_FEWEST_SEEDS_TO_GIVE_UP, _SEEDS_A_LEVEL * max(needs.values(), default=0))
        for (recipe, bounds), levels in needs.items():
            if recipe not in self._supplies:
                self._supplies[recipe] = Supply(self._edit, self._definitions[recipe], self._unique_set)
            supply = self._supplies[recipe]
            wanted = max(_FEWEST_OFFERS, levels + min(_OFFERS_A_LEVEL * levels, _MOST_SPARE_OFFERS))
            supply.fill(bounds, wanted, min(most_seeds, supply.seeds + _SEEDS_AN_OFFER * wanted))
            # With no choice at all, the ladder could climb but not evenly.
            supply.fill(bounds, _CHOICES_A_LEVEL * levels // len(mixed[recipe, bounds]), most_seeds)
        return most_seeds


def _look_further(
    lack: Lack, places: Sequence[Level], supplies: Mapping[str, Supply], most_seeds: int
) -> bool:
    """For the scores that lack, and for easier puzzles below, which would leave more room."""
    wants = {(recipe, lack.bounds): None for recipe in lack.place.recipes}
    for place in reversed(places[: places.index(lack.place) + 1]):
        if place.kept is not None:
            break
        below = place.bounds[0], min(place.bounds[1], nextafter(lack.bounds[0], -inf))
        if _holds_any(supplies, place.recipes, lack.bounds[0]):
            wants |= {(recipe, below): None for recipe in place.recipes if below[0] <= below[1]}
    progress = False
    for recipe, bounds in wants:
        supply = supplies[recipe]
        wanted = 2 * supply.count(bounds) + _OFFERS_A_LEVEL * lack.count
        # The bank is not searched for ever either.
        if bounds[0] <= bounds[1] and len(supply.offers) < 2 * most_seeds:
            progress |= supply.fill(bounds, wanted, min(most_seeds, supply.seeds + _SEEDS_A_ROUND))
    return progress


def _holds_any(supplies: Mapping[str, Supply], recipes: Sequence[str], score: float) -> bool:
    """Whether these recipes reach up to the score, and so may have taken the room."""
    return any(supplies[recipe].count((nextafter(score, -inf), inf)) for recipe in recipes)
