"""Tests whether spans join all the islands into one group.

A search asks this at every node, when most bridges are already certain. So it first contracts each group that
those bridges join to one vertex, and then looks only at the links, which are the open spans between groups:

    A===A . B      The letters are the groups. There are three links:
    |       .      A to B along the top, B to C down the right, and A to C along the bottom.
    A . C---C
"""

from typing import NamedTuple

from puzzlefarm.games.bridges.graph import Counts, Graph, Span
from puzzlefarm.games.bridges.model import MOST_ISLANDS, MOST_SPANS
from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.slots import Slots, slots

_MASK_SIZE = 62
"""The most vertices that a mask can hold, with a bit to spare."""


class Links(NamedTuple):
    group_count: int
    link_count: int
    spans: Slots[int]
    """Each link's number in the graph."""
    ends: Slots[Span]
    """The groups at each link's ends."""


@inlined
def blank_links() -> Links:
    return Links(0, 0, slots(MOST_SPANS, 0), slots(MOST_SPANS, Span(0, 0)))


@kernel
def links_of(blank: Links, graph: Graph, low: Counts, high: Counts) -> Links:
    """Contract the spans that must have a bridge, and list in `blank` the others that may have one."""
    groups, link_count = slots(MOST_ISLANDS, 0), 0
    group_count = _number_groups(graph.island_count, graph.span_count, graph.spans, low, groups)
    for span in range(graph.span_count):
        a, b = groups[graph.spans[span].a], groups[graph.spans[span].b]
        blank.spans[link_count], blank.ends[link_count] = span, Span(a, b)
        # Writing a link that may not be kept is quicker than a branch that the processor cannot predict.
        link_count += (a != b) & (high[span] > 0)
    return Links(group_count, link_count, blank.spans, blank.ends)


@kernel
def are_linked(links: Links, counts: Counts) -> bool:
    """Return whether the links whose spans have a nonzero count join all the groups."""
    own_counts = slots(MOST_SPANS, 0)
    for link in range(links.link_count):
        own_counts[link] = counts[links.spans[link]]
    return _is_connected(links.group_count, links.link_count, links.ends, own_counts)


@kernel
def is_one_group(graph: Graph, counts: Counts) -> bool:
    """Return whether the spans with a nonzero count join all the islands."""
    return _is_connected(graph.island_count, graph.span_count, graph.spans, counts)


@kernel
def _is_connected(vertex_count: int, edge_count: int, edges: Slots[Span], counts: Counts) -> bool:
    """Spread a mask of vertices along the edges, forwards and backwards in turn, until it stops growing.

    The mask stays in a register, so this is faster than union-find, which is left for large graphs.
    """
    if vertex_count > _MASK_SIZE:
        return _number_groups(vertex_count, edge_count, edges, counts, slots(MOST_ISLANDS, 0)) == 1
    everything, reached, before = (1 << vertex_count) - 1, 1, 0
    edge, step = 0, 1
    while before != reached != everything:
        before = reached
        for _ in range(edge_count):
            a, b = edges[edge]
            ends = (1 << a | 1 << b) * (counts[edge] > 0)
            reached |= ends if reached & ends else 0
            edge += step
        edge, step = edge - step, -step
    return reached == everything


@kernel
def _number_groups(
    vertex_count: int, edge_count: int, edges: Slots[Span], counts: Counts, groups: Slots[int]
) -> int:
    """Write each vertex's group to `groups`, by union-find, and return how many there are."""
    parents, group_count = slots(MOST_ISLANDS, 0), 0
    for vertex in range(vertex_count):
        parents[vertex] = vertex
    for edge in range(edge_count):
        if counts[edge]:
            a, b = root_of(parents, edges[edge].a), root_of(parents, edges[edge].b)
            parents[max(a, b)] = min(a, b)
    # A parent comes before its children, so it has its group by the time that they ask.
    for vertex in range(vertex_count):
        is_root = parents[vertex] == vertex
        groups[vertex] = group_count if is_root else groups[parents[vertex]]
        group_count += is_root
    return group_count


@kernel
def root_of(parents: Slots[int], vertex: int) -> int:
    """Return the root of the vertex's tree in a union-find forest, with path halving."""
    while parents[vertex] != vertex:
        parents[vertex] = parents[parents[vertex]]
        vertex = parents[vertex]
    return vertex
