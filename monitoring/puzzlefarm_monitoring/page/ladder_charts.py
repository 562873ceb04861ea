"""Computes the geometry of a ladder's chart. x is in percent, to fit any width, and y is in pixels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import ceil
from statistics import median_low
from typing import NamedTuple

import numpy as np

from puzzlefarm.engine.ladder_order import OUT_OF_ORDER
from puzzlefarm_monitoring.upkeep import Upkeep
from puzzlefarm_storage.queries.collections import SlotSummary, label_of

HEIGHT, TOP, BOTTOM = 250, 26, 224
_LABEL_HEIGHT = 13
_MOST_JUMPS = 5
_MOST_COLUMNS = 200


class Span(NamedTuple):
    x: float
    width: float
    title: str
    levels: Sequence[SlotSummary]


class ChapterBand(NamedTuple):
    name: str | None
    figures: str
    x: float
    width: float
    first: int
    last: int


class Fault(NamedTuple):
    kind: str
    x: float
    y: float
    title: str
    levels: Sequence[SlotSummary]


@dataclass(frozen=True)
class LadderChart:
    line: str
    """The points of the line through the levels that need no repair."""
    y_labels: list[tuple[float, str]]
    jumps: list[tuple[float, float]]
    """The top and the height of each break in the score axis."""
    chapters: list[ChapterBand]
    columns: list[Span]
    """The areas with a link and a tooltip. Each covers one level, or several in a long ladder."""
    faults: list[Fault]


class ScoreAxis:
    """The y axis. It has a break wherever scores jump, or the climb between jumps would look flat."""

    def __init__(self, scores: Sequence[float]) -> None:
        distinct = sorted(set(scores))
        jumps = _jumps(distinct)
        self._scores = [distinct[0], *(score for jump in jumps for score in jump), distinct[-1]]
        parts = list(zip(self._scores[::2], self._scores[1::2], strict=True))
        # Each part gets room for its two labels, and a share of the rest by its number of scores.
        spare = BOTTOM - TOP - _LABEL_HEIGHT * (len(parts) + len(jumps))
        self._heights: list[float] = []
        self.jumps: list[tuple[float, float]] = []
        low = float(BOTTOM)
        for least, most in parts:
            share = sum(least <= score <= most for score in distinct) / len(distinct)
            high = low - _LABEL_HEIGHT - share * spare
            self._heights += [low, high] if most > least else [(low + high) / 2] * 2
            low = high - _LABEL_HEIGHT
            if most < distinct[-1]:
                self.jumps.append((round(low, 1), _LABEL_HEIGHT))

    def heights(self, scores: Sequence[float]) -> list[float]:
        """Return each score's y coordinate. A score beyond the axis is drawn at its end."""
        heights: list[float] = np.interp(scores, self._scores, self._heights).round(1).tolist()
        return heights

    @property
    def labels(self) -> list[tuple[float, str]]:
        scores = sorted(set(self._scores))
        if not self.jumps and scores[-1] - scores[0] >= 4:
            scores.append(round((scores[0] + scores[-1]) / 2))
        return list(zip(self.heights(scores), map(_format_score, scores), strict=True))


def _jumps(scores: Sequence[float]) -> list[tuple[float, float]]:
    """Return the gaps between scores that dwarf the median gap and would take much of the height."""
    steps = sorted(pairwise(scores), key=lambda step: step[0] - step[1])
    if not steps:
        return []
    least = max(10 * median_low(high - low for low, high in steps), (scores[-1] - scores[0]) / 12)
    return sorted((low, high) for low, high in steps[:_MOST_JUMPS] if high - low > least)


def ladder_chart(upkeep: Upkeep) -> LadderChart:
    """Chart a ladder that is not empty."""
    levels = upkeep.outline.slots
    # A quarantined level may never have had a grade, so its score does not set the scale.
    axis = ScoreAxis([one.score for one in [one for one in levels if one.problems is None] or levels])
    heights, width = axis.heights([one.score for one in levels]), 100 / len(levels)
    kinds = {one.place: "quarantined" for one in upkeep.quarantined}
    kinds |= {one.place: OUT_OF_ORDER for one in upkeep.out_of_order}
    line = []
    sound = (index for index, one in enumerate(levels) if one.place not in kinds)
    for y, run in groupby(sound, key=heights.__getitem__):
        indexes = list(run)
        line.append(f"{indexes[0] * width:.2f},{y} {(indexes[-1] + 1) * width:.2f},{y}")
    columns, faults, size = [], [], ceil(len(levels) / _MOST_COLUMNS)
    for start in range(0, len(levels), size):
        column = levels[start : start + size]
        title = _tooltip(upkeep.outline.row.game, column)
        columns.append(Span(round(start * width, 3), round(len(column) * width, 3), title, column))
        for kind in ("quarantined", OUT_OF_ORDER):
            if indexes := [index for index, one in enumerate(column, start) if kinds.get(one.place) == kind]:
                x = round((indexes[0] + 0.5) * width, 3)
                faulty = [levels[index] for index in indexes]
                faults.append(Fault(kind, x, heights[indexes[0]], _fault_tooltip(faulty), faulty))
    return LadderChart(" ".join(line), axis.labels, axis.jumps, list(_chapters(levels)), columns, faults)


def _chapters(levels: Sequence[SlotSummary]) -> Iterator[ChapterBand]:
    x = 0.0
    for name, group in groupby(levels, key=lambda one: one.chapter):
        own = list(group)
        width = 100 * len(own) / len(levels)
        yield ChapterBand(name, _figures(own), round(x, 3), round(width, 3), own[0].place, own[-1].place)
        x += width


def _format_score(score: float) -> str:
    return f"{round(score, 2):,.10g}"


def _figures(levels: Sequence[SlotSummary]) -> str:
    first, last = levels[0].place, levels[-1].place
    where = f"Level {first:,}" if first == last else f"Levels {first:,}–{last:,}"
    scores = [one.score for one in levels if one.problems is None]
    if not scores:
        return f"{where}, quarantined"
    least, most = _format_score(min(scores)), _format_score(max(scores))
    return f"{where}, score {least}" if least == most else f"{where}, scores {least}–{most}"


def _tooltip(game: str, levels: Sequence[SlotSummary]) -> str:
    chapters = dict.fromkeys(one.chapter for one in levels if one.chapter)
    recipes = dict.fromkeys(f"{game} {one.recipe}" for one in levels)
    return "\n".join([_figures(levels), *chapters, ", ".join(recipes)])


def _fault_tooltip(levels: Sequence[SlotSummary]) -> str:
    first, *more = levels
    cause = f": {first.problems.replace(',', ', ')}" if first.problems else ", out of order"
    others = f"\nAnd {len(more):,} more up to {label_of(more[-1])}" if more else ""
    return _figures([first]) + cause + others
