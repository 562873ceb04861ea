"""Finds the what-if with the shortest chain. A kernel lists the suppositions that fail soonest."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.bridges.constants import CHECK_STEPS
from puzzlefarm.games.bridges.deductions import (
    Probes,
    between,
    bridges_after,
    faults_of,
    limit,
    link,
    tiers_of,
)
from puzzlefarm.games.bridges.domains import UNEXPLAINED, blank_domains, narrow, reset, undo
from puzzlefarm.games.bridges.graph import blank_graph, code_at, upright_graph
from puzzlefarm.games.bridges.grids import PLACES, ROW, Grid, bridge_of, packed, unpack
from puzzlefarm.games.bridges.model import MOST_SPANS, Puzzle
from puzzlefarm.games.bridges.solver import NO_LIMIT, propagate
from puzzlefarm.games.bridges.spans import Known, span_of
from puzzlefarm.games.bridges.techniques import NO_FAULT
from puzzlefarm.kit.budget import budget_of, is_spent, steps_left
from puzzlefarm.kit.kernels import entry_kernel
from puzzlefarm.kit.proofs import refutation, replay
from puzzlefarm.kit.slots import slots
from puzzlefarm.steps import SUPPOSE, Move, Step, phrase

_MOST_COMPARED = 6
"""Only so many suppositions have their chains worked out."""


class WhatIfs:
    """The what-ifs of one solve, which share one limit on work."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._packed, self._steps_left = packed(puzzle), CHECK_STEPS

    def shortest(self, known: Known) -> tuple[bool, Probes]:
        """Return whether the best what-if builds a bridge, and its probe if there is one."""
        techniques = [probe for _, probes in tiers_of(known.layout) for probe in probes]
        faults = faults_of(known.layout)
        refuted = [
            (supposed, proof)
            for supposed in self.failing(known)[:_MOST_COMPARED]
            if (proof := refutation(known.after([supposed]), [techniques], faults))
        ]
        if not refuted:
            return False, []
        supposed, proof = min(refuted, key=lambda one: (len(one[1]), one[0].kind == "link"))
        return supposed.kind == "limit", [partial(_what_if, supposed, proof)]

    def failing(self, known: Known) -> list[Move]:
        """Return suppositions that fail, those with the fewest consequences first."""
        ranges = np.zeros((PLACES, 2, 2), np.int64)
        for a, b in known.layout.spans:
            ranges[ROW * a[0] + a[1], int(a[0] != b[0])] = known.low[a, b], known.high[a, b]
        table = np.empty((2 * MOST_SPANS, 2), np.int64)
        rows, self._steps_left = _suppose_each(*self._packed, ranges, self._steps_left, table)
        bridges = (bridge_of(code) for _, code in sorted(table[:rows].tolist()))
        return [(limit if count == known.low[a, b] else link)((a, b), count) for a, b, count in bridges]


def _what_if(supposed: Move, proof: Probes, known: Known) -> Step | None:
    if not (chain := replay(known.after([supposed]), proof)):
        return None
    span, count = span_of(supposed), int(supposed.value)
    move = link(span, count + 1) if supposed.kind == "limit" else limit(span, count - 1)
    names = {"bridges": bridges_after(known, supposed), "between": between(known.layout, span)}
    fault = chain[-1].reason.values["fault"]
    reason = phrase("what-if", fault=fault, verdict=bridges_after(known, move), **names)
    first = Step(SUPPOSE, phrase("suppose", **names), span, [supposed])
    return Step("what-if", reason, list(dict.fromkeys([*span, *chain[-1].cells])), [move], [first, *chain])


@entry_kernel
def _suppose_each(
    height: int, width: int, squares: bytes, ranges: NDArray[np.int64], steps: int, table: NDArray[np.int64]
) -> tuple[int, int]:
    """Write the consequences and the code of each failing supposition. Return how many, and the steps left.

    `ranges` holds the fewest and the most bridges that go right, and that go down, from each place. A
    supposition is given up once it has many more consequences than one that has failed.
    """
    grid = Grid(height, width, slots(PLACES, 0))
    unpack(squares, grid)
    graph, domains, budget = upright_graph(blank_graph(), grid), blank_domains(), budget_of(steps)
    reset(graph, domains)
    for span in range(graph.span_count):
        a, b = graph.islands[graph.spans[span].a].place, graph.islands[graph.spans[span].b].place
        way = 0 if b - a < ROW else 1
        narrow(domains, span, ranges[a, way, 0], ranges[a, way, 1], UNEXPLAINED)
    checkpoint, longest, rows = domains.logged[0], NO_LIMIT, 0
    for span in range(graph.span_count):
        for count in (domains.low[span], domains.high[span]):
            if domains.low[span] < domains.high[span] and not is_spent(budget):
                narrow(domains, span, count, count, UNEXPLAINED)
                if propagate(graph, domains, checkpoint, longest, True, budget).fault != NO_FAULT:
                    consequences = domains.logged[0] - checkpoint
                    table[rows, 0], table[rows, 1] = consequences, code_at(graph, span, count)
                    longest, rows = min(longest, checkpoint + 4 * consequences), rows + 1
                undo(domains, checkpoint)
    return rows, steps_left(budget)
