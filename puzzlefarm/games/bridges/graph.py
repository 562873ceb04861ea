"""A chart is a grid as a graph: its islands, the spans between them, and which spans cross."""

from typing import NamedTuple

from puzzlefarm.games.bridges.grids import PLACES, ROW, Codes, Grid, code_of
from puzzlefarm.games.bridges.least_twin import Reading, place_in
from puzzlefarm.games.bridges.model import LONGEST_SIDE, MOST_ISLANDS, MOST_SPANS
from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.slots import Slots, slots

NO_SPAN = MOST_SPANS
"""Stands where an island faces no other. It never has a bridge, so sums need not leave it out."""
SPAN_SLOTS = MOST_SPANS + 1
NONE = -1
SIDES = 4
UP, LEFT, RIGHT, DOWN = range(SIDES)

_SIDE_SLOTS, _CROSSING_SLOTS = SIDES * MOST_ISLANDS, 2 * MOST_ISLANDS

Counts = Slots[int]
"""A number of bridges for each span."""


class Island(NamedTuple):
    number: int
    place: int


class Span(NamedTuple):
    a: int
    b: int
    """The islands at its ends."""


class Crossing(NamedTuple):
    span: int
    next: int


class Chart(NamedTuple):
    island_count: int
    span_count: int
    islands: Slots[Island]
    spans: Slots[Span]
    sides: Slots[int]
    """The span on each side of each island."""
    first_crossing: Slots[int]
    """For each span, where its chain in `crossings` starts. `NONE` ends a chain."""
    crossings: Slots[Crossing]


@inlined
def blank_chart() -> Chart:
    return Chart(
        0,
        0,
        slots(MOST_ISLANDS, Island(0, 0)),
        slots(MOST_SPANS, Span(0, 0)),
        slots(_SIDE_SLOTS, 0),
        slots(MOST_SPANS, 0),
        slots(_CROSSING_SLOTS, Crossing(0, 0)),
    )


@kernel
def charted(blank: Chart, grid: Grid, reading: Reading) -> Chart:
    """The grid's chart, in the slots of `blank`. Islands and spans are numbered in the order of `reading`."""
    _, _, islands, spans, sides, first_crossing, crossings = blank
    island_count = span_count = crossing_count = 0
    above, across = slots(LONGEST_SIDE, 0), slots(PLACES, 0)
    for column in range(grid.width):
        above[column] = NONE
    for row in range(grid.height):
        before = NONE
        for column in range(grid.width):
            place = place_in(reading, row, column)
            across[place] = NO_SPAN
            if not grid.numbers[place]:
                continue
            island = island_count
            island_count += 1
            islands[island] = Island(grid.numbers[place], place)
            for side in range(SIDES):
                sides[SIDES * island + side] = NO_SPAN
            for side in range(UP, LEFT + 1):
                other = above[column] if side == UP else before
                if other == NONE:
                    continue
                span = span_count
                span_count += 1
                spans[span], first_crossing[span] = Span(other, island), NONE
                sides[SIDES * island + side] = sides[SIDES * other + DOWN - side] = span
                step = reading.next_row if side == UP else reading.next_column
                water = place - step
                while not grid.numbers[water]:
                    if side == LEFT:
                        across[water] = span
                    elif across[water] != NO_SPAN:
                        crossed = across[water]
                        crossings[crossing_count] = Crossing(crossed, first_crossing[span])
                        crossings[crossing_count + 1] = Crossing(span, first_crossing[crossed])
                        first_crossing[span], first_crossing[crossed] = crossing_count, crossing_count + 1
                        crossing_count += 2
                    water -= step
            above[column] = before = island
    return Chart(island_count, span_count, islands, spans, sides, first_crossing, crossings)


@kernel
def charted_upright(blank: Chart, grid: Grid) -> Chart:
    return charted(blank, grid, Reading(0, ROW, 1))


@kernel
def far_end(chart: Chart, span: int, island: int) -> int:
    return chart.spans[span].a + chart.spans[span].b - island


@kernel
def total_at(chart: Chart, counts: Counts, island: int) -> int:
    sides, at = chart.sides, SIDES * island
    return counts[sides[at]] + counts[sides[at + 1]] + counts[sides[at + 2]] + counts[sides[at + 3]]


@kernel
def is_one_group(chart: Chart, counts: Counts) -> bool:
    """Whether the spans whose count is not 0 join all the islands."""
    queue, seen = slots(MOST_ISLANDS, 0), slots(MOST_ISLANDS, False)
    for island in range(chart.island_count):
        seen[island] = island == 0
    queue[0], visited, reached = 0, 0, 1
    while visited < reached < chart.island_count:
        island = queue[visited]
        visited += 1
        for side in range(SIDES):
            span = chart.sides[SIDES * island + side]
            other = far_end(chart, span, island) if counts[span] else island
            if not seen[other]:
                seen[other], queue[reached] = True, other
                reached += 1
    return reached == chart.island_count


@kernel
def copy_counts(chart: Chart, source: Counts, target: Counts) -> None:
    target[NO_SPAN] = 0
    for span in range(chart.span_count):
        target[span] = source[span]


@kernel
def code_at(chart: Chart, span: int, count: int) -> int:
    """The same in every chart of one grid, however it was read."""
    a, b = chart.spans[span]
    return code_of(chart.islands[a].place, chart.islands[b].place, count)


@kernel
def write_codes(chart: Chart, counts: Counts, codes: Codes, start: int) -> int:
    """Write the bridges from `start` on, and return where they end."""
    for span in range(chart.span_count):
        if counts[span]:
            codes[start] = code_at(chart, span, counts[span])
            start += 1
    return start
