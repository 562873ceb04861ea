"""One seed's tries: hide fish, choose ripples, and keep the first pond that meets the recipe."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlefarm.game import Made
from puzzlefarm.games.seiche import outcomes
from puzzlefarm.games.seiche.hiding import hide_fish, with_ripples
from puzzlefarm.games.seiche.limits import SEED_STEPS, TRY_STEPS
from puzzlefarm.games.seiche.model import Pond, Recipe, Rules, Solution
from puzzlefarm.games.seiche.outcomes import (
    MADE,
    NO_LESSON,
    NO_ROOM,
    STEP_LIMIT,
    TOO_EASY,
    TOO_HARD,
    TOO_MANY_RINGS,
)
from puzzlefarm.games.seiche.prune import prune
from puzzlefarm.games.seiche.rings import Board, Words, lay, no_ripples
from puzzlefarm.games.seiche.search import search
from puzzlefarm.games.seiche.shapes import water_of
from puzzlefarm.games.seiche.solver import read, score_of
from puzzlefarm.games.seiche.teaching import LESSONS, teaches
from puzzlefarm.games.seiche.tiles import CELLS, cells_of, ripple_sites, tiles_of, water_tiles
from puzzlefarm.kit.bits import Bits, as_words, from_words, members, nothing, size
from puzzlefarm.kit.budget import Budget, budget_of, is_spent, spend, steps_left
from puzzlefarm.kit.draws import draws_for_try
from puzzlefarm.kit.kernels import entry_kernel, kernel
from puzzlefarm.kit.stream import Stream

_UNBOUNDED = 1 << 30
_STEPS_A_TILE = 20
"""What hiding the fish and listing their ripples costs, for each tile of water."""


class _Wanted(NamedTuple):
    """A recipe under the rule settings, in numbers alone."""

    fish: int
    most_rings: int
    prunes: int
    lesson: int
    min_score: int
    max_score: int
    min_what_ifs: int
    max_what_ifs: int
    max_tries: int


class _Setting(NamedTuple):
    """All that the tries of a recipe share."""

    wanted: _Wanted
    water: Words
    too_close: Words
    sites: Words


def generate(recipe: Recipe, rules: Rules, stream: Stream) -> Made[Pond, Solution]:
    tally, radii = np.zeros(len(outcomes.NAMES), np.int64), bytearray(len(CELLS))
    fish, chosen = _run_tries(
        np.uint64(stream.key), *_setting(recipe, rules), tally, np.frombuffer(radii, np.uint8)
    )
    counts = enumerate(tally.tolist())
    rejections = {outcomes.NAMES[outcome]: count for outcome, count in counts if count and outcome != MADE}
    if not fish:
        return Made(rejections)
    ripples = tuple([(*CELLS[tile], radii[tile]) for tile in members(chosen)])
    pond = Pond(water=water_of(recipe), fish=recipe.fish, ripples=ripples)
    return Made(rejections, pond, Solution(fish=cells_of(fish)))


@lru_cache(maxsize=64)
def _setting(recipe: Recipe, rules: Rules) -> _Setting:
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
    sites = ripple_sites(len(water), len(water[0]), recipe.ring_share(rules))
    return _Setting(wanted, as_words([water_tiles(water)]), as_words(too_close), as_words(sites))


@entry_kernel
def _run_tries(
    key: np.uint64,
    wanted: _Wanted,
    water: Words,
    too_close: Words,
    sites: Words,
    tally: NDArray[np.int64],
    radii: NDArray[np.uint8],
) -> tuple[Bits, Bits]:
    """The fish and the ripples' tiles, or no tiles. Fills in the outcomes' `tally` and each tile's radius."""
    ripples = no_ripples(from_words(water[0, 0], water[0, 1]), wanted.fish)
    seed_budget = budget_of(SEED_STEPS)
    for number in range(wanted.max_tries):
        draws, budget = draws_for_try(key, number), budget_of(TRY_STEPS)
        fish = hide_fish(ripples.water, wanted.fish, too_close, draws)
        hidden = with_ripples(fish, sites, ripples)
        if not fish:
            outcome, chosen = NO_ROOM, nothing()
        elif wanted.fish > wanted.most_rings:
            outcome, chosen = TOO_MANY_RINGS, nothing()
        elif wanted.prunes:
            outcome, chosen = prune(ripples, hidden, wanted.most_rings, draws, budget)
        else:
            outcome, chosen = search(ripples, hidden, wanted.most_rings, draws, budget)
        if outcome == MADE:
            outcome = _judge(lay(ripples, chosen), wanted, budget)
        if is_spent(budget):
            outcome = STEP_LIMIT
        tally[outcome] += 1
        if outcome == MADE:
            for ripple in members(chosen):
                radii[ripple] = hidden.radius[ripple]
            return fish, chosen
        spend(seed_budget, _STEPS_A_TILE * (1 + size(ripples.water)) + TRY_STEPS - steps_left(budget))
        if is_spent(seed_budget):
            break
    return nothing(), nothing()


@kernel
def _judge(board: Board, wanted: _Wanted, budget: Budget) -> int:
    """The outcome of a try that built a sound pond."""
    reading = read(board, budget)
    score = score_of(board, reading)
    if score < wanted.min_score or reading.what_ifs < wanted.min_what_ifs:
        return TOO_EASY
    if score > wanted.max_score or reading.what_ifs > wanted.max_what_ifs:
        return TOO_HARD
    return MADE if teaches(board, wanted.lesson, budget) else NO_LESSON
