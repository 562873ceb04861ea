"""The tuned way to build: add only ripples that the pond is shown to need, and back up at a dead end.

A *twin* is an open tile on just the same rings as a fish, and so a second answer. Every fish needs a
ripple of its own, and every twin needs a ripple that tells it from its fish. The search takes the need that
the fewest ripples can meet, and tries each of those in a random order. The reader runs only when no need
is left. A branch never takes a ripple that an earlier one tried, so no set is seen twice.
"""

from typing import NamedTuple

from puzzlefarm.games.seiche.fairness import is_fair, without_spares
from puzzlefarm.games.seiche.hiding import Hidden
from puzzlefarm.games.seiche.outcomes import MADE, STEP_LIMIT, TOO_MANY_RINGS, UNFAIR
from puzzlefarm.games.seiche.rings import Ripples
from puzzlefarm.kit.bits import CAPACITY, Bits, lowest, members, nothing, only, size
from puzzlefarm.kit.budget import Budget, is_spent, spend
from puzzlefarm.kit.draws import Draws, any_member
from puzzlefarm.kit.kernels import Slots, kernel, slots

MOST_BRANCHES = 2000
_STEPS_A_BRANCH = 30


class _Draft(NamedTuple):
    """A pond on the way."""

    chosen: Bits
    allowed: Bits
    """The ripples that may still be added."""
    ringless: Bits
    """The fish that are on no ring yet."""
    untouched: Bits
    """The water with no fish that is neither on a ring nor inside one."""
    twins: Bits


class _Reach(NamedTuple):
    """For each tile, the possible ripples that reach it."""

    on_ring: Slots[Bits]
    inside: Slots[Bits]


@kernel
def search(
    ripples: Ripples, hidden: Hidden, most_rings: int, draws: Draws, budget: Budget
) -> tuple[int, Bits]:
    """The try's outcome, and the ripples of its pond."""
    reach = _Reach(slots(CAPACITY, nothing()), slots(CAPACITY, nothing()))
    _map_reach(ripples, hidden, reach)
    draft = _Draft(nothing(), hidden.possible, hidden.fish, ripples.water & ~hidden.fish, nothing())
    drafts, untried = slots(CAPACITY, draft), slots(CAPACITY, nothing())
    depth, choices = 0, _scarcest_need(hidden, reach, draft)
    failure = TOO_MANY_RINGS if choices else UNFAIR
    for _ in range(MOST_BRANCHES):
        while not choices:
            if depth == 0:
                return failure, nothing()
            depth -= 1
            draft, choices = drafts[depth], untried[depth]
        spend(budget, _STEPS_A_BRANCH + ripples.fish_count)
        ripple = any_member(draws, choices)
        draft = _Draft(
            draft.chosen, draft.allowed ^ only(ripple), draft.ringless, draft.untouched, draft.twins
        )
        drafts[depth], untried[depth] = draft, choices ^ only(ripple)
        depth += 1
        draft = _with_ripple(ripples, hidden, draft, ripple, most_rings)
        if not draft.ringless and not draft.twins:
            if is_fair(ripples, draft.chosen, hidden.fish, budget):
                return MADE, without_spares(ripples, draft.chosen, hidden.fish, draws, budget)
            if is_spent(budget):
                break
            failure = UNFAIR
        choices = _scarcest_need(hidden, reach, draft)
    return STEP_LIMIT, nothing()


@kernel
def _map_reach(ripples: Ripples, hidden: Hidden, reach: _Reach) -> None:
    for tile in members(ripples.water):
        reach.on_ring[tile], reach.inside[tile] = nothing(), nothing()
    for ripple in members(hidden.possible):
        for tile in members(ripples.ring[ripple] & ripples.water):
            reach.on_ring[tile] |= only(ripple)
        for tile in members(ripples.inside[ripple] & ripples.water):
            reach.inside[tile] |= only(ripple)


@kernel
def _with_ripple(ripples: Ripples, hidden: Hidden, draft: _Draft, ripple: int, most_rings: int) -> _Draft:
    ring, owner = ripples.ring[ripple], hidden.owner[ripple]
    touched = ring | ripples.inside[ripple]
    if draft.ringless & only(owner):
        own_twins = draft.untouched
        others_twins = draft.twins
    else:
        own_twins = draft.twins & ripples.ring[lowest(draft.chosen & hidden.owned[owner])]
        others_twins = draft.twins ^ own_twins
    chosen, ringless, allowed = draft.chosen | only(ripple), draft.ringless & ~only(owner), draft.allowed
    if size(chosen) + size(ringless) >= most_rings:
        # The rings that are left must all go to fish that have none.
        for tile in members(hidden.fish ^ ringless):
            allowed &= ~hidden.owned[tile]
    twins = (own_twins & ring) | (others_twins & ~touched)
    return _Draft(chosen, allowed, ringless, draft.untouched & ~touched, twins)


@kernel
def _scarcest_need(hidden: Hidden, reach: _Reach, draft: _Draft) -> Bits:
    """The allowed ripples that meet the need which fewest can. With no need left, any of them may help."""
    choices = draft.allowed
    for tile in members(draft.twins):
        own = hidden.owned[hidden.owner[lowest(reach.on_ring[tile] & draft.chosen)]]
        telling = ((reach.on_ring[tile] ^ own) | reach.inside[tile]) & draft.allowed
        if size(telling) < size(choices):
            choices = telling
    for tile in members(draft.ringless):
        own = hidden.owned[tile] & draft.allowed
        if size(own) < size(choices):
            choices = own
    return choices
