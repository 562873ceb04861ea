"""The `search` method: stochastic local search (min-conflicts with noise) over sets of ripples.

The search holds as many ripples as a pond may have, and swaps them one at a time. Its conflicts are *rivals*:
open tiles on exactly the same rings as a fish, each of which gives a second solution. A swap removes one
ripple, scores every possible replacement by the rivals that it would leave, and adds one of the best. A fish
that is left on no ring may move to the new ring. The counter and the reader, which cost more, run only on the
starting set and when no rival is left.
"""

from typing import NamedTuple

from puzzlefarm.games.seiche.constants import MADE, TOO_MANY_RINGS, UNFAIR
from puzzlefarm.games.seiche.placement import Draft, Spacing, tiles_at_distance
from puzzlefarm.games.seiche.prune import without_spares
from puzzlefarm.games.seiche.rings import Ripples, inside_at, ring_at, set_ripple
from puzzlefarm.games.seiche.solver import is_fair
from puzzlefarm.kit.bits import CAPACITY, Bits, bits_at, lowest, members, none_of, only, size
from puzzlefarm.kit.budget import Budget, is_spent, spend
from puzzlefarm.kit.draws import Draws, any_member, below
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import Slots, slots

_SWAPS_A_RIPPLE = 8

# With less noise the search is faster, but it keeps building the same few corners, and so more lookalikes.
_RIVAL_COST = 256
_MOST_NOISE = 2 * _RIVAL_COST
_FISH_STAYS_ONE_IN = 4


class _Rest(NamedTuple):
    """A summary of the pond without the ripple that is being swapped."""

    fish: Bits
    """The fish that are still on a ring."""
    untouched: Bits
    """The water that is neither on a ring nor inside one."""
    rivals: Bits
    a_ring_of: Slots[Bits]
    """For each fish's tile, one ring through it. The rivals on that ring belong to that fish."""


class _Swap(NamedTuple):
    rivals: int
    tile: int
    radius: int


@kernel
def search(
    ripples: Ripples, full: Draft, most_rings: int, spacing: Spacing, draws: Draws, budget: Budget
) -> tuple[int, Draft]:
    """Return the try's outcome and its pond. `full` holds the fish and every ripple that they allow."""
    held, a_ring_of = slots(CAPACITY, 0), slots(CAPACITY, full.fish)
    fish, chosen = full.fish, _starting_ripples(ripples, full, most_rings, held, draws)
    if not chosen:
        return UNFAIR, full
    count, place, failure, worth_reading = size(chosen), 0, TOO_MANY_RINGS, True
    for turn in range(_SWAPS_A_RIPPLE * count + 1):
        if worth_reading and is_fair(ripples, chosen, fish, budget):
            return MADE, Draft(fish, without_spares(ripples, chosen, fish, draws, budget))
        if turn == _SWAPS_A_RIPPLE * count or is_spent(budget):
            break
        old = held[place]
        chosen ^= only(old)
        rest = _summarize(ripples, chosen, fish, a_ring_of)
        room = _room_for(fish ^ rest.fish, rest, spacing, draws)
        swap = _best_swap(ripples.water, rest, chosen, room, spacing, draws, budget)
        worth_reading = swap.rivals == 0 and (swap.tile != old or swap.radius != ripples.radius[old])
        set_ripple(ripples, swap.tile, swap.tile, swap.radius)
        held[place] = swap.tile
        place = place + 1 if place + 1 < count else 0
        chosen |= only(swap.tile)
        if room:
            fish = rest.fish | only(any_member(draws, room & ripples.ring[swap.tile]))
        if swap.rivals == 0:
            failure = UNFAIR
    return failure, full


@kernel
def _starting_ripples(ripples: Ripples, full: Draft, most_rings: int, held: Slots[int], draws: Draws) -> Bits:
    """Choose random ripples to start from, one for each fish and then any, and list them in `held`.

    Returns no ripples if some fish cannot have one.
    """
    chosen, ringless = none_of(full.ripples), full.fish
    for place in range(max(size(full.fish), min(most_rings, size(full.ripples)))):
        choices = full.ripples & ~chosen
        if ringless:
            owner = ringless & only(any_member(draws, ringless))
            ringless ^= owner
            for ripple in members(choices):
                if not ripples.ring[ripple] & owner:
                    choices ^= only(ripple)
            if not choices:
                return none_of(chosen)
        held[place] = any_member(draws, choices)
        chosen |= only(held[place])
    return chosen


@kernel
def _summarize(ripples: Ripples, chosen: Bits, fish: Bits, a_ring_of: Slots[Bits]) -> _Rest:
    ringed, untouched, rivals = none_of(fish), ripples.water, none_of(fish)
    for ripple in members(chosen):
        ring = ripples.ring[ripple]
        touched, owner = ring | ripples.inside[ripple], lowest(ring & fish)
        own = rivals & a_ring_of[owner] if ring & ringed else untouched
        rivals = _rivals_left(rivals, own, ring, touched)
        a_ring_of[owner] = ring
        ringed |= ring & fish
        untouched &= ~touched
    return _Rest(ringed, untouched, rivals & ~ringed, a_ring_of)


@kernel
def _rivals_left(rivals: Bits, own: Bits, ring: Bits, touched: Bits) -> Bits:
    """Return the rivals that remain once a ring is added.

    Those of the ring's own fish (`own`) remain if they are on it. Others remain if it does not touch them.
    """
    return own & ring | rivals & ~own & ~touched


@kernel
def _room_for(ringless: Bits, rest: _Rest, spacing: Spacing, draws: Draws) -> Bits:
    """Return the tiles where the fish that lost its only ring may go next, or none if no fish did."""
    if not ringless or below(draws, _FISH_STAYS_ONE_IN) == 0:
        return ringless
    room = rest.untouched
    for tile in members(rest.fish):
        room &= ~bits_at(spacing.too_close, tile)
    return room


@kernel
def _best_swap(
    water: Bits, rest: _Rest, chosen: Bits, room: Bits, spacing: Spacing, draws: Draws, budget: Budget
) -> _Swap:
    """Return the ripple that leaves the fewest rivals, give or take some noise.

    If `room` has tiles, the ripple must serve a fish there. Otherwise it may serve any fish. The ripple that
    was just removed is a candidate too.
    """
    # A candidate is packed into one number, which holds its cost, radius, tile and rivals from the highest
    # bits down. Taking the least of those needs no branch, which the processor could not predict.
    best, barred = (_RIVAL_COST * CAPACITY + _MOST_NOISE) << 32, rest.fish | chosen
    for radius in range(1, len(spacing.sites)):
        reached, by_one = tiles_at_distance(water, rest.fish, radius)
        sites = bits_at(spacing.sites, radius) & ~barred & (~reached if room else by_one)
        spend(budget, size(rest.fish) + 3 * size(sites) + 3)
        for tile in members(sites):
            ring, touched = ring_at(water, tile, radius), inside_at(water, tile, radius + 1)
            if room:
                rivals = size(_rivals_left(rest.rivals, rest.untouched, ring, touched)) - 1
                rivals = rivals if ring & room else 2 * CAPACITY
            else:
                own = rest.rivals & rest.a_ring_of[lowest(ring & rest.fish)]
                rivals = size(_rivals_left(rest.rivals, own, ring, touched))
            cost = _RIVAL_COST * rivals + below(draws, _MOST_NOISE)
            best = min(best, cost << 32 | radius << 24 | tile << 16 | rivals)
        barred |= reached
    return _Swap(best & 0xFFFF, best >> 16 & 0xFF, best >> 24 & 0xFF)
