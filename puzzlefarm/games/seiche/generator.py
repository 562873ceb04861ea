"""Generates ponds by rejection sampling.

Each try hides the fish at random, chooses ripples by the recipe's method (search.py or prune.py), and grades
the pond. A seed returns the first pond that meets the recipe.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.game import Made
from puzzlefarm.games.seiche import constants
from puzzlefarm.games.seiche.model import LONGEST_SIDE, MOST_TILES, Puzzle, Recipe, Rules, Solution
from puzzlefarm.games.seiche.placement import Draft, Spacing, hide_fish, set_every_ripple
from puzzlefarm.games.seiche.prune import prune
from puzzlefarm.games.seiche.rings import Board, blank_ripples, board_with
from puzzlefarm.games.seiche.search import search
from puzzlefarm.games.seiche.shapes import water_of
from puzzlefarm.games.seiche.solver import Grade, grade_of, read
from puzzlefarm.games.seiche.teaching import LESSONS, teaches
from puzzlefarm.games.seiche.tiles import CELLS, cells_of, ripple_sites, tiles_of, water_tiles
from puzzlefarm.kit.bits import Bits, Words, as_words, bits_at, members, nothing, size
from puzzlefarm.kit.budget import Budget, budget_of, is_spent, spend, steps_left
from puzzlefarm.kit.draws import draws_for_try
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.rejections import Tally, blank_tally, rejections_in
from puzzlefarm.kit.stream import Stream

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


class _KernelInputs(NamedTuple):
    """The arguments of `_run_tries` that are the same for every seed of a recipe."""

    wanted: _Wanted
    water: Words
    too_close: Words
    sites: Words


def generate(recipe: Recipe, rules: Rules, stream: Stream) -> Made[Puzzle, Solution]:
    """Run one seed's tries, and return its rejections, with the pond and solution if one was made."""
    tally, places = blank_tally(constants.OUTCOME_NAMES), np.empty((MOST_TILES, 3), np.int64)
    inputs = _kernel_inputs(recipe, rules)
    fish, rings, (score, what_ifs, hidden_fish) = _run_tries(np.uint64(stream.key), *inputs, tally, places)
    rejections = rejections_in(tally, constants.OUTCOME_NAMES)
    if not fish:
        return Made(rejections)
    pond = Puzzle(
        water=water_of(recipe), fish=recipe.fish, ripples=tuple(map(tuple, places[:rings].tolist()))
    )
    known = {"score": score, "what_ifs": what_ifs, "hidden_fish": hidden_fish, "rings": rings}
    return Made(rejections, pond, Solution(fish=cells_of(fish)), known=known)


@lru_cache(maxsize=64)
def _kernel_inputs(recipe: Recipe, rules: Rules) -> _KernelInputs:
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
    too_close = (
        tiles_of(other for other in CELLS if abs(other[0] - row) < gap and abs(other[1] - column) < gap)
        for row, column in CELLS
    )
    tiles = water_tiles(water)
    sites = [site & tiles for site in ripple_sites(len(water), len(water[0]), recipe.ring_share(rules))]
    while sites and not sites[-1]:
        sites.pop()
    return _KernelInputs(wanted, as_words([tiles]), as_words(too_close), as_words(sites))


@entry_kernel
def _run_tries(
    key: np.uint64,
    wanted: _Wanted,
    water: Words,
    too_close: Words,
    sites: Words,
    tally: Tally,
    places: NDArray[np.int64],
) -> tuple[Bits, int, Grade]:
    """Run tries until one makes a pond, and count the rejected ones in `tally`.

    Writes each ripple's row, column and radius to `places`. Returns the fish, the number of ripples and the
    grade, or no fish if every try failed.
    """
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
            for index, tile in enumerate(members(draft.ripples)):
                places[index, 0], places[index, 1] = divmod(tile, LONGEST_SIDE)
                places[index, 2] = ripples.radius[tile]
            return draft.fish, size(draft.ripples), grade
        tally[outcome] += 1
        spent = constants.TRY_STEPS - steps_left(budget)
        spend(seed_budget, _STEPS_A_TILE * (1 + size(ripples.water)) + spent)
        if is_spent(seed_budget):
            break
    return nothing(), 0, grade


@kernel
def _outcome_of(board: Board, grade: Grade, wanted: _Wanted, budget: Budget) -> int:
    """Return MADE if a fair pond has the recipe's difficulty and lesson, or else why it is rejected."""
    score, what_ifs, _ = grade
    if score < wanted.min_score or what_ifs < wanted.min_what_ifs:
        return constants.TOO_EASY
    if score > wanted.max_score or what_ifs > wanted.max_what_ifs:
        return constants.TOO_HARD
    return constants.MADE if teaches(board, wanted.lesson, budget) else constants.NO_LESSON
