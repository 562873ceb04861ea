"""Solves and grades by constraint propagation, with failed-literal probing (what-ifs) when that is stuck.

Like a person, the solver always uses the simplest technique that still finds something.
"""

from typing import NamedTuple

from puzzlefarm.games.bridges.domains import MOST_CHANGES, UNEXPLAINED, Domains, narrow, reset, undo
from puzzlefarm.games.bridges.grades import (
    CLOSED_GROUP,
    COUNTING,
    CROSSING,
    ISOLATED_PAIR,
    LEVEL_POINTS,
    MOST_HARD_WHAT_IFS,
    ONLY_LINK,
    WHAT_IF,
)
from puzzlefarm.games.bridges.graph import NONE, Counts, Graph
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

_POINTS = (3, 4, 6, 12, 16, 40)
"""The points for one round of each technique."""
_POINTS_PER_CONSEQUENCE = 3
NO_LIMIT = MOST_CHANGES + 1


class Grade(NamedTuple):
    level: int
    """This is `UNSOLVED` if the solver could not finish."""
    hardest: int
    what_ifs: int
    score: int
    hardest_span: int
    """The last span that the hardest technique narrowed."""


class Propagation(NamedTuple):
    fault: int
    hardest: int
    effort: int


@kernel
def solve(graph: Graph, domains: Domains, solution: Counts, budget: Budget) -> Grade:
    """Grade a graph that has a solution. What was proved is left in `domains`."""
    reset(graph, domains)
    _, hardest, effort = propagate_all(graph, domains, budget)
    what_ifs = 0
    while domains.slack[0]:
        checkpoint, slack = domains.logged[0], domains.slack[0]
        consequences = what_if(graph, domains, solution, budget)
        if not consequences:
            return Grade(UNSOLVED, WHAT_IF, what_ifs, 0, NONE)
        hardest, what_ifs = WHAT_IF, what_ifs + 1
        effort += _POINTS[WHAT_IF] + slack + _POINTS_PER_CONSEQUENCE * consequences
        effort += propagate(graph, domains, checkpoint, NO_LIMIT, budget).effort
    if what_ifs:
        level = HARD if what_ifs <= MOST_HARD_WHAT_IFS else EXPERT
    else:
        level = EASY if hardest <= CROSSING else MEDIUM
    hardest_span = NONE
    for index in range(domains.logged[0]):
        if domains.log[index].technique == hardest:
            hardest_span = domains.log[index].span
    score = LEVEL_POINTS * level + min(effort + domains.logged[0], LEVEL_POINTS - 1)
    return Grade(level, hardest, what_ifs, score, hardest_span)


@kernel
def propagate_all(graph: Graph, domains: Domains, budget: Budget) -> Propagation:
    """Apply counting to every island, and propagate the results. The graph must have a solution."""
    for island in range(graph.island_count):
        counting(graph, domains, island)
    return propagate(graph, domains, 0, NO_LIMIT, budget)


@kernel
def propagate(graph: Graph, domains: Domains, checkpoint: int, limit: int, budget: Budget) -> Propagation:
    """Propagate the changes since `checkpoint`, without what-ifs.

    It stops at a fault, when nothing more follows, or when the log is `limit` long.
    """
    counted = crossed = checkpoint
    technique, hardest, effort, fault = COUNTING, COUNTING, 0, NO_FAULT
    while technique < WHAT_IF and fault == NO_FAULT and domains.logged[0] < limit:
        logged, slack = domains.logged[0], domains.slack[0]
        if technique == COUNTING:
            while counted < logged and fault == NO_FAULT:
                a, b = graph.spans[domains.log[counted].span]
                counted += 1
                fault = counting(graph, domains, a)
                if fault == NO_FAULT:
                    fault = counting(graph, domains, b)
        elif technique == CROSSING:
            while crossed < logged and fault == NO_FAULT:
                fault = crossing(graph, domains, domains.log[crossed].span)
                crossed += 1
        elif technique == ISOLATED_PAIR:
            spend(budget, graph.span_count)
            isolated_pair(graph, domains)
        elif technique == CLOSED_GROUP:
            closed_group(graph, domains)
        elif technique == ONLY_LINK:
            fault = only_link(graph, domains)
        if domains.logged[0] == logged:
            technique += 1
        else:
            # Beyond counting, a step is harder to spot the more of the board is still undecided.
            effort += _POINTS[technique] + (slack if technique > COUNTING else 0)
            technique, hardest = COUNTING, max(hardest, technique)
    spend(budget, 8 * (counted - checkpoint))
    return Propagation(fault, hardest, effort)


@kernel
def what_if(graph: Graph, domains: Domains, solution: Counts, budget: Budget) -> int:
    """Suppose that a span has its fewest or its most bridges, and rule that out if it leads to a fault.

    Of the suppositions that fail, it takes the first with the fewest consequences. It returns their number,
    including the supposition itself, or 0 if none fails.
    `solution` only saves time: a count that holds in a solution cannot lead to a fault, so it is skipped.
    """
    checkpoint = domains.logged[0]
    limit, best_span, best_count, best_fault = NO_LIMIT, NONE, 0, NO_FAULT
    for span in range(graph.span_count):
        low, high = domains.low[span], domains.high[span]
        for end in range(2 if low < high else 0):
            if is_spent(budget):
                return 0
            count = low if end else high
            if count == solution[span]:
                continue
            narrow(domains, span, count, count, UNEXPLAINED, UNEXPLAINED)
            fault = propagate(graph, domains, checkpoint, limit, budget).fault
            if fault != NO_FAULT and domains.logged[0] < limit:
                limit, best_span, best_count, best_fault = domains.logged[0], span, count, fault
            undo(domains, checkpoint)
    if best_span == NONE:
        return 0
    if best_count == domains.low[best_span]:
        narrow(domains, best_span, best_count + 1, 2, WHAT_IF, best_fault)
    else:
        narrow(domains, best_span, 0, best_count - 1, WHAT_IF, best_fault)
    return limit - checkpoint
