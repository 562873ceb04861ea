"""A hint is the first bridge that the solver proves from the player's position, with the reasons."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.errors import BadInput
from puzzlefarm.game import Hint
from puzzlefarm.games.bridges.charts import NONE, SPAN_SLOTS, blank_chart, charted_upright, code_at
from puzzlefarm.games.bridges.checking import check
from puzzlefarm.games.bridges.grids import PLACES, ROW, Grid, bridge_of, packed, unpack
from puzzlefarm.games.bridges.limits import CHECK_STEPS
from puzzlefarm.games.bridges.model import Bridge, Position, Puzzle, cells_along
from puzzlefarm.games.bridges.ranges import MOST_CHANGES, UNEXPLAINED, blank_ranges, narrow, open_ranges, undo
from puzzlefarm.games.bridges.solver import NO_LIMIT, begin, settle, what_if
from puzzlefarm.games.bridges.techniques import (
    CLOSED_GROUP,
    COUNTING,
    CROSSING,
    FAULT_KINDS,
    ISOLATED_PAIR,
    NAMES,
    ONLY_LINK,
    WHAT_IF,
)
from puzzlefarm.kit.budget import budget_of
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.counts import solution_for_hints
from puzzlefarm.kit.kernels import entry_kernel, slots
from puzzlefarm.kit.rows import check_cells

_BRIDGES = ("no bridge", "one bridge", "two bridges")
_FAULTS = (
    "{} would get too many bridges",
    "{} could not get enough bridges",
    "a bridge from {} would cross another",
    "the islands could not all be joined",
)


class Deduction(NamedTuple):
    """The span from `a` to `b` has from `low` to `high` bridges."""

    a: Cell
    b: Cell
    low: int
    high: int
    builds: bool
    """Whether it raises `low`."""
    technique: int
    cause: int


def hint(puzzle: Puzzle, position: Position) -> Hint:
    for a, b, _ in position.bridges:
        check_cells((a, b), puzzle.height, puzzle.width, BadInput)
    islands = puzzle.islands
    for a, b, _ in position.bridges:
        if a not in islands or b not in islands or len(cells_along(a, b)) < 2:
            raise BadInput(f"{list(a)} and {list(b)} are not two islands in one row or column.")
    solution = solution_for_hints(check(puzzle, None, 2), "puzzle")
    true = {(a, b): count for a, b, count in solution.bridges}
    for a, b, count in position.bridges:
        if count > true.get((a, b), 0):
            fault = "one bridge too many" if (a, b) in true else "no bridge in the solution"
            text = (
                f"There is {fault} {_between(islands, a, b)}. Take {'one' if (a, b) in true else 'it'} back."
            )
            return Hint("mistake", text, (a, b))
    if position.bridges == solution.bridges:
        return Hint("solved", "Every island has its bridges, and all are joined.")
    steps = deductions(puzzle, position)
    for index, step in enumerate(steps):
        if step.builds:
            return _explained(islands, step, steps[:index])
    a, b, count = next(bridge for bridge in solution.bridges if bridge not in position.bridges)
    text = f"No technique finds the next step. The solution has {_BRIDGES[count]} {_between(islands, a, b)}."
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
    text = " ".join(_in_words(islands, one) for one in chain)
    return Hint(NAMES[max(one.technique for one in chain)], text, list(cells), details)


def _in_words(islands: Mapping[Cell, int], step: Deduction) -> str:
    between = _between(islands, step.a, step.b)
    at_least = ("at least " if step.low < step.high else "") + _BRIDGES[step.low]
    ruled_out = f"{'Two bridges' if step.high else 'A bridge'} {between}"
    if step.technique == COUNTING:
        island = list(islands)[step.cause]
        elsewhere = islands[island] - step.low
        room = f"at most {elsewhere} of its bridges" if elsewhere else "no bridge"
        other = _named(islands, step.b if island == step.a else step.a)
        subject = _named(islands, island).capitalize()
        return f"{subject} can send {room} elsewhere, so it has {at_least} to {other}."
    if step.technique == CROSSING:
        return f"{ruled_out} would cross one that is already there."
    if step.technique == ISOLATED_PAIR:
        return f"{ruled_out} would cut that pair off from the other islands."
    if step.technique == CLOSED_GROUP:
        return f"{ruled_out} would complete a group and cut it off from the other islands."
    if step.technique == ONLY_LINK:
        return f"The islands can only all be joined with a bridge {between}."
    where, kind = divmod(step.cause, FAULT_KINDS)
    fault = _FAULTS[kind].format(_named(islands, list(islands)[where]))
    supposed = step.low - 1 if step.builds else step.high + 1
    verdict = at_least if step.builds else "at most one bridge" if step.high else "no bridge"
    return f"Suppose {_BRIDGES[supposed]} {between}: then in the end {fault}. So they share {verdict}."


def _named(islands: Mapping[Cell, int], cell: Cell) -> str:
    return f"the {islands[cell]} in row {cell[0] + 1}, column {cell[1] + 1}"


def _between(islands: Mapping[Cell, int], a: Cell, b: Cell) -> str:
    return f"between {_named(islands, a)} and {_named(islands, b)}"


def _as_json(bridge: Bridge) -> list[object]:
    return [list(bridge[0]), list(bridge[1]), bridge[2]]
