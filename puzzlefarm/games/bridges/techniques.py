"""The solver's propagation rules. None needs a what-if, or assumes that there is only one solution.

A fault is a contradiction. A technique that can find one returns it, or `NO_FAULT`.
"""

from puzzlefarm.games.bridges.domains import Domains, narrow, sides_wider_than
from puzzlefarm.games.bridges.grades import CLOSED_GROUP, COUNTING, CROSSING, ISOLATED_PAIR, ONLY_LINK
from puzzlefarm.games.bridges.graph import NO_SPAN, NONE, SIDES, Graph, far_end, total_at
from puzzlefarm.games.bridges.groups import root_of
from puzzlefarm.games.bridges.model import MOST_ISLANDS
from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.masks import first_of, less_first
from puzzlefarm.kit.slots import slots

NO_FAULT = -1
FAULT_KINDS = 4
TOO_MANY, TOO_FEW, CROSSED, CUT_OFF = range(FAULT_KINDS)
"""A fault is encoded as `FAULT_KINDS` × the island where it was found + one of these kinds."""


@inlined
def counting(graph: Graph, domains: Domains, island: int) -> int:
    """A span takes what the island's other spans cannot, and no more than they leave.

    3 . 2     The 3 can send only one bridge down, so it sends two to the right.
    . . .
    1 . .
    """
    number = graph.islands[island].number
    built, room = total_at(graph, domains.low, island), total_at(graph, domains.high, island)
    if built > number or room < number:
        return FAULT_KINDS * island + (TOO_MANY if built > number else TOO_FEW)
    sides = sides_wider_than(graph, domains, island, min(number - built, room - number))
    while sides:
        span, sides = graph.sides[SIDES * island + first_of(sides)], less_first(sides)
        built_elsewhere, room_elsewhere = built - domains.low[span], room - domains.high[span]
        narrow(domains, span, number - room_elsewhere, number - built_elsewhere, COUNTING)
    return NO_FAULT


@kernel
def crossing(graph: Graph, domains: Domains, span: int) -> int:
    """A bridge closes every span that it crosses.

    . 2 .
    3---3     No bridge can join the 2s.
    . 2 .
    """
    link = graph.first_crossing[span] if domains.low[span] else NONE
    while link != NONE:
        crossed, link = graph.crossings[link]
        if domains.low[crossed]:
            return FAULT_KINDS * graph.spans[span].a + CROSSED
        narrow(domains, crossed, 0, 0, CROSSING)
    return NO_FAULT


@kernel
def isolated_pair(graph: Graph, domains: Domains) -> None:
    """Two 1s, or two 2s, cannot spend all their bridges on each other while there are other islands.

    2 . 2     At most one bridge joins the 2s, so each has one going down.
    . . .
    3 . 3
    """
    for span in range(graph.span_count if graph.island_count > 2 else 0):
        a, b = graph.spans[span]
        if domains.low[span] < domains.high[span] == graph.islands[a].number == graph.islands[b].number:
            narrow(domains, span, 0, domains.high[span] - 1, ISOLATED_PAIR)


@kernel
def closed_group(graph: Graph, domains: Domains) -> None:
    """A span cannot be filled if that would complete every island of a group, and leave others outside.

    1---2 . 1     A bridge from the 2 to the right would close off the top row.
    . . . . .
    . . 3 . 2
    """
    parents, sizes, missing = slots(MOST_ISLANDS, 0), slots(MOST_ISLANDS, 0), slots(MOST_ISLANDS, 0)
    for island in range(graph.island_count):
        parents[island], sizes[island], missing[island] = island, 1, graph.islands[island].number
    for span in range(graph.span_count):
        if domains.low[span]:
            a, b = root_of(parents, graph.spans[span].a), root_of(parents, graph.spans[span].b)
            if a != b:
                parents[b] = a
                sizes[a] += sizes[b]
                missing[a] += missing[b]
            missing[a] -= 2 * domains.low[span]
    for span in range(graph.span_count):
        more = domains.high[span] - domains.low[span]
        if more:
            a, b = root_of(parents, graph.spans[span].a), root_of(parents, graph.spans[span].b)
            size, lack = (sizes[a], missing[a]) if a == b else (sizes[a] + sizes[b], missing[a] + missing[b])
            if lack == 2 * more and size < graph.island_count:
                narrow(domains, span, 0, domains.high[span] - 1, CLOSED_GROUP)


@kernel
def only_link(graph: Graph, domains: Domains) -> int:
    """The last open span between some islands and all the rest has a bridge.

    2 . 3 . 3 . 2     Only the middle span can join the left half to the right.
    . . . . . . .
    2 . 2 . . . .
    . . . . 2 . 2

    These spans are the graph's cut edges, which Tarjan's low-link search finds.
    """
    order, low_link = slots(MOST_ISLANDS, 0), slots(MOST_ISLANDS, 0)
    came_by, next_side = slots(MOST_ISLANDS, 0), slots(MOST_ISLANDS, 0)
    for island in range(graph.island_count):
        order[island] = next_side[island] = 0
    island, reached = 0, 1
    order[0], low_link[0], came_by[0] = 1, 1, NO_SPAN
    while island or next_side[0] < SIDES:
        if next_side[island] == SIDES:
            span = came_by[island]
            other = far_end(graph, span, island)
            if low_link[island] > order[other]:
                narrow(domains, span, 1, 2, ONLY_LINK)
            low_link[other] = min(low_link[other], low_link[island])
            island = other
            continue
        span = graph.sides[SIDES * island + next_side[island]]
        next_side[island] += 1
        if domains.high[span] and span != came_by[island]:
            other = far_end(graph, span, island)
            if order[other]:
                low_link[island] = min(low_link[island], order[other])
            else:
                reached += 1
                order[other], low_link[other], came_by[other] = reached, reached, span
                island = other
    for island in range(graph.island_count):
        if not order[island]:
            return FAULT_KINDS * island + CUT_OFF
    return NO_FAULT
