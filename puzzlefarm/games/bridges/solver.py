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
    WHAT_IF,
)
from puzzlefarm.games.bridges.graph import NONE, Counts, Graph
from puzzlefarm.games.bridges.groups import is_one_group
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
_STEPS_PER_CHANGE = 8
NO_LIMIT = MOST_CHANGES + 1


class Grade(NamedTuple):
    level: int
    """This is `UNSOLVED` if the solver could not finish."""
    hardest: int
    what_ifs: int
    score: int
    hardest_span: int
    """The last span that the hardest technique narrowed."""


NO_GRADE = Grade(UNSOLVED, 0, 0, 0, NONE)


class Propagation(NamedTuple):
    fault: int
    hardest: int
    effort: int
    steps: int


@kernel
def solve(graph: Graph, domains: Domains, solution: Counts, budget: Budget) -> Grade:
    """Grade a graph that has a solution. What was proved is left in `domains`."""
    return finish(graph, domains, begin(graph, domains), solution, budget)


@kernel
def begin(graph: Graph, domains: Domains) -> Propagation:
    """Start a solve, and go as far as counting and crossings lead. The graph must have a solution."""
    reset(graph, domains)
    for island in range(graph.island_count):
        counting(graph, domains, island)
    return _propagate_easy(graph, domains, 0, NO_LIMIT)


@kernel
def finish(graph: Graph, domains: Domains, begun: Propagation, solution: Counts, budget: Budget) -> Grade:
    """Go on from where `begin` stopped, and pay for its work too."""
    _, hardest, effort, _ = _propagate_medium(graph, domains, begun, NO_LIMIT, False, budget)
    what_ifs = 0
    while domains.slack[0]:
        checkpoint, slack = domains.logged[0], domains.slack[0]
        consequences = what_if(graph, domains, solution, budget)
        if not consequences:
            return Grade(UNSOLVED, WHAT_IF, what_ifs, 0, NONE)
        hardest, what_ifs = WHAT_IF, what_ifs + 1
        effort += _POINTS[WHAT_IF] + slack + _POINTS_PER_CONSEQUENCE * consequences
        effort += propagate(graph, domains, checkpoint, NO_LIMIT, False, budget).effort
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
def propagate(
    graph: Graph, domains: Domains, checkpoint: int, limit: int, supposing: bool, budget: Budget
) -> Propagation:
    """Propagate the changes since `checkpoint`, without what-ifs.

    It stops at a fault, when nothing more follows, or when the log is `limit` long. Only if it is
    `supposing` can there be a fault.
    """
    begun = _propagate_easy(graph, domains, checkpoint, limit)
    return _propagate_medium(graph, domains, begun, limit, supposing, budget)


@kernel
def _propagate_easy(graph: Graph, domains: Domains, checkpoint: int, limit: int) -> Propagation:
    """Apply counting in rounds, with a round of crossings whenever counting is stuck."""
    counted = crossed = checkpoint
    hardest, effort, fault = COUNTING, 0, NO_FAULT
    while fault == NO_FAULT and crossed < domains.logged[0] < limit:
        logged, slack = domains.logged[0], domains.slack[0]
        if counted < logged:
            while counted < logged and fault == NO_FAULT:
                a, b = graph.spans[domains.log[counted].span]
                counted += 1
                fault = counting(graph, domains, a)
                if fault == NO_FAULT:
                    fault = counting(graph, domains, b)
            if domains.logged[0] > logged:
                effort += _POINTS[COUNTING]
        else:
            while crossed < logged and fault == NO_FAULT:
                fault = crossing(graph, domains, domains.log[crossed].span)
                crossed += 1
            if domains.logged[0] > logged:
                # Beyond counting, a step is harder to spot the more of the board is still undecided.
                hardest, effort = CROSSING, effort + _POINTS[CROSSING] + slack
    return Propagation(fault, hardest, effort, _STEPS_PER_CHANGE * (counted - checkpoint))


@kernel
def _propagate_medium(
    graph: Graph, domains: Domains, begun: Propagation, limit: int, supposing: bool, budget: Budget
) -> Propagation:
    """Go on from the easy techniques with those of connectivity, and go back to them after each find."""
    fault, hardest, effort, steps = begun
    technique = ISOLATED_PAIR
    while technique < WHAT_IF and fault == NO_FAULT and domains.logged[0] < limit:
        logged, slack = domains.logged[0], domains.slack[0]
        if technique == ISOLATED_PAIR:
            steps += graph.span_count
        # Once every span is decided, all that is left to find is that a supposition has split the islands.
        if not slack and (not supposing or is_one_group(graph, domains.high)):
            break
        if technique == ISOLATED_PAIR:
            isolated_pair(graph, domains)
        elif technique == CLOSED_GROUP:
            closed_group(graph, domains)
        else:
            fault = only_link(graph, domains)
        if domains.logged[0] == logged:
            technique += 1
            continue
        hardest, effort = max(hardest, technique), effort + _POINTS[technique] + slack
        technique = ISOLATED_PAIR
        if fault == NO_FAULT:
            easy = _propagate_easy(graph, domains, logged, limit)
            fault, effort, steps = easy.fault, effort + easy.effort, steps + easy.steps
    spend(budget, steps)
    return Propagation(fault, hardest, effort, steps)


@kernel
def what_if(graph: Graph, domains: Domains, solution: Counts, budget: Budget) -> int:
    """Suppose that a span has its fewest or its most bridges, and rule that out if it leads to a fault.

    Of the suppositions that fail, it takes the first with the fewest consequences. It returns their number,
    including the supposition itself, or 0 if none fails.
    `solution` only saves time: a count that holds in a solution cannot lead to a fault, so it is skipped.
    """
    checkpoint = domains.logged[0]
    limit, best_span, best_count = NO_LIMIT, NONE, 0
    for span in range(graph.span_count):
        low, high = domains.low[span], domains.high[span]
        for end in range(2 if low < high else 0):
            if is_spent(budget):
                return 0
            count = low if end else high
            if count == solution[span]:
                continue
            narrow(domains, span, count, count, UNEXPLAINED)
            fault = propagate(graph, domains, checkpoint, limit, True, budget).fault
            if fault != NO_FAULT and domains.logged[0] < limit:
                limit, best_span, best_count = domains.logged[0], span, count
            undo(domains, checkpoint)
    if best_span == NONE:
        return 0
    if best_count == domains.low[best_span]:
        narrow(domains, best_span, best_count + 1, 2, WHAT_IF)
    else:
        narrow(domains, best_span, 0, best_count - 1, WHAT_IF)
    return limit - checkpoint
