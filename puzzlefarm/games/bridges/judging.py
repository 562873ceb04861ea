"""Counts and grades a layout that is being edited.

It finds what `checking` would find, in as many steps, but it shares work that a check keeps apart. The
counter's first propagation ends at the same domains as the solver's counting and crossings do, so here the
counter starts from the solver's.
"""

from puzzlefarm.games.bridges.counter import search
from puzzlefarm.games.bridges.domains import blank_domains, undo
from puzzlefarm.games.bridges.graph import Counts, Graph
from puzzlefarm.games.bridges.solver import NO_GRADE, Grade, begin, finish
from puzzlefarm.kit.budget import budget_of, is_spent, steps_left
from puzzlefarm.kit.kernels import kernel


@kernel
def judge(graph: Graph, steps: int, first: Counts, second: Counts) -> tuple[int, Grade, int]:
    """Count up to two solutions of a graph that has one, and keep them.

    Returns the count, the grade, and the steps left, which are negative if they ran out.
    """
    domains, budget = blank_domains(), budget_of(steps)
    begun = begin(graph, domains)
    checkpoint = domains.logged[0]
    found = search(graph, domains, checkpoint, 2, first, second, budget)
    if found != 1 or is_spent(budget):
        return found, NO_GRADE, steps_left(budget)
    undo(domains, checkpoint)
    grade = finish(graph, domains, begun, first, budget)
    return found, grade, steps_left(budget)
