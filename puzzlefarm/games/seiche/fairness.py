"""Whether a set of ripples gives hidden fish away fairly, and which of them it can spare."""

from puzzlefarm.games.seiche.counter import count_solutions
from puzzlefarm.games.seiche.rings import Board, Ripples, lay
from puzzlefarm.games.seiche.solver import read
from puzzlefarm.kit.bits import CAPACITY, Bits, members, nothing, only
from puzzlefarm.kit.budget import Budget, is_spent, spend
from puzzlefarm.kit.draws import Draws, below
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import slots


@kernel
def is_fair(ripples: Ripples, chosen: Bits, fish: Bits, budget: Budget) -> bool:
    """Whether these fish are the one layout, and the reader finds it. Each chosen ripple must fit them."""
    board = lay(ripples, chosen)
    spend(budget, board.ring_count * (1 + board.fish_count))
    # With a fish on no ring, some other layout could be the one answer.
    if fish & ~board.open or _has_twin_tile(board, fish):
        return False
    return count_solutions(board, board.open, False, 2, budget).found == 1 and read(board, budget).finished


@kernel
def _has_twin_tile(board: Board, fish: Bits) -> bool:
    """Whether some fish could move to an open tile on just the same rings: the commonest second answer."""
    for tile in members(fish):
        twins, own = board.open & ~fish, only(tile)
        for index in range(board.ring_count):
            ring = board.rings[index]
            twins &= ring if ring & own else ~ring
        if twins:
            return True
    return False


@kernel
def without_spares(ripples: Ripples, chosen: Bits, fish: Bits, draws: Draws, budget: Budget) -> Bits:
    """Take ripples off a fair pond in one random order, for as long as it stays fair."""
    order, count = slots(CAPACITY, 0), 0
    for ripple in members(chosen):
        order[count] = ripple
        place = below(draws, count + 1)
        order[count], order[place] = order[place], ripple
        count += 1
    # A ring that was needed can turn spare once another has gone, so go round until a pass takes none.
    before = nothing()
    while chosen != before and not is_spent(budget):
        before = chosen
        for place in range(count):
            fewer = chosen & ~only(order[place])
            if fewer != chosen and is_fair(ripples, fewer, fish, budget):
                chosen = fewer
    return chosen
