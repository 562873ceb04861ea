"""The counter: how many solutions a chart has. It searches, and uses none of the solver's techniques."""

from puzzlefarm.games.bridges.charts import (
    NONE,
    SIDES,
    Chart,
    Counts,
    copy_counts,
    far_end,
    is_one_group,
    total_at,
)
from puzzlefarm.games.bridges.model import MOST_ISLANDS
from puzzlefarm.games.bridges.ranges import MOST_CHANGES, UNEXPLAINED, Ranges, narrow, open_ranges, undo
from puzzlefarm.kit.budget import Budget, is_spent, spend
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import Slots, slots

_PATIENCE = 16
"""After this many dead ends, it pays to test the parity of every branch."""


@kernel
def count_solutions(
    chart: Chart, ranges: Ranges, most: int, first: Counts, second: Counts, budget: Budget
) -> int:
    """Count up to `most` solutions, and keep the first two."""
    open_ranges(chart, ranges)
    dead_ends = slots(MOST_ISLANDS, 0)
    for island in range(chart.island_count):
        dead_ends[island] = 0
        if not _fit_island(chart, ranges, island):
            return 0
    # A branch gives a span one more bridge, and on the way back no more.
    branches, depth = slots(MOST_CHANGES, (0, 0)), 0
    found, failures, mark = 0, 0, 0
    while found < most and not is_spent(budget):
        spend(budget, chart.span_count)
        alive = _fit_changes(chart, ranges, mark, dead_ends) and is_one_group(chart, ranges.high)
        if alive and failures >= _PATIENCE:
            spend(budget, chart.span_count)
            alive = _ends_pair_up(chart, ranges)
        if alive and ranges.doubt[0]:
            span, mark = _tightest_span(chart, ranges, dead_ends), ranges.logged[0]
            branches[depth] = span, mark
            depth += 1
            narrow(ranges, span, ranges.low[span] + 1, 2, UNEXPLAINED, UNEXPLAINED)
            continue
        if alive:
            found += 1
            if found <= 2:
                copy_counts(chart, ranges.low, first if found == 1 else second)
        if not depth:
            break
        depth -= 1
        span, mark = branches[depth]
        if not alive:
            failures += 1
            dead_ends[chart.spans[span].a] += 1
        undo(ranges, mark)
        narrow(ranges, span, 0, ranges.low[span], UNEXPLAINED, UNEXPLAINED)
    return found


@kernel
def _tightest_span(chart: Chart, ranges: Ranges, dead_ends: Slots[int]) -> int:
    """The open span whose islands have failed most, so that the search stays where the trouble is."""
    tightest, worst = 0, -1
    for span in range(chart.span_count):
        a, b = chart.spans[span]
        if ranges.low[span] < ranges.high[span] and dead_ends[a] + dead_ends[b] > worst:
            tightest, worst = span, dead_ends[a] + dead_ends[b]
    return tightest


@kernel
def _fit_changes(chart: Chart, ranges: Ranges, mark: int, dead_ends: Slots[int]) -> bool:
    """Hold every change since `mark` to the numbers and the crossings. False if one breaks them."""
    while mark < ranges.logged[0]:
        span = ranges.log[mark].span
        mark += 1
        link = chart.first_crossing[span] if ranges.low[span] else NONE
        while link != NONE:
            crossed, link = chart.crossings[link]
            if ranges.low[crossed]:
                return False
            narrow(ranges, crossed, 0, 0, UNEXPLAINED, UNEXPLAINED)
        for end in range(2):
            island = chart.spans[span].b if end else chart.spans[span].a
            if not _fit_island(chart, ranges, island):
                dead_ends[island] += 1
                return False
    return True


@kernel
def _fit_island(chart: Chart, ranges: Ranges, island: int) -> bool:
    missing = chart.islands[island].number - total_at(chart, ranges.low, island)
    spare = total_at(chart, ranges.high, island) - chart.islands[island].number
    if missing < 0 or spare < 0:
        return False
    if min(missing, spare) < 2 and missing + spare:
        for side in range(SIDES):
            span = chart.sides[SIDES * island + side]
            narrow(
                ranges, span, ranges.high[span] - spare, ranges.low[span] + missing, UNEXPLAINED, UNEXPLAINED
            )
    return True


@kernel
def _ends_pair_up(chart: Chart, ranges: Ranges) -> bool:
    """A bridge has two ends, so islands that open spans connect must lack an even number of them.

    If those islands take two colours with each open span between unlike ones, the colours must lack as many.
    """
    signs, queue = slots(MOST_ISLANDS, 0), slots(MOST_ISLANDS, 0)
    for island in range(chart.island_count):
        signs[island] = 0
    for start in range(chart.island_count):
        if signs[start]:
            continue
        signs[start], queue[0], visited, reached, balance, two_colours = 1, start, 0, 1, 0, True
        while visited < reached:
            island = queue[visited]
            visited += 1
            balance += signs[island] * (chart.islands[island].number - total_at(chart, ranges.low, island))
            for side in range(SIDES):
                span = chart.sides[SIDES * island + side]
                if ranges.low[span] < ranges.high[span]:
                    other = far_end(chart, span, island)
                    two_colours &= signs[other] != signs[island]
                    if not signs[other]:
                        signs[other], queue[reached] = -signs[island], other
                        reached += 1
        if balance % 2 or (two_colours and balance):
            return False
    return True
