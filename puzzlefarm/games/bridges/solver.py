"""The solver works as a person does: always the simplest technique that still finds something."""

from typing import NamedTuple

from puzzlefarm.games.bridges.charts import NONE, Chart, Counts
from puzzlefarm.games.bridges.grades import (
    CLOSED_GROUP,
    COUNTING,
    CROSSING,
    ISOLATED_PAIR,
    LEVEL_POINTS,
    ONLY_LINK,
    WHAT_IF,
)
from puzzlefarm.games.bridges.ranges import MOST_CHANGES, UNEXPLAINED, Ranges, narrow, open_ranges, undo
from puzzlefarm.games.bridges.techniques import (
    NO_FAULT,
    closed_group,
    counting,
    crossing,
    isolated_pair,
    only_link,
)
from puzzlefarm.kit.budget import Budget, is_spent, spend
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.levels import EASY, EXPERT, HARD, MEDIUM

UNSOLVED = -1

_MOST_WHAT_IFS_WHEN_HARD = 2
_POINTS = (3, 4, 6, 12, 16, 40)
"""For one round of each technique."""
_POINTS_A_CONSEQUENCE = 3
NO_LIMIT = MOST_CHANGES + 1


class Grade(NamedTuple):
    level: int
    """`UNSOLVED` if the solver could not finish."""
    hardest: int
    what_ifs: int
    score: int
    crux: int
    """The last span that the hardest technique narrowed."""


class Settled(NamedTuple):
    fault: int
    hardest: int
    effort: int


@kernel
def solve(chart: Chart, ranges: Ranges, solution: Counts, budget: Budget) -> Grade:
    """Grade a chart that has a solution. What was proved is left in `ranges`."""
    open_ranges(chart, ranges)
    _, hardest, effort = begin(chart, ranges, budget)
    what_ifs = 0
    while ranges.doubt[0]:
        mark, doubt = ranges.logged[0], ranges.doubt[0]
        consequences = what_if(chart, ranges, solution, budget)
        if not consequences:
            return Grade(UNSOLVED, WHAT_IF, what_ifs, 0, NONE)
        hardest, what_ifs = WHAT_IF, what_ifs + 1
        effort += _POINTS[WHAT_IF] + doubt + _POINTS_A_CONSEQUENCE * consequences
        effort += settle(chart, ranges, mark, NO_LIMIT, budget).effort
    if what_ifs:
        level = HARD if what_ifs <= _MOST_WHAT_IFS_WHEN_HARD else EXPERT
    else:
        level = EASY if hardest <= CROSSING else MEDIUM
    crux = NONE
    for index in range(ranges.logged[0]):
        if ranges.log[index].technique == hardest:
            crux = ranges.log[index].span
    score = LEVEL_POINTS * level + min(effort + ranges.logged[0], LEVEL_POINTS - 1)
    return Grade(level, hardest, what_ifs, score, crux)


@kernel
def begin(chart: Chart, ranges: Ranges, budget: Budget) -> Settled:
    """Count at every island of a chart that has a solution, and follow what comes of it."""
    for island in range(chart.island_count):
        counting(chart, ranges, island)
    return settle(chart, ranges, 0, NO_LIMIT, budget)


@kernel
def settle(chart: Chart, ranges: Ranges, mark: int, limit: int, budget: Budget) -> Settled:
    """Follow the changes since `mark` without what-ifs, until nothing follows or the log is `limit` long."""
    counted = crossed = mark
    technique, hardest, effort, fault = COUNTING, COUNTING, 0, NO_FAULT
    while technique < WHAT_IF and fault == NO_FAULT and ranges.logged[0] < limit:
        logged, doubt = ranges.logged[0], ranges.doubt[0]
        if technique == COUNTING:
            while counted < logged and fault == NO_FAULT:
                a, b = chart.spans[ranges.log[counted].span]
                counted += 1
                fault = counting(chart, ranges, a)
                if fault == NO_FAULT:
                    fault = counting(chart, ranges, b)
        elif technique == CROSSING:
            while crossed < logged and fault == NO_FAULT:
                fault = crossing(chart, ranges, ranges.log[crossed].span)
                crossed += 1
        elif technique == ISOLATED_PAIR:
            spend(budget, chart.span_count)
            isolated_pair(chart, ranges)
        elif technique == CLOSED_GROUP:
            closed_group(chart, ranges)
        elif technique == ONLY_LINK:
            fault = only_link(chart, ranges)
        if ranges.logged[0] == logged:
            technique += 1
        else:
            # Once counting is stuck, the more is still open, the harder it is to see what comes next.
            effort += _POINTS[technique] + (doubt if technique > COUNTING else 0)
            technique, hardest = COUNTING, max(hardest, technique)
    spend(budget, 8 * (counted - mark))
    return Settled(fault, hardest, effort)


@kernel
def what_if(chart: Chart, ranges: Ranges, solution: Counts, budget: Budget) -> int:
    """Suppose that a span has its fewest bridges, or its most, and rule that out if it leads to a fault.

    Of all that do, this takes the one with the fewest consequences, the first on a tie.
    Returns how many it has, itself included, or 0 if there is none.
    `solution` only saves time: what holds in any one solution cannot lead to a fault.
    """
    mark = ranges.logged[0]
    limit, best_span, best_count, best_fault = NO_LIMIT, NONE, 0, NO_FAULT
    for span in range(chart.span_count):
        low, high = ranges.low[span], ranges.high[span]
        for end in range(2 if low < high else 0):
            if is_spent(budget):
                return 0
            count = low if end else high
            if count == solution[span]:
                continue
            narrow(ranges, span, count, count, UNEXPLAINED, UNEXPLAINED)
            fault = settle(chart, ranges, mark, limit, budget).fault
            if fault != NO_FAULT and ranges.logged[0] < limit:
                limit, best_span, best_count, best_fault = ranges.logged[0], span, count, fault
            undo(ranges, mark)
    if best_span == NONE:
        return 0
    if best_count == ranges.low[best_span]:
        narrow(ranges, best_span, best_count + 1, 2, WHAT_IF, best_fault)
    else:
        narrow(ranges, best_span, 0, best_count - 1, WHAT_IF, best_fault)
    return limit - mark
