"""The classic way to build: put every ripple on, then take off all that the pond can spare."""

from puzzlefarm.games.seiche.constants import MADE, TOO_MANY_RINGS, UNFAIR
from puzzlefarm.games.seiche.fairness import is_fair, without_spares
from puzzlefarm.games.seiche.placement import Draft
from puzzlefarm.games.seiche.rings import Ripples
from puzzlefarm.kit.bits import size
from puzzlefarm.kit.budget import Budget
from puzzlefarm.kit.draws import Draws
from puzzlefarm.kit.kernels import kernel

ORDERS = 8


@kernel
def prune(ripples: Ripples, full: Draft, most_rings: int, draws: Draws, budget: Budget) -> tuple[int, Draft]:
    """The try's outcome, and the fewest ripples that any of a few random orders left."""
    fewest = full.ripples
    if not is_fair(ripples, full.ripples, full.fish, budget):
        return UNFAIR, full
    for _ in range(ORDERS):
        left = without_spares(ripples, full.ripples, full.fish, draws, budget)
        if size(left) < size(fewest):
            fewest = left
    return MADE if size(fewest) <= most_rings else TOO_MANY_RINGS, Draft(full.fish, fewest)
