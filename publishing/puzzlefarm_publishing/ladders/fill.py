"""Fills a ladder's open levels.

It alternates between assigning the offers found so far and finding more for the level that fell short. When
no more can be found, it reports which chapter lacks which scores.
"""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from math import inf, nextafter

from puzzlefarm.errors import AnswerIsNo, quoted
from puzzlefarm.recipes import Definition
from puzzlefarm_publishing.editing.transaction import CollectionEdit
from puzzlefarm_publishing.editing.unique_set import UniqueSet
from puzzlefarm_publishing.ladders.assign import Level, Shortfall, assign_puzzles
from puzzlefarm_publishing.ladders.candidates import RecipeSupply
from puzzlefarm_publishing.wording import counted
from puzzlefarm_storage.tables import Slot

log = logging.getLogger(__name__)

_FEWEST_OFFERS = 200
_CHOICES_PER_LEVEL = 3
_OFFERS_PER_LEVEL = 16
_MOST_SPARE_OFFERS = 2000
_SEEDS_PER_OFFER = 3
_SEEDS_PER_ROUND = 2000
_FEWEST_SEEDS_TO_GIVE_UP = 10_000
_SEEDS_PER_LEVEL = 30


class UnmetPlan(AnswerIsNo):
    """A shortfall that remains after the bank and the seeds have been searched."""

    def __init__(
        self, shortfall: Shortfall, supplies: Mapping[str, RecipeSupply], levels: Sequence[Level]
    ) -> None:
        super().__init__(_describe_shortfall(shortfall, [supplies[one] for one in shortfall.level.recipes]))
        self.level = shortfall.level
        self._shortfall, self._supplies, self._levels = shortfall, supplies, levels

    @cached_property
    def commands(self) -> list[str]:
        """The searches to run: one for the level that fell short, and any that later levels will need."""
        shortfall, commands = self._shortfall, []
        filtered = [one for one in self.level.recipes if self._supplies[one].is_filtered]
        if not filtered or shortfall.bounds[0] > shortfall.bounds[1]:
            return []
        for recipe, supply in self._supplies.items():
            own = sum(level.recipes == (recipe,) for level in self._levels)
            lacking = shortfall.count if recipe == filtered[0] else 0
            if supply.is_filtered and (lacking or own > len(supply.offers)):
                commands.append(supply.command_for(own, shortfall.bounds, lacking))
        return commands


def _describe_shortfall(shortfall: Shortfall, supplies: Sequence[RecipeSupply]) -> str:
    level, (least, most) = shortfall.level, shortfall.bounds
    where = "The ladder" if level.chapter is None else f"Chapter {quoted(level.chapter)}"
    lacking = f"{where} lacks {counted(shortfall.count, 'level')} from level {level.number} on"
    ends = _describe_bound(least, "at least", "above"), _describe_bound(most, "at most", "below")
    scores = " and ".join(filter(None, ends))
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


def _describe_bound(bound: float, included: str, excluded: str) -> str | None:
    """Put a bound into words. An exclusive bound is stored as the float next to the excluded score."""
    if abs(bound) == inf:
        return None
    rounded = float(f"{bound:.12g}") if abs(bound) > 1e-300 else 0.0
    return f"{included if rounded == bound else excluded} {rounded:.12g}"


