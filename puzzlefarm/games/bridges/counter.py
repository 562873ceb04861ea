"""The counter: how many solutions a chart has. It searches, and uses none of the solver's techniques."""

from puzzlefarm.games.bridges.charts import NONE, SIDES, Chart, Counts, copy_counts, is_one_group, total_at
from puzzlefarm.games.bridges.model import MOST_ISLANDS
from puzzlefarm.games.bridges.ranges import MOST_CHANGES, UNEXPLAINED, Ranges, narrow, open_ranges, undo
from puzzlefarm.kit.budget import Budget, is_spent, spend
from puzzlefarm.kit.kernels import Slots, kernel, slots


@kernel
def count_solutions(
    chart: Chart, ranges: Ranges, most: int, first: Counts, second: Counts, budget: Budget
) -> int:
    """Count up to `most` solutions, and keep the first two."""
    open_ranges(chart, ranges)
    dead_ends, bridge_ends = slots(MOST_ISLANDS, 0), 0
    for island in range(chart.island_count):
        dead_ends[island] = 0
        bridge_ends += chart.islands[island].number
        if not _fit_island(chart, ranges, island):
            return 0
    if bridge_ends % 2:
        return 0
    # A branch gives a span one more bridge, and on the way back no more.
    branches, depth = slots(MOST_CHANGES, (0, 0)), 0
    found, mark = 0, 0
    while found < most and not is_spent(budget):
        spend(budget, chart.span_count)
        alive = _fit_changes(chart, ranges, mark, dead_ends) and is_one_group(chart, ranges.high)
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
