"""Gives as a hint the first bridge that the solver proves from the player's position, with the reasons."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.errors import BadInput
from puzzlefarm.game import Hint
from puzzlefarm.games.bridges.checking import check
from puzzlefarm.games.bridges.constants import CHECK_STEPS
from puzzlefarm.games.bridges.domains import MOST_CHANGES, UNEXPLAINED, blank_domains, narrow, reset, undo
from puzzlefarm.games.bridges.grades import COUNTING, CROSSING, ONLY_LINK, TECHNIQUES, WHAT_IF
from puzzlefarm.games.bridges.graph import NONE, SPAN_SLOTS, blank_graph, code_at, upright_graph
from puzzlefarm.games.bridges.grids import PLACES, ROW, Grid, bridge_of, packed, unpack
from puzzlefarm.games.bridges.model import Bridge, Position, Puzzle, Rules, cells_along
from puzzlefarm.games.bridges.sentences import BRIDGES, Deduction, sentence_of, span_name
from puzzlefarm.games.bridges.solver import NO_LIMIT, propagate, propagate_all, what_if
from puzzlefarm.kit.budget import budget_of
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.hints import check_position, mistake, solution_for_hints, solved
from puzzlefarm.kit.kernels import entry_kernel
from puzzlefarm.kit.slots import slots


def hint(puzzle: Puzzle, position: Position) -> Hint:
    for a, b, _ in position.bridges:
        check_position((a, b), puzzle.height, puzzle.width)
    islands = puzzle.islands
    for a, b, _ in position.bridges:
        if a not in islands or b not in islands or len(cells_along(a, b)) < 2:
            raise BadInput(f"{list(a)} and {list(b)} are not two islands in one row or column.")
    solution = solution_for_hints(check(puzzle, Rules(), None, 2), "puzzle")
    true = {(a, b): count for a, b, count in solution.bridges}
    for a, b, count in position.bridges:
        if count > true.get((a, b), 0):
            fault = "one bridge too many" if (a, b) in true else "no bridge in the solution"
            which = "one" if (a, b) in true else "it"
            return mistake(f"There is {fault} {span_name(islands, a, b)}. Take {which} back.", (a, b))
    if position.bridges == solution.bridges:
        return solved("Every island has its bridges, and all are joined.")
    steps = deductions(puzzle, position)
    for index, step in enumerate(steps):
        if step.builds:
            return _explain(islands, step, steps[:index])
    a, b, count = next(bridge for bridge in solution.bridges if bridge not in position.bridges)
    text = f"No technique finds the next step. The solution has {BRIDGES[count]} {span_name(islands, a, b)}."
    return Hint("reveal", text, (a, b), {"bridge": _as_json((a, b, count)), "limits": []})


def deductions(puzzle: Puzzle, position: Position) -> list[Deduction]:
    """Return all that the solver proves, in order. The position must be part of some solution."""
    built = np.zeros((PLACES, 2), np.int64)
    for a, b, count in position.bridges:
        built[ROW * a[0] + a[1], int(a[0] != b[0])] = count
    table = np.empty((MOST_CHANGES, 5), np.int64)
    start, end = _deduce(*packed(puzzle), built, table)
    return [
        Deduction(*bridge_of(code), high, bool(builds), technique, cause)
        for code, high, builds, technique, cause in table[start:end].tolist()
    ]


@entry_kernel
def _deduce(
    height: int, width: int, squares: bytes, built: NDArray[np.int64], table: NDArray[np.int64]
) -> tuple[int, int]:
    """Write a row of `table` for each of the solver's deductions, and return the range of those rows.

    `built` holds the number of bridges that go right, and that go down, from each place.
    """
    grid = Grid(height, width, slots(PLACES, 0))
    unpack(squares, grid)
    graph, domains, budget = upright_graph(blank_graph(), grid), blank_domains(), budget_of(CHECK_STEPS)
    reset(graph, domains)
    unknown = slots(SPAN_SLOTS, 0)
    for span in range(graph.span_count):
        unknown[span] = NONE
        a, b = graph.islands[graph.spans[span].a].place, graph.islands[graph.spans[span].b].place
        narrow(domains, span, built[a, 0 if b - a < ROW else 1], 2, UNEXPLAINED, UNEXPLAINED)
    start = domains.logged[0]
    propagate_all(graph, domains, budget)
    while what_if(graph, domains, unknown, budget):
        propagate(graph, domains, domains.logged[0] - 1, NO_LIMIT, budget)
    end = domains.logged[0]
    # The log has each domain as it was before a change. Undoing it shows each as it was after.
    for row in range(end - 1, start - 1, -1):
        span, was_low, _, technique, cause = domains.log[row]
        table[row, 0], table[row, 1] = code_at(graph, span, domains.low[span]), domains.high[span]
        table[row, 2], table[row, 3], table[row, 4] = domains.low[span] - was_low, technique, cause
        undo(domains, row)
    return start, end


def _explain(islands: Mapping[Cell, int], step: Deduction, earlier: list[Deduction]) -> Hint:
    """Build the hint for `step`.

    A position cannot record that a bridge is ruled out, so the hint includes the earlier deductions of that
    kind on which the step relies.
    """
    if step.technique == COUNTING:
        island = list(islands)[step.cause]
        others = [one for one in earlier if island in one[:2] and one[:2] != step[:2]]
        premises = [one for one in others if one.technique > COUNTING]
    elif step.technique == ONLY_LINK:
        premises = [one for one in earlier if one.technique > CROSSING and not one.high]
    else:
        premises = [one for one in earlier if one.technique == WHAT_IF]
    chain = [*premises, step]
    cells = dict.fromkeys([step.a, step.b, *(cell for one in premises for cell in (one.a, one.b))])
    details = {
        "bridge": _as_json((step.a, step.b, step.low)),
        "limits": [_as_json((one.a, one.b, one.high)) for one in premises],
    }
    text = " ".join(sentence_of(islands, one) for one in chain)
    return Hint(TECHNIQUES[max(one.technique for one in chain)], text, list(cells), details)


def _as_json(bridge: Bridge) -> list[object]:
    return [list(bridge[0]), list(bridge[1]), bridge[2]]
