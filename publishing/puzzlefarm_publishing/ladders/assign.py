"""Chooses a puzzle for each open level of a ladder, from those on offer.

First every level takes the easiest that it may, which shows whether the ladder can climb at all. Then,
from the top down, each moves up towards its even score. The ladder keeps its rules all the while.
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
    """A level that is kept, with its score, or an open one, with what may fill it."""

    level: int
    chapter: str | None
    kept: float | None = None
    recipes: tuple[str, ...] = ()
    bounds: Bounds = UNBOUNDED


class Lack(Exception):
    """No offer suits `place`. It needs a score within `bounds`, and so do `count` levels in all."""

    def __init__(self, place: Level, bounds: Bounds, count: int) -> None:
        self.place, self.bounds, self.count = place, bounds, count


class _Rack:
    """The offers of some recipes, by score."""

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


def choose(
    places: Sequence[Level], offers: Mapping[str, Sequence[Offer]], unique_set: UniqueSet
) -> dict[Level, Offer]:
    """Those that it gives have joined `company`. If it raises `Lack`, none has."""
    chooser = _Chooser(places, offers, unique_set)
    try:
        chooser.take_easiest()
    except Lack:
        for offer in chooser.chosen.values():
            unique_set.remove(offer.candidate)
        raise
    chooser.even_out()
    return {places[index]: offer for index, offer in sorted(chooser.chosen.items())}


class _Chooser:
    def __init__(
        self, places: Sequence[Level], offers: Mapping[str, Sequence[Offer]], unique_set: UniqueSet
    ) -> None:
        self._places, self._unique_set = places, unique_set
        self._open = [index for index, place in enumerate(places) if place.kept is None]
        self._racks = {
            recipes: _Rack([offer for recipe in recipes for offer in offers[recipe]])
            for recipes in {places[index].recipes for index in self._open}
        }
        self._scores = [place.kept for place in places]
        self._last_of_first: dict[int, int] = {}
        for chapter, group in groupby(range(len(places)), key=lambda index: places[index].chapter):
            first, *later = group
            if chapter is not None and later:
                self._last_of_first[first] = later[-1]
        self._first_of_last = {last: first for first, last in self._last_of_first.items()}
        self.chosen: dict[int, Offer] = {}

    def _room(self, index: int) -> Bounds:
        """The scores that the level may have, given those that are known on both sides."""
        scores, (least, most) = self._scores, self._places[index].bounds
        least = max(least, self._nearest(range(index - 1, -1, -1), -inf))
        most = min(most, self._nearest(range(index + 1, len(scores)), inf))
        if index in self._first_of_last and (first := scores[self._first_of_last[index]]) is not None:
            least = max(least, nextafter(first, inf))
        if index in self._last_of_first and (last := scores[self._last_of_first[index]]) is not None:
            most = min(most, nextafter(last, -inf))
        return least, most

    def _nearest(self, indexes: range, none: float) -> float:
        return next((score for index in indexes if (score := self._scores[index]) is not None), none)

    def _take(self, index: int, scores: Iterable[float], rank: Callable[[str], int]) -> bool:
        """The first of these scores that has a puzzle to spare, from the recipe of the lowest rank."""
        rack = self._racks[self._places[index].recipes]
        for score in scores:
            for offer in sorted(rack.at[score], key=lambda one: rank(one.candidate.recipe)):
                if self._unique_set.admit(offer.candidate) == ACCEPTED:
                    self.chosen[index], self._scores[index] = offer, score
                    return True
        return False

    def take_easiest(self) -> None:
        """On a tie it spares the recipes that later levels need."""
        last_need = {recipe: index for index in self._open for recipe in self._places[index].recipes}
        for index in self._open:
            place, room = self._places[index], self._room(index)
            if not self._take(index, self._racks[place.recipes].within(*room), last_need.__getitem__):
                alike = (self._places[other] for other in self._open if other >= index)
                count = sum((one.chapter, one.recipes) == (place.chapter, place.recipes) for one in alike)
                raise Lack(place, room, count)

    def even_out(self) -> None:
        """On a tie it takes the recipe that the chapter has least of."""
        targets = even_scores(list(self._runs()))
        uses: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
        for index, target in zip(reversed(self._open), reversed(targets), strict=True):
            place = self._places[index]
            self._unique_set.remove(self.chosen[index].candidate)
            # Its own puzzle is among those on offer, so one is always found.
            scores = self._racks[place.recipes].nearest_first(target, *self._room(index))
            self._take(index, scores, uses[place.chapter].__getitem__)
            uses[place.chapter][self.chosen[index].candidate.recipe] += 1

    def _runs(self) -> Iterator[OpenLevels]:
        places = self._places
        for (kept, *_), group in groupby(
            range(len(places)),
            key=lambda index: (places[index].kept, places[index].chapter, places[index].recipes),
        ):
            if kept is None:
                indexes = list(group)
                first, last = indexes[0], indexes[-1]
                above = next((place.kept for place in places[last:] if place.kept is not None), inf)
                rack = self._racks[places[first].recipes]
                scores = rack.within(self.chosen[first].candidate.score, min(above, places[first].bounds[1]))
                yield OpenLevels(
                    len(indexes),
                    [score for score in scores for _ in rack.at[score]],
                    first > 0 and places[first - 1].kept is not None,
                    last + 1 < len(places) and places[last + 1].kept is not None,
                )
