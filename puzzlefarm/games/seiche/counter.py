"""Counts solutions by depth-first backtracking, with the minimum-remaining-values heuristic.

This is an exact cover problem: each ring needs exactly one fish, and a fish serves every ring through its
tile. A ring that has no fish yet is *waiting*. The search branches on the waiting ring with the fewest open
tiles, and keeps its own stack, with one `_Branch` for each depth.
"""

from typing import NamedTuple

from puzzlefarm.games.seiche.rings import Board
from puzzlefarm.kit.bits import CAPACITY, Bits, less_lowest, none_of, size
from puzzlefarm.kit.budget import Budget, is_spent, spend
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.slots import slots


class Layouts(NamedTuple):
    """How many layouts of fish were found, and the first two of them."""

    found: int
    first: Bits
    second: Bits


class _Branch(NamedTuple):
    open: Bits
    fish: Bits
    choices: Bits
    """The tiles that are still to be tried for the next fish."""


@kernel
def count_solutions(board: Board, open_tiles: Bits, crowded: bool, most: int, budget: Budget) -> Layouts:
    """Count the layouts on the open tiles, up to `most`. With `crowded`, a ring may hold several fish."""
    found, first, second = 0, none_of(open_tiles), none_of(open_tiles)
    root = _Branch(open_tiles, none_of(open_tiles), _choices(board, open_tiles, none_of(open_tiles), crowded))
    branches = slots(CAPACITY, root)
    branches[0], depth = root, 0
    while depth >= 0 and found < most and not is_spent(budget):
        open_tiles, fish, choices = branches[depth]
        if not choices:
            depth -= 1
            continue
        spend(budget, 2 * board.ring_count)
        tile = choices ^ less_lowest(choices)
        open_tiles ^= tile
        branches[depth] = _Branch(open_tiles, fish, choices ^ tile)
        fish |= tile
        if depth + 1 < board.fish_count:
            if not crowded:
                open_tiles &= ~_rings_through(board, tile)
            depth += 1
            branches[depth] = _Branch(open_tiles, fish, _choices(board, open_tiles, fish, crowded))
        elif _no_ring_waits(board, fish):
            found += 1
            if found == 1:
                first = fish
            elif found == 2:
                second = fish
    return Layouts(found, first, second)


@kernel
def _choices(board: Board, open_tiles: Bits, fish: Bits, crowded: bool) -> Bits:
    """Return the tiles to try for the next fish, or no tiles at a dead end.

    They are the open tiles of the waiting ring that has the fewest, or all open tiles if no ring is waiting.
    """
    # Each ring's count of open tiles is packed with its index, so that finding the least needs no branch.
    fewest, waiting = CAPACITY * CAPACITY, 0
    for index in range(board.ring_count):
        waits = not board.rings[index] & fish
        count = size(board.rings[index] & open_tiles) if waits else CAPACITY
        fewest, waiting = min(fewest, count * CAPACITY + index), waiting + waits
    choices = open_tiles & board.rings[fewest % CAPACITY] if waiting else open_tiles
    each_fish_has_a_ring = crowded or waiting >= board.fish_count - size(fish)
    return choices if each_fish_has_a_ring else none_of(choices)


@kernel
def _rings_through(board: Board, tile: Bits) -> Bits:
    tiles = none_of(tile)
    for index in range(board.ring_count):
        if board.rings[index] & tile:
            tiles |= board.rings[index]
    return tiles


@kernel
def _no_ring_waits(board: Board, fish: Bits) -> bool:
    waiting = 0
    for index in range(board.ring_count):
        waiting += not board.rings[index] & fish
    return waiting == 0
