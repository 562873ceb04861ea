"""A hint is the first bridge that the solver proves from the player's position, with the reasons."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.errors import BadInput
from puzzlefarm.game import Hint
from puzzlefarm.games.bridges.charts import NONE, SPAN_SLOTS, blank_chart, charted_upright, code_at
from puzzlefarm.games.bridges.checking import check
from puzzlefarm.games.bridges.constants import CHECK_STEPS
from puzzlefarm.games.bridges.grades import COUNTING, CROSSING, ONLY_LINK, TECHNIQUES, WHAT_IF
from puzzlefarm.games.bridges.grids import PLACES, ROW, Grid, bridge_of, packed, unpack
from puzzlefarm.games.bridges.model import Bridge, Position, Puzzle, Rules, cells_along
from puzzlefarm.games.bridges.ranges import MOST_CHANGES, UNEXPLAINED, blank_ranges, narrow, open_ranges, undo
from puzzlefarm.games.bridges.sentences import BRIDGES, Deduction, sentence_of, span_name
from puzzlefarm.games.bridges.solver import NO_LIMIT, begin, settle, what_if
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
            text = (
                f"There is {fault} {span_name(islands, a, b)}. Take {'one' if (a, b) in true else 'it'} back."
            )
            return mistake(text, (a, b))
    if position.bridges == solution.bridges:
        return solved("Every island has its bridges, and all are joined.")
    steps = deductions(puzzle, position)
    for index, step in enumerate(steps):
        if step.builds:
            return _explained(islands, step, steps[:index])
    a, b, count = next(bridge for bridge in solution.bridges if bridge not in position.bridges)
    text = f"No technique finds the next step. The solution has {BRIDGES[count]} {span_name(islands, a, b)}."
    return Hint("reveal", text, (a, b), {"bridge": _as_json((a, b, count)), "limits": []})


def deductions(puzzle: Puzzle, position: Position) -> list[Deduction]:
    """All that the solver proves, in order, from a position that is part of some solution."""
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
    """Fill a row of `table` for each change, and return the rows that are the solver's.

    `built` has the bridges that go right, and down, from each place.
    """
    grid = Grid(height, width, slots(PLACES, 0))
    unpack(squares, grid)
    chart, ranges, budget = charted_upright(blank_chart(), grid), blank_ranges(), budget_of(CHECK_STEPS)
    open_ranges(chart, ranges)
    unknown = slots(SPAN_SLOTS, 0)
    for span in range(chart.span_count):
        unknown[span] = NONE
        a, b = chart.islands[chart.spans[span].a].place, chart.islands[chart.spans[span].b].place
        narrow(ranges, span, built[a, 0 if b - a < ROW else 1], 2, UNEXPLAINED, UNEXPLAINED)
    start = ranges.logged[0]
    begin(chart, ranges, budget)
    while what_if(chart, ranges, unknown, budget):
        settle(chart, ranges, ranges.logged[0] - 1, NO_LIMIT, budget)
    end = ranges.logged[0]
    # The log has each range as it was before a change. Undoing it shows each as it was after.
    for row in range(end - 1, start - 1, -1):
        span, was_low, _, technique, cause = ranges.log[row]
        table[row, 0], table[row, 1] = code_at(chart, span, ranges.low[span]), ranges.high[span]
        table[row, 2], table[row, 3], table[row, 4] = ranges.low[span] - was_low, technique, cause
        undo(ranges, row)
    return start, end


def _explained(islands: Mapping[Cell, int], step: Deduction, earlier: list[Deduction]) -> Hint:
    """A position cannot hold what was only ruled out, so the hint tells what of that the step rests on."""
    if step.technique == COUNTING:
        island = list(islands)[step.cause]
        others = [one for one in earlier if island in one[:2] and one[:2] != step[:2]]
        grounds = [one for one in others if one.technique > COUNTING]
    elif step.technique == ONLY_LINK:
        grounds = [one for one in earlier if one.technique > CROSSING and not one.high]
    else:
        grounds = [one for one in earlier if one.technique == WHAT_IF]
    chain = [*grounds, step]
    cells = dict.fromkeys([step.a, step.b, *(cell for one in grounds for cell in (one.a, one.b))])
    details = {
        "bridge": _as_json((step.a, step.b, step.low)),
        "limits": [_as_json((one.a, one.b, one.high)) for one in grounds],
    }
    text = " ".join(sentence_of(islands, one) for one in chain)
    return Hint(TECHNIQUES[max(one.technique for one in chain)], text, list(cells), details)


def _as_json(bridge: Bridge) -> list[object]:
    return [list(bridge[0]), list(bridge[1]), bridge[2]]