class Filler:
    """Fills open levels. It keeps the offers that it has found, so a second attempt costs little."""

    def __init__(
        self, edit: CollectionEdit, definitions: Mapping[str, Definition], unique_set: UniqueSet
    ) -> None:
        self._edit, self._definitions, self._unique_set = edit, definitions, unique_set
        self._supplies: dict[str, RecipeSupply] = {}
        self._announced: set[str | None] = set()

    def fill(self, ladder: str, levels: Sequence[Level]) -> list[Slot]:
        """Return a new slot for each open level. Raise `UnmetPlan` if one cannot be filled.

        If the climb cannot be kept across frozen levels, it starts afresh after them.
        """
        supplies, most_seeds = self._supplies, self._gather_offers(levels)
        while True:
            offers = {recipe: supply.offers for recipe, supply in supplies.items()}
            try:
                chosen = assign_puzzles(levels, offers, self._unique_set)
                break
            except Shortfall as shortfall:
                if shortfall.level.chapter not in self._announced:
                    self._announced.add(shortfall.level.chapter)
                    log.info("Looking for more puzzles for level %d.", shortfall.level.number)
                if _find_more(shortfall, levels, supplies, most_seeds):
                    continue
                if not _is_bound_by_frozen(shortfall.level, levels):
                    raise UnmetPlan(shortfall, supplies, levels) from None
                log.info(
                    "Level %d cannot be fitted to the frozen ones, so the climb starts afresh.",
                    shortfall.level.number,
                )
                levels = [level for level in levels if not level.is_frozen]
        return [
            self._edit.slot(ladder, offer, place=level.number, chapter=level.chapter)
            for level, offer in chosen.items()
        ]

    def _gather_offers(self, levels: Sequence[Level]) -> int:
        """Find the first offers of each recipe, and return the number of seeds at which to give up."""
        needs = Counter((recipe, level.bounds) for level in levels for recipe in level.recipes)
        mixed = {(recipe, level.bounds): level.recipes for level in levels for recipe in level.recipes}
        most_seeds = max(_FEWEST_SEEDS_TO_GIVE_UP, _SEEDS_PER_LEVEL * max(needs.values(), default=0))
        for (recipe, bounds), count in needs.items():
            if recipe not in self._supplies:
                self._supplies[recipe] = RecipeSupply(self._edit, self._definitions[recipe], self._unique_set)
            supply = self._supplies[recipe]
            wanted = max(_FEWEST_OFFERS, count + min(_OFFERS_PER_LEVEL * count, _MOST_SPARE_OFFERS))
            supply.fill(bounds, wanted, min(most_seeds, supply.seeds + _SEEDS_PER_OFFER * wanted))
            # Insist on a few offers for each level. With only one, the ladder could climb, but not evenly.
            supply.fill(bounds, _CHOICES_PER_LEVEL * count // len(mixed[recipe, bounds]), most_seeds)
        return most_seeds


def _is_bound_by_frozen(level: Level, levels: Sequence[Level]) -> bool:
    """Return whether the nearest kept level on either side is frozen."""
    below = [one for one in levels if one.kept is not None and one.number < level.number]
    above = [one for one in levels if one.kept is not None and one.number > level.number]
    return any(one.is_frozen for one in below[-1:] + above[:1])


def _find_more(
    shortfall: Shortfall, levels: Sequence[Level], supplies: Mapping[str, RecipeSupply], most_seeds: int
) -> bool:
    """Search for more offers after a shortfall, and return whether the search made progress.

    It looks for the missing scores, and for easier puzzles for the levels below, which would leave more room.
    """
    wants = {(recipe, shortfall.bounds): None for recipe in shortfall.level.recipes}
    for level in reversed(levels[: levels.index(shortfall.level) + 1]):
        if level.kept is not None:
            break
        below = level.bounds[0], min(level.bounds[1], nextafter(shortfall.bounds[0], -inf))
        if _reaches(supplies, level.recipes, shortfall.bounds[0]):
            wants |= {(recipe, below): None for recipe in level.recipes if below[0] <= below[1]}
    progress = False
    for recipe, bounds in wants:
        supply = supplies[recipe]
        wanted = 2 * supply.count(bounds) + _OFFERS_PER_LEVEL * shortfall.count
        # The limit on offers bounds the search of the bank, as `most_seeds` bounds that of new seeds.
        if bounds[0] <= bounds[1] and len(supply.offers) < 2 * most_seeds:
            progress |= supply.fill(bounds, wanted, min(most_seeds, supply.seeds + _SEEDS_PER_ROUND))
    return progress


def _reaches(supplies: Mapping[str, RecipeSupply], recipes: Sequence[str], score: float) -> bool:
    """Return whether these recipes offer `score` or more, and so may have used up the room."""
    return any(supplies[recipe].count((nextafter(score, -inf), inf)) for recipe in recipes)
