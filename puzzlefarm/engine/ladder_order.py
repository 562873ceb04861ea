"""Checks the order of a ladder: its score never drops, and each chapter ends harder than it starts."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby
from math import inf
from typing import NamedTuple

OUT_OF_ORDER = "out-of-order"


class LevelScore(NamedTuple):
    """One level, with the range of scores that its chapter allows."""

    chapter: str | None
    score: float | None
    """None for a broken level, which is skipped."""
    bounds: tuple[float, float] = (-inf, inf)


def out_of_order(levels: Sequence[LevelScore]) -> set[int]:
    """Return the indexes of the fewest levels that must be replaced to put the ladder in order."""
    scores = {
        index: level.score
        for index, level in enumerate(levels)
        if level.score is not None and level.bounds[0] <= level.score <= level.bounds[1]
    }
    kept = _longest_climb(scores)
    for chapter, group in groupby(range(len(levels)), key=lambda index: levels[index].chapter):
        first, *later = group
        if chapter is not None and later and first in kept and kept[first] == kept.get(later[-1]):
            above = next((score for index, score in kept.items() if index > later[-1]), inf)
            del kept[later[-1] if above > kept[first] else first]
    return {index for index, level in enumerate(levels) if level.score is not None and index not in kept}


def _longest_climb(scores: dict[int, float]) -> dict[int, float]:
    """Find the longest non-decreasing subsequence of the scores, by patience sorting."""
    ends: list[int] = []
    before: dict[int, int | None] = {}
    for index, score in scores.items():
        length = bisect_right(ends, score, key=scores.__getitem__)
        before[index] = ends[length - 1] if length else None
        ends[length : length + 1] = [index]
    chain, last = [], ends[-1] if ends else None
    while last is not None:
        chain.append(last)
        last = before[last]
    return {index: scores[index] for index in reversed(chain)}
