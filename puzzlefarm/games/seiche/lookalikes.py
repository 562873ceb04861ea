"""Ponds that share most of their fish and most of their ripples under some motion.

A pond's index keys are subsets of its fish, hashed so that no motion changes them. Two alike ponds share
enough fish to hold a subset that both have listed; `_subsets` says which those are.
"""

from functools import cache, lru_cache
from itertools import combinations
from math import comb, floor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.games.seiche.model import LONGEST_SIDE, MOST_TILES, Puzzle, Rules, Solution, exactly
from puzzlefarm.games.seiche.tiles import CELLS, tiles_of
from puzzlefarm.kit.bits import CAPACITY, Bits, Words, from_words, members, nothing, only, size
from puzzlefarm.kit.draws import mix
from puzzlefarm.kit.kernels import entry_kernel, inlined, kernel
from puzzlefarm.kit.motions import RECTANGLE_MOTIONS
from puzzlefarm.kit.slots import Slots, slots

TRAIT_BYTES = 40
"""Five little-endian words: 256 × height + width, then two for the fish and two for the ripples' tiles."""

_WORDS = TRAIT_BYTES // 8
_MOTIONS = len(RECTANGLE_MOTIONS)
_LARGEST_SUBSET = 4
_FEW_FISH = 10
_MOST_SUBSETS = 400
_NO_FISH = CAPACITY - 1
"""Pads a subset to the largest size."""
_FISH_BITS, _RIPPLE_BITS = (
    [[tiles_of([(row, column)]) << start for column in range(LONGEST_SIDE)] for row in range(LONGEST_SIDE)]
    for start in (64, 192)
)


class PondLookalikes:
    def traits(self, puzzle: Puzzle, solution: Solution) -> bytes:
        """A ripple's radius is left out: in a sound pond it is the distance to the nearest fish."""
        words = len(puzzle.water) << 8 | len(puzzle.water[0])
        for row, column in solution.fish:
            words |= _FISH_BITS[row][column]
        for row, column, _ in puzzle.ripples:
            words |= _RIPPLE_BITS[row][column]
        return words.to_bytes(TRAIT_BYTES, "little")

    def keys(self, traits: bytes, rules: Rules) -> NDArray[np.int64]:
        subsets = _subsets(int.from_bytes(traits[8:24], "little").bit_count(), rules.alike_share)
        keys = np.empty(len(subsets), np.int64)
        _hash_subsets(traits, _landings(traits[1], traits[0]), subsets, keys)
        return keys

    def any_alike(self, traits: bytes, others: NDArray[np.uint8], rules: Rules) -> bool:
        if others.shape[1] != TRAIT_BYTES:
            raise ValueError(f"A pond's traits take {TRAIT_BYTES} bytes, not {others.shape[1]}.")
        return _any_alike(
            traits, others.view("<u8"), _landings(traits[1], traits[0]), _enough(rules.alike_share)
        )


@cache
def _landings(height: int, width: int) -> NDArray[np.int64]:
    """For each motion, where each tile lands. Tiles off the board stay put."""
    landings = np.tile(np.arange(CAPACITY, dtype=np.int64), (_MOTIONS, 1))
    for index, motion in enumerate(RECTANGLE_MOTIONS):
        for tile, cell in enumerate(CELLS):
            if cell[0] < height and cell[1] < width:
                landings[index, tile] = CELLS.index(motion.of_cell(cell, height, width))
    return landings


@lru_cache(maxsize=16)
def _enough(share: float) -> NDArray[np.int64]:
    """For each count, the fewest that are more than `share` of it."""
    return np.array([floor(exactly(share) * count) + 1 for count in range(CAPACITY + 1)], np.int64)


