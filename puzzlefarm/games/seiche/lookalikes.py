"""Finds lookalikes: ponds that share most of their fish and most of their ripples under some motion.

This is a set-similarity join with pigeonhole filtering. A pond's index keys are hashes of small subsets of
its fish, and no motion changes them. Two alike ponds share so many fish that both list some common subset
(see `_subsets`), so only ponds with a common key have to be compared.

A pond's traits are five little-endian 64-bit words:

    word 0                  words 1 and 2       words 3 and 4
    256 × height + width    the fish's tiles    the ripples' tiles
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
_WORDS = TRAIT_BYTES // 8
_MOTIONS = len(RECTANGLE_MOTIONS)
_LARGEST_SUBSET = 4
_FEW_FISH = 10
_MOST_SUBSETS = 400
_NO_FISH = CAPACITY - 1
"""The index that pads a subset to the largest size."""
_FISH_BITS, _RIPPLE_BITS = (
    [[tiles_of([(row, column)]) << start for column in range(LONGEST_SIDE)] for row in range(LONGEST_SIDE)]
    for start in (64, 192)
)


class PondLookalikes:
    """Seiche's implementation of the `Lookalikes` protocol."""

    def traits(self, puzzle: Puzzle, solution: Solution) -> bytes:
        """Pack a pond's traits. Radii are left out, as each is the distance to the nearest fish."""
        words = len(puzzle.water) << 8 | len(puzzle.water[0])
        for row, column in solution.fish:
            words |= _FISH_BITS[row][column]
        for row, column, _ in puzzle.ripples:
            words |= _RIPPLE_BITS[row][column]
        return words.to_bytes(TRAIT_BYTES, "little")

    def keys(self, traits: bytes, rules: Rules) -> NDArray[np.int64]:
        subsets = _subsets(int.from_bytes(traits[8:24], "little").bit_count(), rules.alike_share)
        keys = np.empty(len(subsets), np.int64)
        _hash_subsets(traits, _tile_images(traits[1], traits[0]), subsets, keys)
        return keys

    def any_alike(self, traits: bytes, others: NDArray[np.uint8], rules: Rules) -> bool:
        if others.shape[1] != TRAIT_BYTES:
            raise ValueError(f"A pond's traits take {TRAIT_BYTES} bytes, not {others.shape[1]}.")
        return _any_alike(
            traits, others.view("<u8"), _tile_images(traits[1], traits[0]), _thresholds(rules.alike_share)
        )


@cache
def _tile_images(height: int, width: int) -> NDArray[np.int64]:
    """Return the tile to which each motion takes each tile. Tiles off the board do not move."""
    images = np.tile(np.arange(CAPACITY, dtype=np.int64), (_MOTIONS, 1))
    for index, motion in enumerate(RECTANGLE_MOTIONS):
        for tile, cell in enumerate(CELLS):
            if cell[0] < height and cell[1] < width:
                images[index, tile] = CELLS.index(motion.of_cell(cell, height, width))
    return images


@lru_cache(maxsize=16)
def _thresholds(share: float) -> NDArray[np.int64]:
    """Return, for each count, the least whole number that is more than `share` of it."""
    return np.array([floor(exactly(share) * count) + 1 for count in range(CAPACITY + 1)], np.int64)


@lru_cache(maxsize=256)
def _subsets(count: int, share: float) -> NDArray[np.uint8]:
    """Return the subsets that a pond of `count` fish uses as keys, as indexes into its list of fish.

    Of two alike ponds, the one with more fish decides the size of their common subset. A pond with at most
    `_FEW_FISH` fish lists all its subsets of every size that a partner might decide. A pond with more lists
    only enough subsets to match a partner with few fish. It also lists the empty subset, which matches every
    other pond with many.
    """
    enough = _thresholds(share)
    subsets: list[tuple[int, ...]] = []
    if count <= _FEW_FISH:
        partners = [other for other in range(count, MOST_TILES + 1) if enough[other] <= count]
        for length in sorted({_subset_plan(other, int(enough[other]))[0] for other in partners}):
            subsets.extend(combinations(range(count), length))
    else:
        subsets.append(())
        if enough[count] <= _FEW_FISH:
            length, groups = _subset_plan(count, int(enough[count]))
            subsets.extend(subset for group in groups for subset in combinations(group, length))
    padded = [subset + (_NO_FISH,) * (_LARGEST_SUBSET - len(subset)) for subset in subsets]
    return np.array(padded, np.uint8).reshape(-1, _LARGEST_SUBSET)


def _subset_plan(count: int, shared: int) -> tuple[int, list[range]]:
    """Choose a subset size, and split `count` fish into groups from which to take the subsets.

    There are so few groups that, by the pigeonhole principle, any `shared` fish include a whole subset of one
    group. The size is the largest that needs at most `_MOST_SUBSETS` subsets.
    """
    for length in range(min(shared, _LARGEST_SUBSET), 1, -1):
        parts = (shared - 1) // (length - 1)
        groups = [range(first, count, parts) for first in range(parts)]
        if sum(comb(len(group), length) for group in groups) <= _MOST_SUBSETS:
            return length, groups
    return 1, [range(count)]


@entry_kernel
def _hash_subsets(
    packed: bytes, images: NDArray[np.int64], subsets: NDArray[np.uint8], keys: NDArray[np.int64]
) -> None:
    """Write each subset's key: the least, over the four motions, of the sum of its tiles' hashes."""
    traits = _words_of(packed)
    board = mix(traits[0])
    hashes = slots(CAPACITY, board)
    for motion in range(_MOTIONS):
        for place, tile in enumerate(members(from_words(traits[1], traits[2]))):
            hashes[place] = mix(board + np.uint64(images[motion, tile]))
        hashes[_NO_FISH] = board
        for subset in range(len(subsets)):
            total = np.uint64(0)
            for place in range(_LARGEST_SUBSET):
                total += hashes[subsets[subset, place]]
            key = np.int64(total)
            if motion == 0 or key < keys[subset]:
                keys[subset] = key


@entry_kernel
def _any_alike(packed: bytes, others: Words, images: NDArray[np.int64], enough: NDArray[np.int64]) -> bool:
    traits = _words_of(packed)
    for motion in range(_MOTIONS):
        fish = _moved(from_words(traits[1], traits[2]), images, motion)
        ripples = _moved(from_words(traits[3], traits[4]), images, motion)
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
def _moved(tiles: Bits, images: NDArray[np.int64], motion: int) -> Bits:
    moved = nothing()
    for tile in members(tiles):
        moved |= only(images[motion, tile])
    return moved


@kernel
def _radius(ripple: int, fish: Bits) -> int:
    """Return a ripple's radius, which is the distance to its nearest fish."""
    nearest = CAPACITY
    for tile in members(fish):
        rows = tile // LONGEST_SIDE - ripple // LONGEST_SIDE
        columns = tile % LONGEST_SIDE - ripple % LONGEST_SIDE
        nearest = min(nearest, abs(rows) + abs(columns))
    return nearest
