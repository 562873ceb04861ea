"""The reader, which solves as a person would: constraint propagation with failed-literal probing.

Propagation applies four plain rules: ring-has-fish, one-tile-left, counting and last-fish. When they stall, a
round of *what-ifs* assumes each open tile to be a fish and then to be empty. If an assumption propagates to a
contradiction, its opposite is true. What-ifs are never nested, so the reader can get stuck on a pond that has
one solution. A pond is *fair* if it has one solution and the reader finds it.
"""

from typing import NamedTuple

from puzzlefarm.games.seiche.counter import count_solutions
from puzzlefarm.games.seiche.rings import Board, Ripples, board_with
from puzzlefarm.kit.bits import Bits, members, none_of, only, several, size
from puzzlefarm.kit.budget import Budget, is_spent, spend
from puzzlefarm.kit.kernels import kernel

Grade = tuple[int, int, int]
"""The score, the rounds of what-ifs and the number of hidden fish."""


class Known(NamedTuple):
    """The tiles that are still open, and those known to hold a fish. All other tiles are empty."""

    open: Bits
    fish: Bits


class Reading(NamedTuple):
    """The reader's result."""

    finished: bool
    fish: Bits
    what_ifs: int
    """The number of rounds of what-ifs that made progress."""
    hidden_fish: int
    """The number of fish that the plain rules had not found before the first what-if."""


@kernel
def propagate(board: Board, known: Known, use_last_fish: bool, budget: Budget) -> tuple[bool, Known]:
    """Apply the plain rules until nothing changes.

    Returns True and the new position, or False and the old one if the rules reach a contradiction.
    """
    open_tiles, fish = known
    while True:  # Each pass but the last closes a tile.
        spend(budget, board.ring_count)
        before, on_every_waiting_ring = open_tiles, ~none_of(fish)
        for index in range(board.ring_count):
            ring = board.rings[index]
            if ring & fish:  # ring-has-fish
                if several(ring & fish):
                    return False, known
                open_tiles &= ~ring
            elif several(ring & open_tiles):
                on_every_waiting_ring &= ring
            elif ring & open_tiles:  # one-tile-left
                fish |= ring & open_tiles
                open_tiles &= ~ring
            else:
                return False, known
        if open_tiles != before:
            continue
        left = board.fish_count - size(fish)
        if left < 0 or size(open_tiles) < left:
            return False, known
        if left == 0:  # counting
            open_tiles = none_of(fish)
        elif left == size(open_tiles):  # counting
            open_tiles, fish = none_of(fish), fish | open_tiles
        elif left == 1 and use_last_fish:  # last-fish
            open_tiles &= on_every_waiting_ring
        if open_tiles == before:
            return True, Known(open_tiles, fish)


@kernel
def without_served(board: Board, open_tiles: Bits, fish: Bits) -> Bits:
    """Return the open tiles that share no ring with a fish."""
    for index in range(board.ring_count):
        if board.rings[index] & fish:
            open_tiles &= ~board.rings[index]
    return open_tiles


@kernel
def lone_tiles(board: Board, open_tiles: Bits) -> Bits:
    """Return each tile that is the only open tile of some ring."""
    lone = none_of(open_tiles)
    for index in range(board.ring_count):
        if size(board.rings[index] & open_tiles) == 1:
            lone |= board.rings[index] & open_tiles
    return lone


@kernel
def round_of_what_ifs(board: Board, known: Known, budget: Budget) -> Known:
    """Probe each open tile both ways, and return the position with all that this proves.

    Every probe starts from `known`, so the order of the tiles cannot affect the result.
    """
    empty, fish = none_of(known.open), none_of(known.open)
    for tile in members(known.open):
        others = known.open ^ only(tile)
        if not propagate(board, Known(others, known.fish | only(tile)), True, budget)[0]:
            empty |= only(tile)
        elif not propagate(board, Known(others, known.fish), True, budget)[0]:
            fish |= only(tile)
    return Known(known.open & ~(empty | fish), known.fish | fish)


@kernel
def read(board: Board, budget: Budget) -> Reading:
    """Alternate propagation and what-ifs until the pond is solved, or the reader is stuck or out of steps."""
    holds, known = propagate(board, Known(board.open, none_of(board.open)), True, budget)
    hidden_fish, what_ifs = board.fish_count - size(known.fish), 0
    while holds and known.open and not is_spent(budget):
        learnt = round_of_what_ifs(board, known, budget)
        if learnt.open == known.open:
            break
        what_ifs += 1
        holds, known = propagate(board, learnt, True, budget)
    return Reading(holds and not known.open, known.fish, what_ifs, hidden_fish)


@kernel
def grade_of(board: Board, reading: Reading) -> Grade:
    score = 10 * board.fish_count + board.ring_count + 2 * reading.what_ifs + reading.hidden_fish
    return score, reading.what_ifs, reading.hidden_fish


@kernel
def is_fair(ripples: Ripples, chosen: Bits, fish: Bits, budget: Budget) -> bool:
    """Return whether `fish` is the only layout for the chosen ripples, and the reader finds it.

    The caller must ensure that every chosen ripple fits these fish.
    """
    board = board_with(ripples, chosen)
    spend(budget, board.ring_count * (1 + board.fish_count))
    # If a fish is on no ring, the counter could find exactly one layout that is not this one.
    if fish & ~board.open or _has_rival_tile(board, fish):
        return False
    return count_solutions(board, board.open, False, 2, budget).found == 1 and read(board, budget).finished


@kernel
def _has_rival_tile(board: Board, fish: Bits) -> bool:
    """Return whether a fish could move to an open tile that is on exactly the same rings.

    This is the commonest cause of a second solution, and is cheaper to find than by counting.
    """
    for tile in members(fish):
        rivals, own = board.open & ~fish, only(tile)
        for index in range(board.ring_count):
            ring = board.rings[index]
            rivals &= ring if ring & own else ~ring
        if rivals:
            return True
    return False
