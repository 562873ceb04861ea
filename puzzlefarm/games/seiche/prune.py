"""The `prune` method: randomised greedy elimination, with restarts.

It starts from every possible ripple, and removes ripples in random order while the pond stays fair.
"""

from puzzlefarm.games.seiche.constants import MADE, TOO_MANY_RINGS, UNFAIR
from puzzlefarm.games.seiche.placement import Draft
from puzzlefarm.games.seiche.rings import Ripples
from puzzlefarm.games.seiche.solver import is_fair
from puzzlefarm.kit.bits import CAPACITY, Bits, members, none_of, only, size
from puzzlefarm.kit.budget import Budget, is_spent
from puzzlefarm.kit.draws import Draws, below
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import slots

ORDERS = 8
"""The number of random orders that one try goes through."""


@kernel
def prune(ripples: Ripples, full: Draft, most_rings: int, draws: Draws, budget: Budget) -> tuple[int, Draft]:
    """Return the try's outcome, and the pond with the fewest ripples that any of the orders left."""
    fewest = full.ripples
    if not is_fair(ripples, full.ripples, full.fish, budget):
        return UNFAIR, full
    for _ in range(ORDERS):
        left = without_spares(ripples, full.ripples, full.fish, draws, budget)
        if size(left) < size(fewest):
            fewest = left
    return MADE if size(fewest) <= most_rings else TOO_MANY_RINGS, Draft(full.fish, fewest)


@kernel
def without_spares(ripples: Ripples, chosen: Bits, fish: Bits, draws: Draws, budget: Budget) -> Bits:
    """Remove ripples from a fair pond in one random order while it stays fair, and return those left."""
    order, count = slots(CAPACITY, 0), 0
    for ripple in members(chosen):
        order[count] = ripple
        place = below(draws, count + 1)
        order[count], order[place] = order[place], ripple
        count += 1
    # Removing one ripple can make a needed one spare, so repeat until a pass removes nothing.
    before = none_of(chosen)
    while chosen != before and not is_spent(budget):
        before = chosen
        for place in range(count):
            fewer = chosen & ~only(order[place])
            if fewer != chosen and is_fair(ripples, fewer, fish, budget):
                chosen = fewer
    return chosen
