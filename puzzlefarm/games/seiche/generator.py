"""Generates ponds by rejection sampling.

Each try hides the fish at random, chooses ripples by the recipe's method (search.py or prune.py), and grades
the pond. A seed returns the first pond that meets the recipe.
"""

from functools import lru_cache
from struct import iter_unpack
from typing import NamedTuple

import numpy as np

from puzzlefarm.game import Made
from puzzlefarm.games.seiche import constants
from puzzlefarm.games.seiche.constants import OUTCOME_NAMES
from puzzlefarm.games.seiche.model import LONGEST_SIDE, MOST_TILES, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.seiche.placement import Draft, Spacing, hide_fish, set_every_ripple
from puzzlefarm.games.seiche.prune import prune
from puzzlefarm.games.seiche.rings import Board, Ripples, blank_ripples, board_with
from puzzlefarm.games.seiche.search import search
from puzzlefarm.games.seiche.shapes import water_of
from puzzlefarm.games.seiche.solver import Grade, grade_of, read
from puzzlefarm.games.seiche.teaching import LESSONS, teaches
from puzzlefarm.games.seiche.tiles import CELLS, NARROW_SIDE, renumbered, ripple_sites, tiles_of, water_tiles
from puzzlefarm.kit.bits import CAPACITY, Words, as_words, bits_at, capacity, members, size
from puzzlefarm.kit.budget import Budget, budget_of, is_spent, spend, steps_left
from puzzlefarm.kit.cells import all_cells
from puzzlefarm.kit.draws import draws_for_try
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.rejections import Tally, blank_tally, rejections_in
from puzzlefarm.kit.rows import Rows
from puzzlefarm.stream import Stream

_UNBOUNDED = 1 << 30
_STEPS_A_TILE = 20
"""The steps charged, for each tile of water, for hiding the fish and listing their ripples."""


class _Wanted(NamedTuple):
    """A recipe combined with the rule settings, as integers that a kernel can take."""

    fish: int
    most_rings: int
    prunes: int
    lesson: int
    min_score: int
    max_score: int
    min_what_ifs: int
    max_what_ifs: int
    max_tries: int


_Setting = tuple[int, int, int, int, int, int, int, int, int]
"""A `_Wanted` as a plain tuple, which numba passes faster."""


def generate(recipe: Recipe, rules: Rules, stream: Stream) -> Made[Puzzle, Solution]:
    """Run one seed's tries, and return its rejections, with the pond and solution if one was made."""
    water, inputs = _kernel_inputs(recipe, rules)
    tally, fish, ripples = blank_tally(OUTCOME_NAMES), bytearray(2 * recipe.fish), bytearray(3 * MOST_TILES)
    rings, (score, what_ifs, hidden_fish) = _run_tries(np.uint64(stream.key), *inputs, tally, fish, ripples)
    rejections = rejections_in(tally, OUTCOME_NAMES)
    if not rings:
        return Made(rejections)
    pond = Puzzle(water=water, fish=recipe.fish, ripples=tuple(iter_unpack("3B", ripples[: 3 * rings])))
    known = {"score": score, "what_ifs": what_ifs, "hidden_fish": hidden_fish, "rings": rings}
    return Made(rejections, pond, Solution(fish=tuple(iter_unpack("2B", fish))), known=known)


