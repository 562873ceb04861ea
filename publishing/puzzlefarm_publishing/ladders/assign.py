"""Assigns a puzzle to each open level of a ladder, in two greedy passes.

The first pass goes up the ladder and gives each level the easiest puzzle allowed, which shows whether the
plan can be met. The second goes down and moves each level towards its target score. At every step, scores
never drop, stay within their bounds, and are higher at a chapter's end than at its start.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import merge
from itertools import groupby
from math import inf, nextafter

from puzzlefarm.engine.outcomes import ACCEPTED
from puzzlefarm_publishing.editing.transaction import Offer
from puzzlefarm_publishing.editing.unique_set import UniqueSet
from puzzlefarm_publishing.ladders.target_scores import OpenLevels, even_scores
from puzzlefarm_storage.queries.collections import UNBOUNDED, Bounds


@dataclass(frozen=True)
class Level:
    """A level of a ladder. It either keeps its puzzle, or is open and needs one from `recipes`."""

    number: int
    chapter: str | None
    kept: float | None = None
    """The score of the puzzle that the level keeps, or None if the level is open."""
    recipes: tuple[str, ...] = ()
    bounds: Bounds = UNBOUNDED
    is_frozen: bool = False


class Shortfall(Exception):
    """No offer fits `level`, which needs a score within `bounds`.

    `count` is the number of open levels from there on that have the same chapter and recipes.
    """

    def __init__(self, level: Level, bounds: Bounds, count: int) -> None:
        self.level, self.bounds, self.count = level, bounds, count


class _OffersByScore:
    """The offers of some recipes, grouped by score."""

    def __init__(self, offers: Sequence[Offer]) -> None:
        self.at: dict[float, list[Offer]] = {}
        for offer in offers:
            self.at.setdefault(offer.candidate.score, []).append(offer)
        self._scores = sorted(self.at)

    def within(self, least: float, most: float) -> list[float]:
        return self._scores[bisect_left(self._scores, least) : bisect_right(self._scores, most)]

    def nearest_first(self, target: float, least: float, most: float) -> Iterator[float]:
        scores = self.within(least, most)
        middle = bisect_left(scores, target)
        return merge(reversed(scores[:middle]), scores[middle:], key=lambda score: abs(score - target))


def assign_puzzles(
    levels: Sequence[Level], offers: Mapping[str, Sequence[Offer]], unique_set: UniqueSet
) -> dict[Level, Offer]:
    """Return an offer for each open level, and add those puzzles to `unique_set`.

    Raises `Shortfall`, and leaves `unique_set` unchanged, if a level cannot be filled.
    """
    assigner = _Assigner(levels, offers, unique_set)
    try:
        assigner.take_easiest()
    except Shortfall:
        for offer in assigner.chosen.values():
            unique_set.remove(offer.candidate)
        raise
    assigner.even_out()
    return {levels[index]: offer for index, offer in sorted(assigner.chosen.items())}


class _Assigner:
    def __init__(
        self, levels: Sequence[Level], offers: Mapping[str, Sequence[Offer]], unique_set: UniqueSet
    ) -> None:
        self._levels, self._unique_set = levels, unique_set
        self._open = [index for index, level in enumerate(levels) if level.kept is None]
        self._pools = {
            recipes: _OffersByScore([offer for recipe in recipes for offer in offers[recipe]])
            for recipes in {levels[index].recipes for index in self._open}
        }
        self._scores = [level.kept for level in levels]
        self._last_of_first: dict[int, int] = {}
        for chapter, group in groupby(range(len(levels)), key=lambda index: levels[index].chapter):
            first, *later = group
            if chapter is not None and later:
                self._last_of_first[first] = later[-1]
        self._first_of_last = {last: first for first, last in self._last_of_first.items()}
        self.chosen: dict[int, Offer] = {}

    def _allowed_scores(self, index: int) -> Bounds:
        """Return the range of scores that a level may have, given the known scores on both sides."""
        scores, (least, most) = self._scores, self._levels[index].bounds
        least = max(least, self._nearest(range(index - 1, -1, -1), -inf))
        most = min(most, self._nearest(range(index + 1, len(scores)), inf))
        if index in self._first_of_last and (first := scores[self._first_of_last[index]]) is not None:
            least = max(least, nextafter(first, inf))
        if index in self._last_of_first and (last := scores[self._last_of_first[index]]) is not None:
            most = min(most, nextafter(last, -inf))
        return least, most

    def _nearest(self, indexes: range, default: float) -> float:
        return next((score for index in indexes if (score := self._scores[index]) is not None), default)

    def _take(self, index: int, scores: Iterable[float], rank: Callable[[str], int]) -> bool:
        """Assign a new puzzle with the first of `scores` that has one, and return whether any did.

        Among puzzles with the same score, the recipe with the lowest `rank` wins.
        """
        pool = self._pools[self._levels[index].recipes]
        for score in scores:
            for offer in sorted(pool.at[score], key=lambda one: rank(one.candidate.recipe)):
                if self._unique_set.admit(offer.candidate) == ACCEPTED:
                    self.chosen[index], self._scores[index] = offer, score
                    return True
        return False

    def take_easiest(self) -> None:
        """Give each open level its easiest puzzle. On a tie, save the recipes that later levels need."""
        last_need = {recipe: index for index in self._open for recipe in self._levels[index].recipes}
        for index in self._open:
            level, allowed = self._levels[index], self._allowed_scores(index)
            if not self._take(index, self._pools[level.recipes].within(*allowed), last_need.__getitem__):
                alike = (self._levels[other] for other in self._open if other >= index)
                count = sum((one.chapter, one.recipes) == (level.chapter, level.recipes) for one in alike)
                raise Shortfall(level, allowed, count)

    def even_out(self) -> None:
        """Move each level towards its target. On a tie, use the recipe that its chapter has least of."""
        targets = even_scores(list(self._runs()))
        uses: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
        for index, target in zip(reversed(self._open), reversed(targets), strict=True):
            level = self._levels[index]
            self._unique_set.remove(self.chosen[index].candidate)
            # The level's current puzzle is on offer again, so this always finds one.
            scores = self._pools[level.recipes].nearest_first(target, *self._allowed_scores(index))
            self._take(index, scores, uses[level.chapter].__getitem__)
            uses[level.chapter][self.chosen[index].candidate.recipe] += 1

    def _runs(self) -> Iterator[OpenLevels]:
        """Yield each run of consecutive open levels that share a chapter and recipes."""
        levels = self._levels
        for (kept, *_), group in groupby(
            range(len(levels)),
            key=lambda index: (levels[index].kept, levels[index].chapter, levels[index].recipes),
        ):
            if kept is None:
                indexes = list(group)
                first, last = indexes[0], indexes[-1]
                above = next((level.kept for level in levels[last:] if level.kept is not None), inf)
                pool = self._pools[levels[first].recipes]
                scores = pool.within(self.chosen[first].candidate.score, min(above, levels[first].bounds[1]))
                yield OpenLevels(
                    len(indexes),
                    [score for score in scores for _ in pool.at[score]],
                    first > 0 and levels[first - 1].kept is not None,
                    last + 1 < len(levels) and levels[last + 1].kept is not None,
                )
