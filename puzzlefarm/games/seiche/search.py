"""The tuned way to build: hold as many ripples as a pond may have, and swap them one at a time.

A *twin* is an open tile on just the same rings as a fish, and so a second answer. A swap takes one ripple
off, scores every ripple that could take its place by the twins that it would leave, and puts on one of the
best. A fish that is left on no ring may move to the new one. The counter and the reader run only when no
twin is left.
"""

from typing import NamedTuple

from puzzlefarm.games.seiche.constants import MADE, TOO_MANY_RINGS, UNFAIR
from puzzlefarm.games.seiche.fairness import is_fair, without_spares
from puzzlefarm.games.seiche.placement import Draft, Spacing, waves
from puzzlefarm.games.seiche.rings import Ripples, inside_at, put, ring_at
from puzzlefarm.kit.bits import CAPACITY, Bits, bits_at, lowest, members, nothing, only, size
from puzzlefarm.kit.budget import Budget, is_spent, spend
from puzzlefarm.kit.draws import Draws, any_member, below
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import Slots, slots

_SWAPS_A_RIPPLE = 8

# A greedier search is faster, but makes the same few corners again and again, and so more lookalikes.
_TWIN_COST = 256
_MOST_LUCK = 2 * _TWIN_COST
_FISH_STAYS_ONE_IN = 4


class _Rest(NamedTuple):
    """The pond without the ripple that is being swapped."""

    fish: Bits
    """Those that are still on a ring."""
    untouched: Bits
    """The water that is neither on a ring nor inside one."""
    twins: Bits
    a_ring_of: Slots[Bits]
    """For each fish's tile, a ring that it is on. The twins on that ring are its own."""


class _Swap(NamedTuple):
    cost: int
    twins: int
    tile: int
    radius: int


@kernel
def search(
    ripples: Ripples, full: Draft, most_rings: int, spacing: Spacing, draws: Draws, budget: Budget
) -> tuple[int, Draft]:
    """The try's outcome and its pond, starting from hidden fish with every ripple that they allow."""
    held, a_ring_of = slots(CAPACITY, 0), slots(CAPACITY, nothing())
    fish, chosen = full.fish, _deal(ripples, full, most_rings, held, draws)
    if not chosen:
        return UNFAIR, full
    count, failure, worth_reading = size(chosen), TOO_MANY_RINGS, True
    for turn in range(_SWAPS_A_RIPPLE * count + 1):
        if worth_reading and is_fair(ripples, chosen, fish, budget):
            return MADE, Draft(fish, without_spares(ripples, chosen, fish, draws, budget))
        if turn == _SWAPS_A_RIPPLE * count or is_spent(budget):
            break
        old = held[turn % count]
        chosen ^= only(old)
        rest = _survey(ripples, chosen, fish, a_ring_of)
        room = _room_for(fish ^ rest.fish, rest, spacing, draws)
        swap = _best_swap(rest, chosen, room, spacing, draws, budget)
        worth_reading = swap.twins == 0 and (swap.tile != old or swap.radius != ripples.radius[old])
        put(ripples, swap.tile, swap.tile, swap.radius)
        held[turn % count] = swap.tile
        chosen |= only(swap.tile)
        if room:
            fish = rest.fish | only(any_member(draws, room & ripples.ring[swap.tile]))
        if swap.twins == 0:
            failure = UNFAIR
    return failure, full


@kernel
def _deal(ripples: Ripples, full: Draft, most_rings: int, held: Slots[int], draws: Draws) -> Bits:
    """Random ripples to start from: one for each fish, then any. None if some fish can have none."""
    chosen, ringless = nothing(), full.fish
    for place in range(max(size(full.fish), min(most_rings, size(full.ripples)))):
        choices = full.ripples & ~chosen
        if ringless:
            owner = only(any_member(draws, ringless))
            ringless ^= owner
            for ripple in members(choices):
                choices &= ~nothing() if ripples.ring[ripple] & owner else ~only(ripple)
            if not choices:
                return nothing()
        held[place] = any_member(draws, choices)
        chosen |= only(held[place])
    return chosen


@kernel
def _survey(ripples: Ripples, chosen: Bits, fish: Bits, a_ring_of: Slots[Bits]) -> _Rest:
    ringed, untouched, twins = nothing(), ripples.water, nothing()
    for ripple in members(chosen):
        ring = ripples.ring[ripple]
        touched, owner = ring | ripples.inside[ripple], lowest(ring & fish)
        own = twins & a_ring_of[owner] if ring & ringed else untouched
        twins = _twins_left(twins, own, ring, touched)
        a_ring_of[owner] = ring
        ringed |= ring & fish
        untouched &= ~touched
    return _Rest(ringed, untouched, twins & ~ringed, a_ring_of)


@kernel
def _twins_left(twins: Bits, own: Bits, ring: Bits, touched: Bits) -> Bits:
    """A new ring keeps the twins of its `own` fish that are on it, and others' that it does not touch."""
    return own & ring | twins & ~own & ~touched


@kernel
def _room_for(ringless: Bits, rest: _Rest, spacing: Spacing, draws: Draws) -> Bits:
    """Where the fish that lost its ring may be next. Nowhere, if there is no such fish."""
    if not ringless or below(draws, _FISH_STAYS_ONE_IN) == 0:
        return ringless
    room = rest.untouched
    for tile in members(rest.fish):
        room &= ~bits_at(spacing.too_close, tile)
    return room


@kernel
def _best_swap(
    rest: _Rest, chosen: Bits, room: Bits, spacing: Spacing, draws: Draws, budget: Budget
) -> _Swap:
    """A ripple for a fish in `room`, or else one more for any fish. The one just taken off is among them."""
    best, barred = _Swap(_TWIN_COST * CAPACITY + _MOST_LUCK, 0, 0, 0), rest.fish | chosen
    for radius in range(1, len(spacing.sites)):
        reached, by_one = waves(rest.fish, radius)
        sites = bits_at(spacing.sites, radius) & ~barred & (~reached if room else by_one)
        spend(budget, size(rest.fish) + 3 * size(sites) + 3)
        for tile in members(sites):
            ring, touched = ring_at(tile, radius), inside_at(tile, radius + 1)
            if room:
                twins = size(_twins_left(rest.twins, rest.untouched, ring, touched)) - 1
                twins = twins if ring & room else 2 * CAPACITY
            else:
                own = rest.twins & rest.a_ring_of[lowest(ring & rest.fish)]
                twins = size(_twins_left(rest.twins, own, ring, touched))
            cost = _TWIN_COST * twins + below(draws, _MOST_LUCK)
            if cost < best.cost:
                best = _Swap(cost, twins, tile, radius)
        barred |= reached
    return best
