"""Finds a shortest finish of a round from a player's own board, which need not be on any frontier."""

from puzzlefarm.games.slidesmith.boards import Letters, as_letters, read_grid, read_pattern
from puzzlefarm.games.slidesmith.constants import CHECK_STEPS, DEEPEST, NEAR_STEPS
from puzzlefarm.games.slidesmith.far_search import MOST_TRACKED, far_finish
from puzzlefarm.games.slidesmith.grids import grid_of, wall_bits
from puzzlefarm.games.slidesmith.model import Puzzle, tiles_in
from puzzlefarm.games.slidesmith.solver import blank_search, cost_from, start_search
from puzzlefarm.games.slidesmith.walls import blank_reach, fill_reach, from_bits
from puzzlefarm.kit.budget import budget_of
from puzzlefarm.kit.kernels import entry_kernel


def warm_up(run: Puzzle) -> None:
    """Compile the kernels that hints use.

    The far search is called directly, as a first hint never needs it.
    """
    shortest_finish(run, 1, "".join(run.board))
    if tiles_in(run.patterns[0]) <= MOST_TRACKED:
        far_finish(as_letters("".join(run.board) + grid_of(run.patterns[0])), wall_bits(run.walls))


def shortest_finish(run: Puzzle, number: int, board: str) -> tuple[int | None, int]:
    """Return a round's cost from `board`, or None if no finish was found, and the place of a first tap."""
    pattern = run.patterns[number - 1]
    letters, bits = as_letters(board + grid_of(pattern)), wall_bits(run.walls)
    trackable = tiles_in(pattern) <= MOST_TRACKED
    cost, tap = _near_finish(letters, bits, NEAR_STEPS if trackable else CHECK_STEPS)
    if cost < 0 and trackable:
        cost, tap = far_finish(letters, bits)
    return (None if cost < 0 else cost), tap


@entry_kernel
def _near_finish(letters: Letters, bits: int, steps: int) -> tuple[int, int]:
    """Return the cost and a first tap by iterative deepening. The cost is -1 if no finish was found."""
    reach, search = blank_reach(), blank_search(budget_of(steps))
    fill_reach(reach, from_bits(bits))
    start_search(search, read_grid(letters, 0))
    search.gaps[1] = 0
    cost = cost_from(search, 0, read_pattern(letters, 1), reach, DEEPEST)
    return (cost if cost <= DEEPEST else -1), search.gaps[1]
