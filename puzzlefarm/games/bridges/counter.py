"""Counts solutions by backtracking search with bounds propagation and conflict-weighted branching.

The variables are the spans, with the domains of `domains.py`. The counter uses none of the solver's
techniques, so each is a check on the other.
"""

from puzzlefarm.games.bridges.domains import (
    MOST_CHANGES,
    UNEXPLAINED,
    Domains,
    narrow,
    reset,
    sides_wider_than,
    undo,
)
from puzzlefarm.games.bridges.graph import (
    NONE,
    SIDES,
    Counts,
    Graph,
    copy_counts,
    far_end,
    total_at,
)
from puzzlefarm.games.bridges.groups import are_linked, blank_links, links_of
from puzzlefarm.games.bridges.model import MOST_ISLANDS
from puzzlefarm.kit.budget import Budget, is_spent, spend
from puzzlefarm.kit.kernels import inlined, kernel
from puzzlefarm.kit.masks import first_of, less_first
from puzzlefarm.kit.slots import Slots, slots

_FAILURES_BEFORE_PARITY = 16
"""The parity test is slow, so it only pays after this many dead ends."""


@kernel
def count_solutions(
    graph: Graph, domains: Domains, most: int, first: Counts, second: Counts, budget: Budget
) -> int:
    """Count up to `most` solutions, and keep the first two."""
    reset(graph, domains)
    for island in range(graph.island_count):
        if not _fit_island(graph, domains, island):
            return 0
    return search(graph, domains, 0, most, first, second, budget)


@kernel
def search(
    graph: Graph, domains: Domains, checkpoint: int, most: int, first: Counts, second: Counts, budget: Budget
) -> int:
    """Go on counting from `domains`, in which only the changes since `checkpoint` need propagating."""
    dead_ends = slots(MOST_ISLANDS, 0)
    for island in range(graph.island_count):
        dead_ends[island] = 0
    links = links_of(blank_links(), graph, domains.low, domains.high)
    # Each branch first gives a span at least one more bridge. On backtracking, it allows no more.
    branches, depth = slots(MOST_CHANGES, (0, 0)), 0
    found = failures = 0
    while found < most and not is_spent(budget):
        spend(budget, graph.span_count)
        alive = _fit_changes(graph, domains, checkpoint, dead_ends) and are_linked(links, domains.high)
        if alive and failures >= _FAILURES_BEFORE_PARITY:
            spend(budget, graph.span_count)
            alive = _ends_pair_up(graph, domains)
        if alive and domains.slack[0]:
            span, checkpoint = _branching_span(graph, domains, dead_ends), domains.logged[0]
            branches[depth] = span, checkpoint
            depth += 1
            narrow(domains, span, domains.low[span] + 1, 2, UNEXPLAINED)
            continue
        if alive:
            found += 1
            if found <= 2:
                copy_counts(graph, domains.low, first if found == 1 else second)
        if not depth:
            break
        depth -= 1
        span, checkpoint = branches[depth]
        if not alive:
            failures += 1
            dead_ends[graph.spans[span].a] += 1
        undo(domains, checkpoint)
        narrow(domains, span, 0, domains.low[span], UNEXPLAINED)
    return found


@kernel
def _branching_span(graph: Graph, domains: Domains, dead_ends: Slots[int]) -> int:
    """Return the undecided span whose islands failed most often, to keep the search near the conflict."""
    chosen = worst = 0
    for span in range(graph.span_count):
        a, b = graph.spans[span]
        weight = (1 + dead_ends[a] + dead_ends[b]) * (domains.low[span] < domains.high[span])
        if weight > worst:
            chosen, worst = span, weight
    return chosen


@kernel
def _fit_changes(graph: Graph, domains: Domains, checkpoint: int, dead_ends: Slots[int]) -> bool:
    """Apply the islands' numbers and the crossings to each change since `checkpoint`. False is a conflict."""
    while checkpoint < domains.logged[0]:
        span = domains.log[checkpoint].span
        checkpoint += 1
        link = graph.first_crossing[span] if domains.low[span] else NONE
        while link != NONE:
            crossed, link = graph.crossings[link]
            if domains.low[crossed]:
                return False
            narrow(domains, crossed, 0, 0, UNEXPLAINED)
        for end in range(2):
            island = graph.spans[span].b if end else graph.spans[span].a
            if not _fit_island(graph, domains, island):
                dead_ends[island] += 1
                return False
    return True


@inlined
def _fit_island(graph: Graph, domains: Domains, island: int) -> bool:
    """Narrow the island's spans to fit its number. Return False if they cannot."""
    missing = graph.islands[island].number - total_at(graph, domains.low, island)
    spare = total_at(graph, domains.high, island) - graph.islands[island].number
    if missing < 0 or spare < 0:
        return False
    sides = sides_wider_than(graph, domains, island, min(missing, spare))
    while sides:
        span, sides = graph.sides[SIDES * island + first_of(sides)], less_first(sides)
        narrow(domains, span, domains.high[span] - spare, domains.low[span] + missing, UNEXPLAINED)
    return True


@kernel
def _ends_pair_up(graph: Graph, domains: Domains) -> bool:
    """Test parity in each group of islands that undecided spans connect.

    A bridge has two ends, so a group must lack an even number of ends. If the group is bipartite, its two
    halves must lack the same number.
    """
    signs, queue = slots(MOST_ISLANDS, 0), slots(MOST_ISLANDS, 0)
    for island in range(graph.island_count):
        signs[island] = 0
    for start in range(graph.island_count):
        if signs[start]:
            continue
        signs[start], queue[0], visited, reached, balance, two_colours = 1, start, 0, 1, 0, True
        while visited < reached:
            island = queue[visited]
            visited += 1
            balance += signs[island] * (graph.islands[island].number - total_at(graph, domains.low, island))
            for side in range(SIDES):
                span = graph.sides[SIDES * island + side]
                if domains.low[span] < domains.high[span]:
                    other = far_end(graph, span, island)
                    two_colours &= signs[other] != signs[island]
                    if not signs[other]:
                        signs[other], queue[reached] = -signs[island], other
                        reached += 1
        if balance % 2 or (two_colours and balance):
            return False
    return True
