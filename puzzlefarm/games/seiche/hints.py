"""Hints. A hint is the first fish that the reader proves from the player's position, with the reason."""

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.game import Hint
from puzzlefarm.games.seiche.checking import check
from puzzlefarm.games.seiche.constants import CHECK_STEPS
from puzzlefarm.games.seiche.model import Position, Puzzle, Rules
from puzzlefarm.games.seiche.rings import board_with, packed, unpacked
from puzzlefarm.games.seiche.solver import Known, lone_tiles, propagate, round_of_what_ifs, without_served
from puzzlefarm.games.seiche.tiles import CELLS, cells_of, tiles_of
from puzzlefarm.kit.bits import Bits, Words, as_words, bits_at, lowest, nothing, size
from puzzlefarm.kit.budget import budget_of
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.hints import check_position, mistake, no_hint, solved
from puzzlefarm.kit.kernels import entry_kernel
from puzzlefarm.models import Json

_REASONS = (
    ("counting", "The open tiles are just enough for the fish still hiding, so this one has a fish."),
    ("one-tile-left", "Every other tile of this ring is ruled out, which leaves its fish here."),
    ("last-fish", "The last fish must serve all the waiting rings, and only this open tile is on them all."),
    ("what-if", "Ask what if, tile by tile: any choice that leaves this one empty ends by breaking a rule."),
)
_COUNTING, _ONE_TILE_LEFT, _LAST_FISH, _WHAT_IF = range(len(_REASONS))


def hint(pond: Puzzle, position: Position) -> Hint:
    """Point out the player's first mistake or, if there is none, the next fish."""
    check_position(position.fish + position.empty, pond.height, pond.width)
    fish = _solution_fish(pond)
    if wrong := [cell for cell in position.fish if cell not in fish]:
        return mistake("No fish hides here. Take this one back.", wrong[:1])
    if wrong := [cell for cell in position.empty if cell in fish]:
        return mistake("This tile is marked empty, but it is not.", wrong[:1])
    if set(position.fish) == set(fish):
        return solved("Every fish is caught.")
    played = as_words([tiles_of(position.fish), tiles_of(position.empty)])
    reason, proved, ring, ruled_out = _next_fish(*packed(pond), played)
    details: Json = {}
    if reason == _ONE_TILE_LEFT:
        details["ripple"] = list(pond.ripples[ring])
    elif reason == _WHAT_IF:
        details["ruled_out"] = [list(cell) for cell in cells_of(ruled_out)]
    return Hint(*_REASONS[reason], [CELLS[lowest(proved)]], details)


def _solution_fish(pond: Puzzle) -> tuple[Cell, ...]:
    """Return the pond's fish, or raise if the pond is not fair.

    Faults under the rule settings are ignored, because a fair pond can be played whatever they are.
    """
    finding = check(pond, Rules(), None, 2)
    if finding.grade is None or finding.solution is None:
        raise no_hint("pond", finding.problems[0])
    return finding.solution.fish


@entry_kernel
def _next_fish(
    water: Words, fish_count: int, places: NDArray[np.int64], played: Words
) -> tuple[int, Bits, int, Bits]:
    """Find the next fish from `played`, which holds the tiles of the fish caught and the empty tiles.

    Returns the reason, the fish that it proves, the index of the ring (for one-tile-left) and the tiles that
    were ruled out (for what-ifs).
    """
    ripples, shown = unpacked(water, fish_count, places)
    board, budget = board_with(ripples, shown), budget_of(CHECK_STEPS)
    caught = bits_at(played, 0)
    open_tiles = without_served(board, board.open & ~bits_at(played, 1), caught)
    # Whenever counting applies, one-tile-left does too. Prefer counting if it proves several fish.
    if size(open_tiles) == fish_count - size(caught) > 1:
        return _COUNTING, open_tiles, 0, nothing()
    for index in range(board.ring_count):
        if size(board.rings[index] & open_tiles) == 1:
            return _ONE_TILE_LEFT, board.rings[index] & open_tiles, index, nothing()
    known = propagate(board, Known(open_tiles, caught), True, budget)[1]
    if known.fish != caught:
        return _LAST_FISH, known.fish ^ caught, 0, nothing()
    ruled_out = nothing()
    for _ in range(size(open_tiles)):
        learnt = round_of_what_ifs(board, known, budget)
        ruled_out |= known.open & ~learnt.open & ~learnt.fish
        proved = (learnt.fish ^ caught) | lone_tiles(board, learnt.open)
        if proved:
            return _WHAT_IF, proved, 0, ruled_out
        known = learnt
    raise AssertionError("The reader finishes a fair pond from any true position.")
