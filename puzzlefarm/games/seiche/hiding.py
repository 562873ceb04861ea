"""The start of every try: hide the fish, and list each ripple that they allow."""

from typing import NamedTuple

from puzzlefarm.games.seiche.rings import Ripples, Words, inside_at, ring_at
from puzzlefarm.kit.bits import CAPACITY, Bits, from_words, lowest, members, nothing, only
from puzzlefarm.kit.draws import Draws, any_member
from puzzlefarm.kit.kernels import Slots, inlined, kernel, slots


class Hidden(NamedTuple):
    """Hidden fish and their possible ripples. A ripple's number is its tile, as that fixes its radius."""

    fish: Bits
    possible: Bits
    radius: Slots[int]
    owner: Slots[int]
    """For each ripple, the tile of the one fish on its ring."""
    owned: Slots[Bits]
    """For each fish's tile, the ripples whose ring it is on."""


@kernel
def hide_fish(water: Bits, count: int, too_close: Words, draws: Draws) -> Bits:
    """`count` fish that keep their distance, or none if the first leave no room for the last."""
    fish, room = nothing(), water
    for _ in range(count):
        if not room:
            return nothing()
        tile = any_member(draws, room)
        fish |= only(tile)
        room &= ~from_words(too_close[tile, 0], too_close[tile, 1])
    return fish


@inlined
def with_ripples(fish: Bits, sites: Words, ripples: Ripples) -> Hidden:
    """Fill `ripples` with all that fit the fish. `sites` holds the tiles that may have each radius."""
    radius, owner, owned = slots(CAPACITY, 0), slots(CAPACITY, 0), slots(CAPACITY, fish)
    possible = _list_ripples(Hidden(fish, nothing(), radius, owner, owned), sites, ripples)
    return Hidden(fish, possible, radius, owner, owned)


@kernel
def _list_ripples(hidden: Hidden, sites: Words, ripples: Ripples) -> Bits:
    """Spread a wave from every fish at once. A tile that one wave reaches alone, and first, has a ripple."""
    possible, unreached = nothing(), ripples.water & ~hidden.fish
    for tile in members(hidden.fish):
        hidden.owned[tile] = nothing()
    for radius in range(1, len(sites)):
        once, twice = nothing(), nothing()
        for tile in members(hidden.fish):
            wave = ring_at(tile, radius)
            twice |= once & wave
            once |= wave
        found = unreached & once & ~twice & from_words(sites[radius, 0], sites[radius, 1])
        for ripple in members(found):
            ripples.ring[ripple] = ring_at(ripple, radius)
            ripples.inside[ripple] = inside_at(ripple, radius)
            owner = lowest(ripples.ring[ripple] & hidden.fish)
            hidden.radius[ripple], hidden.owner[ripple] = radius, owner
            hidden.owned[owner] |= only(ripple)
        possible |= found
        unreached &= ~once
        if not unreached:
            break
    return possible
