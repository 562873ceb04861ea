"""Measures the features of a pond, and bounds them for a recipe.

A deduction settles one open tile. Each step of the traced solve makes all the deductions that its technique
offers, so the order of the tiles and rings plays no part, and twins agree.
"""

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.features import Bounds
from puzzlefarm.games.seiche.bounds import most_what_ifs, score_range
from puzzlefarm.games.seiche.constants import CHECK_STEPS
from puzzlefarm.games.seiche.features import TECHNIQUES
from puzzlefarm.games.seiche.model import MOST_TILES, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.seiche.rings import Board, board_with, packed, unpacked
from puzzlefarm.games.seiche.shapes import water_of
from puzzlefarm.games.seiche.solver import Known, lone_tiles, propagate, round_of_what_ifs, without_served
from puzzlefarm.games.seiche.tiles import ripple_sites, water_tiles
from puzzlefarm.kit.bits import Words, nothing, size
from puzzlefarm.kit.budget import Budget, budget_of
from puzzlefarm.kit.features import SolverStep, solve_values, symmetry_of
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.models import Json

_NAMES = tuple(TECHNIQUES)
_RING_HAS_FISH, _COUNTING, _ONE_TILE_LEFT, _LAST_FISH, _WHAT_IF = range(len(_NAMES))


def layout_features(pond: Puzzle, solution: Solution) -> Json:
    height, width = pond.height, pond.width
    radii = [radius for _, _, radius in pond.ripples]
    return {
        "fish": pond.fish,
        "shore_fish": sum(
            row in (0, height - 1) or column in (0, width - 1) for row, column in solution.fish
        ),
        "smallest_radius": min(radii),
        "largest_radius": max(radii),
        "whole_rings": sum(
            radius <= row < height - radius and radius <= column < width - radius
            for row, column, radius in pond.ripples
        ),
        "symmetry": symmetry_of([ripple[:2] for ripple in pond.ripples], height, width),
    }


def solve_features(pond: Puzzle, solution: Solution) -> Json:
    rows = np.empty((MOST_TILES, 2), np.int64)
    count = _trace(*packed(pond), rows)
    steps = [SolverStep(technique, settled, settled) for technique, settled in rows[:count].tolist()]
    return {"hardest": _NAMES[max(step.technique for step in steps)]} | solve_values(_NAMES, steps)


def feature_bounds(recipe: Recipe, rules: Rules) -> Bounds:
    water, fish, rings = water_of(recipe), recipe.fish, recipe.most_rings(rules)
    tiles, rounds = water_tiles(water), most_what_ifs(recipe)
    if recipe.max_what_ifs is not None:
        rounds = min(rounds, recipe.max_what_ifs)
    lowest, highest = score_range(recipe, rules)
    if recipe.max_score is not None:
        highest = min(highest, recipe.max_score)
    sites = ripple_sites(len(water), len(water[0]), recipe.ring_share(rules))
    radii = 1, max((radius for radius, site in enumerate(sites) if site & tiles), default=1)
    # No tile of a ripple is open, and there are at least as many ripples as fish.
    open_tiles = tiles.bit_count() - fish
    return dict.fromkeys((*_NAMES, "opening", "narrowest"), (0, open_tiles)) | {
        "score": (max(lowest, recipe.min_score), highest),
        "what_ifs": (recipe.min_what_ifs, rounds),
        "hidden_fish": (2 if recipe.min_what_ifs else 0, fish if rounds else 0),
        "rings": (fish, rings),
        "fish": (fish, fish),
        "shore_fish": (0, fish),
        "smallest_radius": radii,
        "largest_radius": radii,
        "whole_rings": (fish if recipe.ring_share(rules) == 1 else 0, rings),
        "hardest": (
            _NAMES[_WHAT_IF if recipe.min_what_ifs else _COUNTING],
            _NAMES[_WHAT_IF if rounds else _LAST_FISH],
        ),
        "counting": (0, fish),
        "one-tile-left": (0, fish),
        "what-if": (recipe.min_what_ifs, open_tiles if rounds else 0),
        "deductions": (fish, open_tiles),
        "hardest_at": (0, 99),
    }


@entry_kernel
def _trace(water: Words, fish_count: int, places: bytes, rows: NDArray[np.int64]) -> int:
    """Write each step's technique and the number of tiles that it settles. Return the number of steps."""
    ripples, shown = unpacked(water, fish_count, places)
    board, budget = board_with(ripples, shown), budget_of(CHECK_STEPS)
    known, count = Known(board.open, nothing()), 0
    while known.open:
        technique, learnt = _step(board, known, budget)
        if learnt.open == known.open:
            break
        rows[count, 0], rows[count, 1] = technique, size(known.open ^ learnt.open)
        known, count = learnt, count + 1
    return count


@kernel
def _step(board: Board, known: Known, budget: Budget) -> tuple[int, Known]:
    """Apply the first technique that helps, in the order that hints follow."""
    waiting, left = without_served(board, known.open, known.fish), board.fish_count - size(known.fish)
    if waiting != known.open:
        return _RING_HAS_FISH, Known(waiting, known.fish)
    if size(waiting) == left > 1:
        return _COUNTING, Known(nothing(), known.fish | waiting)
    lone = lone_tiles(board, waiting)
    if lone:
        return _ONE_TILE_LEFT, Known(waiting ^ lone, known.fish | lone)
    if left == 1:
        return _LAST_FISH, propagate(board, known, True, budget)[1]
    return _WHAT_IF, round_of_what_ifs(board, known, budget)
