"""The deductions that need no what-if. None assumes that there is only one solution.

A technique that can meet a contradiction returns a fault, or `NO_FAULT`.
"""

from puzzlefarm.games.bridges.charts import NO_SPAN, NONE, SIDES, Chart, far_end, total_at
from puzzlefarm.games.bridges.grades import CLOSED_GROUP, COUNTING, CROSSING, ISOLATED_PAIR, ONLY_LINK
from puzzlefarm.games.bridges.model import MOST_ISLANDS
from puzzlefarm.games.bridges.ranges import UNEXPLAINED, Ranges, narrow
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import Slots, slots

NO_FAULT = -1
FAULT_KINDS = 4
TOO_MANY, TOO_FEW, CROSSED, CUT_OFF = range(FAULT_KINDS)
"""A fault is `FAULT_KINDS` × the island where it shows + one of these."""


@kernel
def counting(chart: Chart, ranges: Ranges, island: int) -> int:
    """A span takes what the island's other spans cannot, and no more than they leave.

    3 . 2     The 3 can send only one bridge down, so it sends two to the right.
    . . .
    1 . .
    """
    number = chart.islands[island].number
    built, room = total_at(chart, ranges.low, island), total_at(chart, ranges.high, island)
    if built > number or room < number:
        return FAULT_KINDS * island + (TOO_MANY if built > number else TOO_FEW)
    if built < room:
        for side in range(SIDES):
            span = chart.sides[SIDES * island + side]
            built_elsewhere, room_elsewhere = built - ranges.low[span], room - ranges.high[span]
            narrow(ranges, span, number - room_elsewhere, number - built_elsewhere, COUNTING, island)
    return NO_FAULT


@kernel
def crossing(chart: Chart, ranges: Ranges, span: int) -> int:
    """A bridge closes every span that it crosses.

    . 2 .
    3---3     No bridge can join the 2s.
    . 2 .
    """
    link = chart.first_crossing[span] if ranges.low[span] else NONE
    while link != NONE:
        crossed, link = chart.crossings[link]
        if ranges.low[crossed]:
            return FAULT_KINDS * chart.spans[span].a + CROSSED
        narrow(ranges, crossed, 0, 0, CROSSING, span)
    return NO_FAULT


@kernel
def isolated_pair(chart: Chart, ranges: Ranges) -> None:
    """Two 1s, or two 2s, cannot spend all their bridges on each other while there are other islands.

    2 . 2     At most one bridge joins the 2s, so each has one going down.
    . . .
    3 . 3
    """
    for span in range(chart.span_count if chart.island_count > 2 else 0):
        a, b = chart.spans[span]
        if ranges.low[span] < ranges.high[span] == chart.islands[a].number == chart.islands[b].number:
            narrow(ranges, span, 0, ranges.high[span] - 1, ISOLATED_PAIR, UNEXPLAINED)


@kernel
def closed_group(chart: Chart, ranges: Ranges) -> None:
    """A span cannot be filled if that would complete every island of a group, and leave others outside.

    1---2 . 1     A bridge from the 2 to the right would close off the top row.
    . . . . .
    . . 3 . 2
    """
    leaders, sizes, missing = slots(MOST_ISLANDS, 0), slots(MOST_ISLANDS, 0), slots(MOST_ISLANDS, 0)
    for island in range(chart.island_count):
        leaders[island], sizes[island], missing[island] = island, 1, chart.islands[island].number
    for span in range(chart.span_count):
        if ranges.low[span]:
            a, b = _leader(leaders, chart.spans[span].a), _leader(leaders, chart.spans[span].b)
            if a != b:
                leaders[b] = a
                sizes[a] += sizes[b]
                missing[a] += missing[b]
            missing[a] -= 2 * ranges.low[span]
    for span in range(chart.span_count):
        more = ranges.high[span] - ranges.low[span]
        if more:
            a, b = _leader(leaders, chart.spans[span].a), _leader(leaders, chart.spans[span].b)
            size, lack = (sizes[a], missing[a]) if a == b else (sizes[a] + sizes[b], missing[a] + missing[b])
            if lack == 2 * more and size < chart.island_count:
                narrow(ranges, span, 0, ranges.high[span] - 1, CLOSED_GROUP, UNEXPLAINED)


@kernel
def _leader(leaders: Slots[int], island: int) -> int:
    while leaders[island] != island:
        leaders[island] = leaders[leaders[island]]
        island = leaders[island]
    return island


@kernel
def only_link(chart: Chart, ranges: Ranges) -> int:
    """The last open span between some islands and all the rest has a bridge.

    2 . 3 . 3 . 2     Only the middle span can join the left half to the right.
    . . . . . . .
    2 . 2 . . . .
    . . . . 2 . 2

    A depth-first walk finds them: nothing beyond such a span leads back to an island met before it.
    """
    met, back_to = slots(MOST_ISLANDS, 0), slots(MOST_ISLANDS, 0)
    came_by, next_side = slots(MOST_ISLANDS, 0), slots(MOST_ISLANDS, 0)
    for island in range(chart.island_count):
        met[island] = next_side[island] = 0
    island, reached = 0, 1
    met[0], back_to[0], came_by[0] = 1, 1, NO_SPAN
    while island or next_side[0] < SIDES:
        if next_side[island] == SIDES:
            span = came_by[island]
            other = far_end(chart, span, island)
            if back_to[island] > met[other]:
                narrow(ranges, span, 1, 2, ONLY_LINK, UNEXPLAINED)
            back_to[other] = min(back_to[other], back_to[island])
            island = other
            continue
        span = chart.sides[SIDES * island + next_side[island]]
        next_side[island] += 1
        if ranges.high[span] and span != came_by[island]:
            other = far_end(chart, span, island)
            if met[other]:
                back_to[island] = min(back_to[island], met[other])
            else:
                reached += 1
                met[other], back_to[other], came_by[other] = reached, reached, span
                island = other
    for island in range(chart.island_count):
        if not met[island]:
            return FAULT_KINDS * island + CUT_OFF
    return NO_FAULT
