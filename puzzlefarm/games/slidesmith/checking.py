"""The verdict on a run: its walls, every round from every frontier board, its par and a claimed solution."""

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.game import Finding
from puzzlefarm.games.slidesmith.boards import (
    Letters,
    Pattern,
    as_letters,
    read_grid,
    read_pattern,
    write_grid,
)
from puzzlefarm.games.slidesmith.constants import CHECK_STEPS, DEEPEST, MOST_BOARDS
from puzzlefarm.games.slidesmith.grids import as_rows, grid_of, wall_bits
from puzzlefarm.games.slidesmith.model import (
    AREA,
    COLOURS,
    ROUNDS,
    TILES_A_COLOUR,
    Puzzle,
    Rules,
    Solution,
    tiles_in,
)
from puzzlefarm.games.slidesmith.referee import flaws_of
from puzzlefarm.games.slidesmith.solver import (
    MOST_PLACES,
    Places,
    Search,
    begin,
    blank_search,
    cost_from,
    forget_finishes,
    give_up,
    keep_finishes,
    solution_of,
    trace,
)
from puzzlefarm.games.slidesmith.walls import (
    FAULTS,
    Reach,
    Walls,
    blank_reach,
    fill_reach,
    from_bits,
    wall_fault,
)
from puzzlefarm.kit.budget import budget_of, is_spent
from puzzlefarm.kit.faults import Fault, problems_and_message
from puzzlefarm.kit.kernels import entry_kernel, kernel

_FIRST, _OTHER, _SHORTCUT = range(3)
"""The grids of evidence: two boards from which a round's cost differs, and one that the walls slow down."""


def check(run: Puzzle, rules: Rules, claimed: Solution | None, max_solutions: int) -> Finding[Solution]:
    tiles = list(map(tiles_in, run.patterns))
    buildable = _buildable_rounds(run) if max(tiles) > TILES_A_COLOUR else ROUNDS
    letters = as_letters("".join([*run.board, *map(grid_of, run.patterns)]))
    found, places = np.empty(ROUNDS, np.int64), np.empty(MOST_PLACES, np.uint8)
    evidence = np.empty(3 * AREA, np.uint8)
    illegal, even, other_cost, slowed, open_cost, widest = _examine(
        letters, wall_bits(run.walls), buildable, found, places, evidence
    )
    costs = found[:even].tolist()
    faults: list[Fault] = [("illegal-walls", FAULTS[illegal])] if illegal else []
    if len(set(run.patterns)) < ROUNDS:
        faults.append(_repeat(run))
    if 0 in costs:
        faults.append(("already-matched", f"Round {costs.index(0) + 1} takes no tap: its pattern is made."))
    if slowed >= 0:
        words = f"Round {slowed + 1} costs {found[slowed]} from {_named(evidence, _SHORTCUT)}"
        faults.append(("walls-change-cost", f"{words}, but {open_cost} with the walls taken out."))
    if other_cost >= 0:
        words = f"Round {even + 1} costs {found[even]} from {_named(evidence, _FIRST)}"
        words += f" but {other_cost} from {_named(evidence, _OTHER)}"
        faults.append(("wrong-finish", f"{words}, and shortest finishes lead to both."))
    elif even < buildable:
        limits = f"{CHECK_STEPS:,} steps, {DEEPEST} taps a round and {MOST_BOARDS:,} boards"
        faults.append(("step-limit", f"The check gave up in round {even + 1}. Its limits are {limits}."))
    if buildable < ROUNDS:
        faults.append(("no-solution", f"Pattern {buildable + 1} has more tiles of a colour than the board."))
    par = sum(costs) if even == ROUNDS else None
    if par is not None and par != run.par:
        faults.append(("wrong-par", f"The rounds cost {costs}, so par is {par}, not {run.par}."))
    if claimed is not None and (flaw := next(flaws_of(run, claimed, par), None)):
        faults.append(("wrong-solution", flaw))
        claimed = None
    problems, message = problems_and_message(faults)
    if par is None:
        return Finding(problems, solution=claimed, message=message)
    score = sum([cost * size for cost, size in zip(costs, tiles, strict=True)])
    grade = {"score": score, "costs": costs, "widest_frontier": widest}
    solution = solution_of(costs, places) if claimed is None else claimed
    return Finding(problems, solution=solution, grade=grade, message=message)