@lru_cache(maxsize=64)
def _kernel_inputs(recipe: Recipe, rules: Rules) -> tuple[Rows, tuple[_Setting, Words, Words, Words]]:
    """Return the water, and the arguments of `_run_tries` that are the same for every seed."""
    wanted = _Wanted(
        fish=recipe.fish,
        most_rings=recipe.most_rings(rules),
        prunes=int(recipe.method == "prune"),
        lesson=LESSONS.index(recipe.teaches),
        min_score=recipe.min_score,
        max_score=_UNBOUNDED if recipe.max_score is None else recipe.max_score,
        min_what_ifs=recipe.min_what_ifs,
        max_what_ifs=_UNBOUNDED if recipe.max_what_ifs is None else recipe.max_what_ifs,
        max_tries=recipe.max_tries,
    )
    water, gap = water_of(recipe), rules.fish_gap
    side = NARROW_SIDE if max(len(water), len(water[0])) <= NARROW_SIDE else LONGEST_SIDE
    too_close = [
        tiles_of(other for other in CELLS if abs(other[0] - row) < gap and abs(other[1] - column) < gap)
        for row, column in all_cells(side, side)
    ]
    tiles = water_tiles(water)
    sites = [site & tiles for site in ripple_sites(len(water), len(water[0]), recipe.ring_share(rules))]
    while sites and not sites[-1]:
        sites.pop()

    def words(sets: list[int]) -> Words:
        return as_words((renumbered(one, side) for one in sets), narrow=side == NARROW_SIDE)

    return water, ((*wanted,), words([tiles]), words(too_close), words(sites))


@entry_kernel
def _run_tries(
    key: np.uint64,
    setting: _Setting,
    water: Words,
    too_close: Words,
    sites: Words,
    tally: Tally,
    fish_out: bytearray,
    ripples_out: bytearray,
) -> tuple[int, Grade]:
    """Run tries until one makes a pond, and count the rejected ones in `tally`.

    Returns the number of ripples, which is 0 if every try failed, and the grade.
    """
    wanted = _Wanted(*setting)
    ripples = blank_ripples(bits_at(water, 0), wanted.fish)
    spacing, seed_budget = Spacing(too_close, sites), budget_of(constants.SEED_STEPS)
    grade = 0, 0, 0
    for number in range(wanted.max_tries):
        draws, budget = draws_for_try(key, number), budget_of(constants.TRY_STEPS)
        fish = hide_fish(ripples.water, wanted.fish, spacing, draws)
        draft = Draft(fish, set_every_ripple(ripples, fish, spacing))
        if not fish:
            outcome = constants.NO_ROOM
        elif wanted.fish > wanted.most_rings:
            outcome = constants.TOO_MANY_RINGS
        elif wanted.prunes:
            outcome, draft = prune(ripples, draft, wanted.most_rings, draws, budget)
        else:
            outcome, draft = search(ripples, draft, wanted.most_rings, spacing, draws, budget)
        if outcome == constants.MADE:
            board = board_with(ripples, draft.ripples)
            grade = grade_of(board, read(board, budget))
            outcome = _outcome_of(board, grade, wanted, budget)
        if is_spent(budget):
            outcome = constants.STEP_LIMIT
        if outcome == constants.MADE:
            _write_out(draft, ripples, fish_out, ripples_out)
            return size(draft.ripples), grade
        tally[outcome] += 1
        spent = constants.TRY_STEPS - steps_left(budget)
        spend(seed_budget, _STEPS_A_TILE * (1 + size(ripples.water)) + spent)
        if is_spent(seed_budget):
            break
    return 0, grade


@kernel
def _write_out(draft: Draft, ripples: Ripples, fish_out: bytearray, ripples_out: bytearray) -> None:
    """Write each fish's row and column, and each ripple's row, column and radius."""
    side = LONGEST_SIDE if capacity(draft.fish) == CAPACITY else NARROW_SIDE
    for index, tile in enumerate(members(draft.fish)):
        fish_out[2 * index], fish_out[2 * index + 1] = divmod(tile, side)
    for index, tile in enumerate(members(draft.ripples)):
        ripples_out[3 * index], ripples_out[3 * index + 1] = divmod(tile, side)
        ripples_out[3 * index + 2] = ripples.radius[tile]


@kernel
def _outcome_of(board: Board, grade: Grade, wanted: _Wanted, budget: Budget) -> int:
    """Return MADE if a fair pond has the recipe's difficulty and lesson, or else why it is rejected."""
    score, what_ifs, _ = grade
    if score < wanted.min_score or what_ifs < wanted.min_what_ifs:
        return constants.TOO_EASY
    if score > wanted.max_score or what_ifs > wanted.max_what_ifs:
        return constants.TOO_HARD
    return constants.MADE if teaches(board, wanted.lesson, budget) else constants.NO_LESSON