@lru_cache(maxsize=256)
def _subsets(count: int, share: float) -> NDArray[np.uint8]:
    """The subsets that a pond of `count` fish lists, as places in its list of fish.

    Of two ponds, the one with more fish sets the size of subset on which they meet. A pond with few fish
    lists all its subsets, in each size that a partner may set. One with many lists only enough to meet a
    partner with few, and the empty subset, on which it meets every other pond with many.
    """
    enough = _enough(share)
    subsets: list[tuple[int, ...]] = []
    if count <= _FEW_FISH:
        partners = [other for other in range(count, MOST_TILES + 1) if enough[other] <= count]
        for length in sorted({_meeting(other, int(enough[other]))[0] for other in partners}):
            subsets.extend(combinations(range(count), length))
    else:
        subsets.append(())
        if enough[count] <= _FEW_FISH:
            length, groups = _meeting(count, int(enough[count]))
            subsets.extend(subset for group in groups for subset in combinations(group, length))
    padded = [subset + (_NO_FISH,) * (_LARGEST_SUBSET - len(subset)) for subset in subsets]
    return np.array(padded, np.uint8).reshape(-1, _LARGEST_SUBSET)


def _meeting(count: int, shared: int) -> tuple[int, list[range]]:
    """A size of subset, and so few groups that any `shared` of `count` fish have that many in one group."""
    for length in range(min(shared, _LARGEST_SUBSET), 1, -1):
        parts = (shared - 1) // (length - 1)
        groups = [range(first, count, parts) for first in range(parts)]
        if sum(comb(len(group), length) for group in groups) <= _MOST_SUBSETS:
            return length, groups
    return 1, [range(count)]


@entry_kernel
def _hash_subsets(
    packed: bytes, landings: NDArray[np.int64], subsets: NDArray[np.uint8], keys: NDArray[np.int64]
) -> None:
    traits = _words_of(packed)
    board = mix(traits[0])
    hashes = slots(CAPACITY, board)
    for motion in range(_MOTIONS):
        for place, tile in enumerate(members(from_words(traits[1], traits[2]))):
            hashes[place] = mix(board + np.uint64(landings[motion, tile]))
        hashes[_NO_FISH] = board
        for subset in range(len(subsets)):
            total = np.uint64(0)
            for place in range(_LARGEST_SUBSET):
                total += hashes[subsets[subset, place]]
            key = np.int64(total)
            if motion == 0 or key < keys[subset]:
                keys[subset] = key


@entry_kernel
def _any_alike(packed: bytes, others: Words, landings: NDArray[np.int64], enough: NDArray[np.int64]) -> bool:
    traits = _words_of(packed)
    for motion in range(_MOTIONS):
        fish = _moved(from_words(traits[1], traits[2]), landings, motion)
        ripples = _moved(from_words(traits[3], traits[4]), landings, motion)
        for other in range(len(others)):
            other_fish = from_words(others[other, 1], others[other, 2])
            if (
                size(fish & other_fish) < enough[max(size(fish), size(other_fish))]
                or others[other, 0] != traits[0]
            ):
                continue
            other_ripples = from_words(others[other, 3], others[other, 4])
            needed = enough[max(size(ripples), size(other_ripples))]
            if size(ripples & other_ripples) >= needed:
                for tile in members(ripples & other_ripples):
                    needed -= _radius(tile, fish) == _radius(tile, other_fish)
                if needed <= 0:
                    return True
    return False


@inlined
def _words_of(packed: bytes) -> Slots[Any]:
    words = slots(_WORDS, np.uint64(0))
    for word in range(_WORDS):
        words[word] = np.uint64(0)
    for place in range(min(len(packed), TRAIT_BYTES)):
        words[place // 8] |= np.uint64(packed[place]) << np.uint64(place % 8 * 8)
    return words


@kernel
def _moved(tiles: Bits, landings: NDArray[np.int64], motion: int) -> Bits:
    moved = nothing()
    for tile in members(tiles):
        moved |= only(landings[motion, tile])
    return moved


@kernel
def _radius(ripple: int, fish: Bits) -> int:
    nearest = CAPACITY
    for tile in members(fish):
        rows, columns = (
            tile // LONGEST_SIDE - ripple // LONGEST_SIDE,
            tile % LONGEST_SIDE - ripple % LONGEST_SIDE,
        )
        nearest = min(nearest, abs(rows) + abs(columns))
    return nearest