@entry_kernel
def _examine(
    letters: Letters, bits: int, rounds: int, costs: NDArray[np.int64], places: Places, evidence: Letters
) -> tuple[int, int, int, int, int, int]:
    """Play the rounds until one costs more from one board than from another, or the steps run out.

    Gives the walls' fault; the rounds that cost the same throughout; the next one's other cost; the first
    round that the walls slow down, and its cost without them; and the widest frontier. None is -1.
    """
    walls, walled, open_ = from_bits(bits), blank_reach(), blank_reach()
    fill_reach(walled, walls)
    fill_reach(open_, Walls(0, 0))
    search = blank_search(budget_of(CHECK_STEPS))
    begin(search, read_grid(letters, 0))
    even, other_cost, slowed, open_cost, widest = 0, -1, -1, -1, 1
    for round_ in range(rounds):
        pattern = read_pattern(letters, 1 + round_)
        costs[round_], other_cost = _play_round(search, round_, pattern, walled, evidence)
        if other_cost >= 0 or is_spent(search.budget):
            break
        if slowed < 0:
            open_cost = _shortcut(search, round_, pattern, open_, costs[round_], evidence)
            slowed = round_ if open_cost >= 0 else -1
        if is_spent(search.budget):
            break
        even, widest = even + 1, max(widest, search.starts[round_ + 2] - search.starts[round_ + 1])
    if even == ROUNDS:
        trace(search, costs, places)
    return wall_fault(walls), even, other_cost, slowed, open_cost, widest


@kernel
def _play_round(
    search: Search, round_: int, pattern: Pattern, walled: Reach, evidence: Letters
) -> tuple[int, int]:
    """The cost from the frontier's first board, and another board's if it differs."""
    start, cost = search.starts[round_], -1
    forget_finishes(search, round_)
    for index in range(start, search.starts[round_ + 1]):
        own = cost_from(search, index, pattern, walled, DEEPEST)
        if own > DEEPEST:
            give_up(search)
            break
        if index > start and own != cost:
            write_grid(evidence, _FIRST, search.boards[start])
            write_grid(evidence, _OTHER, search.boards[index])
            return cost, own
        cost = own
        keep_finishes(search, round_, index, pattern, walled, cost)
    return cost, -1


@kernel
def _shortcut(
    search: Search, round_: int, pattern: Pattern, open_: Reach, cost: int, evidence: Letters
) -> int:
    """A lower cost that some board of the frontier has without the walls, or -1."""
    for index in range(search.starts[round_], search.starts[round_ + 1]):
        open_cost = cost_from(search, index, pattern, open_, cost - 1)
        if open_cost < cost:
            write_grid(evidence, _SHORTCUT, search.boards[index])
            return open_cost
    return -1


def _buildable_rounds(run: Puzzle) -> int:
    """How many come before the first pattern that needs more tiles of a colour than there are."""
    enough = [max(map("".join(pattern).count, COLOURS)) <= TILES_A_COLOUR for pattern in run.patterns]
    return [*enough, False].index(False)


def _repeat(run: Puzzle) -> Fault:
    firsts = list(map(run.patterns.index, run.patterns))
    again = next(round_ for round_, first in enumerate(firsts) if first != round_)
    return "repeated-pattern", f"Rounds {firsts[again] + 1} and {again + 1} have the same pattern."


def _named(evidence: Letters, index: int) -> str:
    return "the board " + "/".join(as_rows(evidence[index * AREA : (index + 1) * AREA].tobytes().decode()))
