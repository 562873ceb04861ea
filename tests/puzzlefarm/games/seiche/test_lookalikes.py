from collections import defaultdict
from fractions import Fraction
from functools import cache
from random import Random

import numpy as np
import pytest

from puzzlefarm.games.seiche import game
from puzzlefarm.games.seiche.model import Puzzle, Rules, Solution
from puzzlefarm.kit.cells import all_cells
from tests.puzzlefarm.games.seiche import plain
from tests.puzzlefarm.games.seiche.puzzles import RULES, made

LOOKALIKES = game.lookalikes()
LARGEST = Puzzle(water=("." * 11,) * 11, fish=1, ripples=())


@cache
def crowd():
    """Make ponds of mixed sizes, shapes and fish counts, on boards so small that many are alike."""
    ponds = [one for fish in range(1, 7) for one in made(seeds=35, width=6, height=5, fish=fish)]
    ponds += made(seeds=30, width=5, height=6, fish=4) + made(
        seeds=30, width=6, height=5, fish=4, shape="bay"
    )
    Random(1).shuffle(ponds)
    return [(one, plain.images(one.puzzle.to_dict(), one.solution.fish)) for one in ponds]


def rows_of(traits):
    return np.array([list(one) for one in traits], np.uint8).reshape(-1, 40)


def keys_of(fish, share):
    traits = LOOKALIKES.traits(LARGEST, Solution(fish=tuple(fish)))
    return set(LOOKALIKES.keys(traits, Rules(alike_share=share)).tolist())


@pytest.mark.slow
@pytest.mark.parametrize("share", [0.0, 0.3, 0.5, 0.6, 0.75, 1.0])
def test_the_keys_find_just_what_comparing_all_pairs_finds(share):
    rules, exact, index = Rules(alike_share=share), Fraction(str(share)), defaultdict(set)
    traits = [LOOKALIKES.traits(one.puzzle, one.solution) for one, _ in crowd()]
    alike_pairs = 0
    for number, (_, images) in enumerate(crowd()):
        keys = LOOKALIKES.keys(traits[number], rules).tolist()
        candidates = set().union(*(index[key] for key in keys))
        found = {c for c in candidates if LOOKALIKES.any_alike(traits[number], rows_of([traits[c]]), rules)}
        assert found == {e for e in range(number) if plain.are_alike(images, crowd()[e][1], exact)}
        assert LOOKALIKES.any_alike(traits[number], rows_of(traits[:number]), rules) == bool(found)
        alike_pairs += len(found)
        for key in keys:
            index[key].add(number)
    assert (alike_pairs > 0) == (share < 1)


@pytest.mark.parametrize("share", [0.0, 0.05, 0.1, 0.25, 0.5, 0.6, 0.9])
def test_ponds_that_share_just_enough_fish_share_one_of_a_bounded_set_of_keys(share):
    random = Random(2)
    for most in [*range(1, 25), 36, 60]:
        shared = int(Fraction(str(share)) * most) + 1
        for fewest in {*range(shared, min(most, 12) + 1), most}:
            cells = random.sample(all_cells(11, 11), most + fewest - shared)
            larger, turned = cells[:most], [(10 - row, 10 - column) for row, column in cells[-fewest:]]
            assert keys_of(larger, share) & keys_of(turned, share)
            assert max(len(keys_of(larger, share)), len(keys_of(turned, share))) <= 401


def test_a_six_fish_pond_has_at_most_fifteen_keys():
    assert {len(LOOKALIKES.keys(LOOKALIKES.traits(m.puzzle, m.solution), RULES)) for m in made(seeds=9)} == {
        15
    }


def test_duplicate_keys_are_equal_just_where_size_and_fish_are_under_some_motion():
    keyed = [(game.duplicate_key(one.puzzle, one.solution), images) for one, images in crowd()]
    assert len({key for key, _ in keyed}) < len(keyed)
    for number, (key, images) in enumerate(keyed):
        for other_key, other_images in keyed[:number]:
            assert (key == other_key) == plain.are_duplicates(images, other_images)


def test_twins_move_the_bank_with_the_ripples():
    [one] = made("six-fish-ell", width=8)
    twins = list(game.twins(one.puzzle))
    images = plain.images(one.puzzle.to_dict(), [])
    assert [set(twin.ripples) for twin in twins] == [ripples for _, _, ripples in images]
    assert [twin.water[0][0] + twin.water[-1][-1] for twin in twins] == ["..", "#.", ".#", ".."]
