"""Traces the grading solver: solves the least twin, then replays the solver's log in steps.

A step starts by counting the spans that the next deduction's technique could narrow at once, which are its
open moves. It then takes that many deductions from the log, or fewer if the technique changes. A what-if is
always a step of its own.
"""

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.bridges.constants import CHECK_STEPS
from puzzlefarm.games.bridges.domains import MOST_CHANGES, UNEXPLAINED, Domains, blank_domains, narrow, undo
from puzzlefarm.games.bridges.grades import CLOSED_GROUP, COUNTING, CROSSING, ISOLATED_PAIR, WHAT_IF
from puzzlefarm.games.bridges.graph import SPAN_SLOTS, Counts, Graph, blank_graph, graph_of
from puzzlefarm.games.bridges.grids import PLACES, ROW, Grid, packed, unpack
from puzzlefarm.games.bridges.least_twin import least_twin
from puzzlefarm.games.bridges.model import Puzzle, Solution
from puzzlefarm.games.bridges.solver import NO_LIMIT, propagate, solve
from puzzlefarm.games.bridges.techniques import (
    NO_FAULT,
    closed_group,
    counting,
    crossing,
    isolated_pair,
    only_link,
)
from puzzlefarm.kit.budget import Budget, budget_of
from puzzlefarm.kit.features import SolverStep
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.slots import slots


def trace(puzzle: Puzzle, solution: Solution) -> tuple[list[SolverStep], int]:
    """Return the steps of a sound puzzle's solve, and the most consequences that one of its what-ifs has."""
    built = bytearray(2 * PLACES)
    for a, b, count in solution.bridges:
        built[2 * (ROW * a[0] + a[1]) + (a[0] != b[0])] = count
    table = np.empty((MOST_CHANGES, len(SolverStep._fields)), np.int64)
    steps, longest = _trace(*packed(puzzle), bytes(built), table)
    return list(map(SolverStep._make, table[:steps].tolist())), longest


@entry_kernel
def _trace(
    height: int, width: int, squares: bytes, built: bytes, table: NDArray[np.int64]
) -> tuple[int, int]:
    """Write a row of `table` for each step. Return their number, and the length of the longest what-if.

    `built` holds the number of bridges that go right, and that go down, from each place.
    """
    grid = Grid(height, width, slots(PLACES, 0))
    unpack(squares, grid)
    graph, domains = graph_of(blank_graph(), grid, least_twin(grid)), blank_domains()
    solution, budget = slots(SPAN_SLOTS, 0), budget_of(CHECK_STEPS)
    for span in range(graph.span_count):
        a, b = graph.islands[graph.spans[span].a].place, graph.islands[graph.spans[span].b].place
        solution[span] = built[2 * min(a, b) + (abs(b - a) >= ROW)]
    solve(graph, domains, solution, budget)

    # The log has each domain as it was before a change. Undoing it shows each as it was after.
    end, spans, techniques = domains.logged[0], slots(MOST_CHANGES, 0), slots(MOST_CHANGES, 0)
    lows, highs = slots(MOST_CHANGES, 0), slots(MOST_CHANGES, 0)
    for index in range(end - 1, -1, -1):
        span = domains.log[index].span
        spans[index], techniques[index] = span, domains.log[index].technique
        lows[index], highs[index] = domains.low[span], domains.high[span]
        undo(domains, index)

    steps = longest = index = 0
    while index < end:
        start, technique = index, techniques[index]
        if technique == WHAT_IF:
            moves, consequences = _open_what_ifs(graph, domains, solution, budget)
            stop, longest = start + 1, max(longest, consequences)
        else:
            moves = _open_moves(graph, domains, technique)
            stop = min(end, start + max(moves, 1))
        while index < stop and techniques[index] == technique:
            narrow(domains, spans[index], lows[index], highs[index], technique)
            index += 1
        table[steps, 0], table[steps, 1], table[steps, 2] = technique, index - start, moves
        steps += 1
    return steps, longest


@kernel
def _open_moves(graph: Graph, domains: Domains, technique: int) -> int:
    """Count the spans that a technique other than the what-if can narrow now. The domains do not change."""
    if technique == COUNTING:
        return _open_countings(graph, domains)
    checkpoint = domains.logged[0]
    if technique == CROSSING:
        for span in range(graph.span_count):
            crossing(graph, domains, span)
    elif technique == ISOLATED_PAIR:
        isolated_pair(graph, domains)
    elif technique == CLOSED_GROUP:
        closed_group(graph, domains)
    else:
        only_link(graph, domains)
    moves = domains.logged[0] - checkpoint
    undo(domains, checkpoint)
    return moves


@kernel
def _open_countings(graph: Graph, domains: Domains) -> int:
    """Count the spans that counting can narrow now. No island may build on what another has just shown."""
    checkpoint, moves, seen = domains.logged[0], 0, slots(SPAN_SLOTS, False)
    for span in range(graph.span_count):
        seen[span] = False
    for island in range(graph.island_count):
        counting(graph, domains, island)
        for index in range(checkpoint, domains.logged[0]):
            span = domains.log[index].span
            moves += not seen[span]
            seen[span] = True
        undo(domains, checkpoint)
    return moves


@kernel
def _open_what_ifs(graph: Graph, domains: Domains, solution: Counts, budget: Budget) -> tuple[int, int]:
    """Return how many spans a what-if can narrow now, and the fewest consequences that one of them needs."""
    checkpoint, moves, fewest = domains.logged[0], 0, NO_LIMIT
    for span in range(graph.span_count):
        works = False
        for count in (domains.low[span], domains.high[span]):
            if count != solution[span]:
                narrow(domains, span, count, count, UNEXPLAINED)
                if propagate(graph, domains, checkpoint, NO_LIMIT, True, budget).fault != NO_FAULT:
                    works, fewest = True, min(fewest, domains.logged[0] - checkpoint)
                undo(domains, checkpoint)
        moves += works
    return moves, fewest
