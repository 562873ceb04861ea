"""The reader: solves a pond as a person would, with four plain rules and what-ifs one step deep."""

from typing import NamedTuple

from puzzlefarm.games.seiche.rings import Board
from puzzlefarm.kit.bits import Bits, members, nothing, only, several, size
from puzzlefarm.kit.budget import Budget, is_spent, spend
from puzzlefarm.kit.kernels import kernel


class Known(NamedTuple):
    """A position. Tiles in neither set are empty."""

    open: Bits
    fish: Bits


class Reading(NamedTuple):
    finished: bool
    fish: Bits
    what_ifs: int
    hidden_fish: int


@kernel
def settle(board: Board, known: Known, use_last_fish: bool, budget: Budget) -> tuple[bool, Known]:
    """Follow the plain rules until they change nothing. False comes first if the position breaks."""
    open_tiles, fish = known
    while True:  # Each pass but the last closes a tile.
        spend(budget, board.ring_count)
        before, on_every_waiting_ring = open_tiles, ~nothing()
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
            open_tiles = nothing()
        elif left == size(open_tiles):  # counting
            open_tiles, fish = nothing(), fish | open_tiles
        elif left == 1 and use_last_fish:  # last-fish
            open_tiles &= on_every_waiting_ring
        if open_tiles == before:
            return True, Known(open_tiles, fish)


@kernel
def round_of_what_ifs(board: Board, known: Known, budget: Budget) -> Known:
    """Try each open tile both ways. All start from `known`, so the order of tiles cannot matter."""
    empty, fish = nothing(), nothing()
    for tile in members(known.open):
        others = known.open ^ only(tile)
        if not settle(board, Known(others, known.fish | only(tile)), True, budget)[0]:
            empty |= only(tile)
        elif not settle(board, Known(others, known.fish), True, budget)[0]:
            fish |= only(tile)
    return Known(known.open & ~(empty | fish), known.fish | fish)


@kernel
def read(board: Board, budget: Budget) -> Reading:
    holds, known = settle(board, Known(board.open, nothing()), True, budget)
    hidden_fish, what_ifs = board.fish_count - size(known.fish), 0
    while holds and known.open and not is_spent(budget):
        learnt = round_of_what_ifs(board, known, budget)
        if learnt.open == known.open:
            break
        what_ifs += 1
        holds, known = settle(board, learnt, True, budget)
    return Reading(holds and not known.open, known.fish, what_ifs, hidden_fish)


@kernel
def score_of(board: Board, reading: Reading) -> int:
    return 10 * board.fish_count + board.ring_count + 2 * reading.what_ifs + reading.hidden_fish
