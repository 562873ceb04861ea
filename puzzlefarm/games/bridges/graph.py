"""A grid as a graph. Its vertices are the islands, and its edges are the spans between them.

A span is the water between two islands that face each other. Both are numbered as the grid is read:

    2 . 3      island 0 --span 0-- island 1      sides[4 * island + side], for island 1:
    . . .                             |             UP       LEFT   RIGHT    DOWN
    . . 1                          span 1           NO_SPAN  0      NO_SPAN  1
                                      |
                                   island 2

Each span also has a linked list of the spans that cross it.
"""

from typing import NamedTuple

from puzzlefarm.games.bridges.grids import PLACES, Codes, Grid, code_of
from puzzlefarm.games.bridges.least_twin import UPRIGHT, Traversal, place_in
from puzzlefarm.games.bridges.model import LONGEST_SIDE, MOST_ISLANDS, MOST_SPANS
from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.slots import Slots, slots

NO_SPAN = MOST_SPANS
"""A dummy span for a side where an island faces no other. It never has a bridge, so sums may include it."""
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
    """`a` and `b` are the islands at the span's ends."""


class Crossing(NamedTuple):
    """A node in the linked list of the spans that cross one span."""

    span: int
    next: int


class Graph(NamedTuple):
    island_count: int
    span_count: int
    islands: Slots[Island]
    spans: Slots[Span]
    sides: Slots[int]
    """The span on each side of each island."""
    first_crossing: Slots[int]
    """For each span, the head of its linked list in `crossings`. `NONE` ends a list."""
    crossings: Slots[Crossing]


@inlined
def blank_graph() -> Graph:
    return Graph(
        0,
        0,
        slots(MOST_ISLANDS, Island(0, 0)),
        slots(MOST_SPANS, Span(0, 0)),
        slots(_SIDE_SLOTS, 0),
        slots(MOST_SPANS, 0),
        slots(_CROSSING_SLOTS, Crossing(0, 0)),
    )


@kernel
def graph_of(blank: Graph, grid: Grid, traversal: Traversal) -> Graph:
    """Build the grid's graph in the slots of `blank`, numbering islands and spans in traversal order."""
    _, _, islands, spans, sides, first_crossing, crossings = blank
    island_count = span_count = crossing_count = 0
    above, across = slots(LONGEST_SIDE, 0), slots(PLACES, 0)
    for column in range(grid.width):
        above[column] = NONE
    for row in range(grid.height):
        before = NONE
        for column in range(grid.width):
            place = place_in(traversal, row, column)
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
                step = traversal.next_row if side == UP else traversal.next_column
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
    return Graph(island_count, span_count, islands, spans, sides, first_crossing, crossings)


@kernel
def upright_graph(blank: Graph, grid: Grid) -> Graph:
    """Build the graph of the grid as it is, neither turned nor mirrored."""
    return graph_of(blank, grid, UPRIGHT)


@kernel
def read_numbers(graph: Graph, grid: Grid) -> None:
    """Give the graph the numbers of a grid whose islands are in the same places."""
    for island in range(graph.island_count):
        place = graph.islands[island].place
        graph.islands[island] = Island(grid.numbers[place], place)


@kernel
def far_end(graph: Graph, span: int, island: int) -> int:
    return graph.spans[span].a + graph.spans[span].b - island


@kernel
def total_at(graph: Graph, counts: Counts, island: int) -> int:
    """Return the sum of `counts` over the island's four sides."""
    sides, at = graph.sides, SIDES * island
    return counts[sides[at]] + counts[sides[at + 1]] + counts[sides[at + 2]] + counts[sides[at + 3]]


@kernel
def copy_counts(graph: Graph, source: Counts, target: Counts) -> None:
    target[NO_SPAN] = 0
    for span in range(graph.span_count):
        target[span] = source[span]


@kernel
def code_at(graph: Graph, span: int, count: int) -> int:
    """Return a bridge's code, which is the same in every traversal of the grid."""
    a, b = graph.spans[span]
    return code_of(graph.islands[a].place, graph.islands[b].place, count)


@kernel
def write_codes(graph: Graph, counts: Counts, codes: Codes, start: int) -> int:
    """Write the bridges' codes from index `start` on, and return the index after the last."""
    for span in range(graph.span_count):
        if counts[span]:
            codes[start] = code_at(graph, span, counts[span])
            start += 1
    return start
