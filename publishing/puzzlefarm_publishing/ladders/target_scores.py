"""Computes the target scores at which a ladder would climb evenly."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

_OUTLIERS = 200
"""One puzzle in this many is ignored at each end, so that a repair can find others as hard or as easy."""
_ROUNDS = 60


class OpenLevels(NamedTuple):
    """A run of consecutive open levels that draw on the same puzzles."""

    length: int
    scores: Sequence[float]
    """The sorted scores of those puzzles that lie between the kept levels on either side."""
    after_kept: bool = False
    before_kept: bool = False


def even_scores(runs: Sequence[OpenLevels]) -> list[float]:
    """Return a target score for each level of the runs.

    Where the scores of neighbouring runs overlap, the boundary between them is moved repeatedly, towards
    shares of the distinct scores that are in proportion to the runs' lengths.
    """
    choices = [_without_outliers(run) for run in runs]
    ladder = sorted({score for scores in choices for score in scores})
    spans = [[float(bisect_left(ladder, end)) for end in (one[0], one[-1])] for one in choices]
    limits = [tuple(span) for span in spans]
    for _ in range(_ROUNDS):
        for later in range(1, len(runs)):
            (_, top), (bottom, _) = limits[later - 1 : later + 1]
            if top >= bottom and not runs[later].after_kept:
                start, end = spans[later - 1][0], spans[later][1] + 1
                share = runs[later - 1].length / (runs[later - 1].length + runs[later].length)
                meeting = min(max(start + share * (end - start), bottom), top + 1)
                spans[later - 1][1], spans[later][0] = meeting - 1, meeting
    targets: list[float] = []
    for run, scores, (start, end) in zip(runs, choices, spans, strict=True):
        least, most = (ladder[min(max(round(rank), 0), len(ladder) - 1)] for rank in (start, end))
        within = [score for score in scores if least <= score <= most]
        targets += _spread(within or [min(scores, key=lambda one: abs(one - least))], run)
    return targets


def _without_outliers(run: OpenLevels) -> list[float]:
    cut = len(run.scores) // _OUTLIERS
    return sorted(set(run.scores[cut : len(run.scores) - cut]))


def _spread(scores: Sequence[float], run: OpenLevels) -> list[float]:
    """Choose one of the distinct, sorted `scores` for each level of the run.

    If there are no more scores than levels, each is used about equally often. Otherwise the steps are even on
    a scale that averages a score's value and its rank.
    """
    count = len(scores)
    if count <= run.length:
        return [scores[(2 * level + 1) * count // (2 * run.length)] for level in range(run.length)]
    positions = [
        (rank / (count - 1) + (score - scores[0]) / (scores[-1] - scores[0])) / 2
        for rank, score in enumerate(scores)
    ]
    steps = run.length - 1 + run.after_kept + run.before_kept
    chosen, rank = [], -1
    for level in range(run.length):
        target = (level + run.after_kept) / steps if steps else 0.5
        above = min(bisect_left(positions, target), count - 1)
        nearest = above - 1 if above and target - positions[above - 1] < positions[above] - target else above
        rank = min(max(nearest, rank + 1), count - (run.length - level))
        chosen.append(scores[rank])
    return chosen
