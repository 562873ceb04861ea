"""Checks a run: its walls, each round's cost from every frontier board, its par and a claimed solution."""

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
    blank_search,
    clear_finishes,
    cost_from,
    give_up,
    keep_finishes,
    score_of,
    solution_of,
    start_search,
    trace,
    width_after,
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

_FIRST, _OTHER, _SLOWED = range(3)
"""Indexes of the grids in `evidence`, which are the boards that messages quote.

A round's cost differs between the first two. From the third, it is lower without the walls.
"""


def check(run: Puzzle, rules: Rules, claimed: Solution | None, max_solutions: int) -> Finding[Solution]:
    """Return the run's problems, solution and grade, and check the claimed solution if there is one."""
    tiles = list(map(tiles_in, run.patterns))
    buildable = _buildable_rounds(run) if max(tiles) > TILES_A_COLOUR else ROUNDS
    letters = as_letters("".join([*run.board, *map(grid_of, run.patterns)]))
    found, places = np.empty(ROUNDS, np.int64), np.empty(MOST_PLACES, np.uint8)
    evidence = np.empty(3 * AREA, np.uint8)
    illegal, passed, other_cost, slowed, open_cost, widest = _examine(
        letters, wall_bits(run.walls), buildable, found, places, evidence
    )
    costs = found[:passed].tolist()
    faults: list[Fault] = [("illegal-walls", FAULTS[illegal])] if illegal else []
    if len(set(run.patterns)) < ROUNDS:
        faults.append(_repeat(run))
    if 0 in costs:
        faults.append(("already-matched", f"Round {costs.index(0) + 1} takes no tap: its pattern is made."))
    if slowed >= 0:
        words = f"Round {slowed + 1} costs {found[slowed]} from {_named(evidence, _SLOWED)}"
        faults.append(("walls-change-cost", f"{words}, but {open_cost} with the walls taken out."))
    if other_cost >= 0:
        words = f"Round {passed + 1} costs {found[passed]} from {_named(evidence, _FIRST)}"
        words += f" but {other_cost} from {_named(evidence, _OTHER)}"
        faults.append(("wrong-finish", f"{words}, and shortest finishes lead to both."))
    elif passed < buildable:
        limits = f"{CHECK_STEPS:,} steps, {DEEPEST} taps a round and {MOST_BOARDS:,} boards"
        faults.append(("step-limit", f"The check gave up in round {passed + 1}. Its limits are {limits}."))
    if buildable < ROUNDS:
        faults.append(("no-solution", f"Pattern {buildable + 1} has more tiles of a colour than the board."))
    par = sum(costs) if passed == ROUNDS else None
    if par is not None and par != run.par:
        faults.append(("wrong-par", f"The rounds cost {costs}, so par is {par}, not {run.par}."))
    if claimed is not None and (flaw := next(flaws_of(run, claimed, par), None)):
        faults.append(("wrong-solution", flaw))
        claimed = None
    problems, message = problems_and_message(faults)
    if par is None:
        return Finding(problems, solution=claimed, message=message)
    grade = {"score": score_of(costs, tiles), "costs": costs, "widest_frontier": widest}
    solution = solution_of(costs, places) if claimed is None else claimed
    return Finding(problems, solution=solution, grade=grade, message=message)


@entry_kernel
def _examine(
    letters: Letters, bits: int, rounds: int, costs: NDArray[np.int64], places: Places, evidence: Letters
) -> tuple[int, int, int, int, int, int]:
    """Play the rounds until one has different costs from two frontier boards, or the steps run out.

    Writes each round's cost to `costs` and, if all five pass, a solution to `places`. Returns, in order:

    - the walls' fault, as an index into `FAULTS`;
    - the number of rounds that cost the same from their whole frontier;
    - the differing cost that was found in the next round, or -1;
    - the first round that costs less without the walls, or -1;
    - that round's cost without the walls, or -1;
    - the number of boards in the widest frontier.
    """
    walls, walled, open_ = from_bits(bits), blank_reach(), blank_reach()
    fill_reach(walled, walls)
    fill_reach(open_, Walls(0, 0))
    search = blank_search(budget_of(CHECK_STEPS))
    start_search(search, read_grid(letters, 0))
    passed, other_cost, slowed, open_cost, widest = 0, -1, -1, -1, 1
    for round_ in range(rounds):
        pattern = read_pattern(letters, 1 + round_)
        costs[round_], other_cost = _play_round(search, round_, pattern, walled, evidence)
        if other_cost >= 0 or is_spent(search.budget):
            break
        if slowed < 0:
            open_cost = _cost_without_walls(search, round_, pattern, open_, costs[round_], evidence)
            slowed = round_ if open_cost >= 0 else -1
        if is_spent(search.budget):
            break
        passed, widest = passed + 1, max(widest, width_after(search, round_))
    if passed == ROUNDS:
        trace(search, costs, places)
    return wall_fault(walls), passed, other_cost, slowed, open_cost, widest


@kernel
def _play_round(
    search: Search, round_: int, pattern: Pattern, walled: Reach, evidence: Letters
) -> tuple[int, int]:
    """Build the next frontier. Return the cost from the first board, and a differing cost or -1."""
    start, cost = search.starts[round_], -1
    clear_finishes(search, round_)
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
def _cost_without_walls(
    search: Search, round_: int, pattern: Pattern, open_: Reach, cost: int, evidence: Letters
) -> int:
    """Return a cost below `cost` that some frontier board has without the walls, or -1 if none has."""
    for index in range(search.starts[round_], search.starts[round_ + 1]):
        open_cost = cost_from(search, index, pattern, open_, cost - 1)
        if open_cost < cost:
            write_grid(evidence, _SLOWED, search.boards[index])
            return open_cost
    return -1


def _buildable_rounds(run: Puzzle) -> int:
    """Count the rounds before the first pattern that needs more tiles of a colour than there are."""
    enough = [max(map("".join(pattern).count, COLOURS)) <= TILES_A_COLOUR for pattern in run.patterns]
    return [*enough, False].index(False)


def _repeat(run: Puzzle) -> Fault:
    firsts = list(map(run.patterns.index, run.patterns))
    again = next(round_ for round_, first in enumerate(firsts) if first != round_)
    return "repeated-pattern", f"Rounds {firsts[again] + 1} and {again + 1} have the same pattern."


def _named(evidence: Letters, index: int) -> str:
    return "the board " + "/".join(as_rows(evidence[index * AREA : (index + 1) * AREA].tobytes().decode()))
