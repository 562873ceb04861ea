import tomllib
from collections import Counter
from typing import get_args

import pytest

from puzzlefarm.games.seiche import game
from puzzlefarm.games.seiche.model import Rules, Shape
from puzzlefarm.games.seiche.shapes import water_of
from tests.puzzlefarm.games.seiche import plain
from tests.puzzlefarm.games.seiche.puzzles import LOOSE, RULES, made, recipe

BUILT_IN = list(tomllib.loads((game.about.folder / "recipes.toml").read_text()))
SIZES = [(height, width) for height in range(4, 12) for width in range(4, 12)]


def assert_sound(name, seeds, rules=RULES, **changes):
    wanted = recipe(name, **changes)
    assert game.impossible(wanted, rules) is None
    for one in made(name, seeds, rules, **changes):
        pond = one.puzzle.to_dict()
        assert plain.problems(pond, rules) == set()
        assert plain.layouts(pond, 2) == [set(one.solution.fish)]
        finding = game.check(one.puzzle, rules, one.solution, 2)
        assert (finding.problems, finding.solutions, finding.grade) == ((), 1, plain.grade(pond))
        assert game.off_recipe(wanted, one.puzzle, finding) is None


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_plain_checker_passes_the_ponds_of_every_recipe(name):
    assert_sound(name, 12)


@pytest.mark.parametrize("shape", get_args(Shape))
@pytest.mark.parametrize(("height", "width", "fish"), [(4, 5, 2), (11, 4, 4), (6, 9, 5), (11, 11, 6)])
def test_the_plain_checker_passes_ponds_of_other_sizes_and_shapes(shape, height, width, fish):
    assert_sound("six-fish", 3, shape=shape, height=height, width=width, fish=fish)
    assert_sound("six-fish-classic", 1, shape=shape, height=height, width=width, fish=min(fish, 4))


@pytest.mark.parametrize("name", ["five-fish", "six-fish-classic"])
@pytest.mark.parametrize(
    "rules", [Rules(max_rings=7, min_ring_share=0.5), Rules(fish_gap=3, max_rings=10), LOOSE], ids=str
)
def test_ponds_keep_to_changed_rule_settings(name, rules):
    assert_sound(name, 4, rules, fish=5, width=8)


def test_a_typed_mask_takes_the_place_of_size_and_shape():
    mask = ["..#...", "......", "#....#", "......", "...##."]
    assert_sound("six-fish-bay", 5, mask=mask, fish=3)
    assert made("six-fish-bay", mask=mask, fish=3)[0].puzzle.water == tuple(mask)


@pytest.mark.parametrize("shape", get_args(Shape)[1:])
def test_a_shape_is_one_body_of_water_with_some_bank_at_every_size(shape):
    for height, width in SIZES:
        wanted = recipe(shape=shape, height=height, width=width, fish=1)
        if (shape, height, width) == ("pools", 4, 4):
            assert "pools" in game.impossible(wanted, RULES)
            continue
        rows = water_of(wanted)
        assert (len(rows), {len(row) for row in rows}) == (height, {width})
        water = plain.water({"water": rows})
        reached = [min(water)]
        for tile in reached:
            reached.extend(o for o in water if plain.distance(tile, o) == 1 and o not in reached)
        assert height * width / 2 < len(reached) == len(water) < height * width


@pytest.mark.slow
def test_the_classic_recipe_yields_about_one_try_in_twenty():
    outcomes = Counter()
    for one in made("six-fish-classic", 1250):
        outcomes.update(one.rejections, made=1)
    assert outcomes.total() >= 20_000
    assert 0.05 <= outcomes["made"] / outcomes.total() <= 0.065


def test_search_makes_ponds_of_every_difficulty():
    rounds = Counter(game.check(one.puzzle, RULES, None, 2).grade["what_ifs"] for one in made(seeds=2000))
    assert min(rounds[0], rounds[4]) > 20
    assert min(rounds[1], rounds[2], rounds[3]) > 300


@pytest.mark.parametrize(
    ("bounds", "key", "allowed", "outcome"),
    [
        ({"min_score": 77, "max_score": 78}, "score", {77, 78}, "too-easy"),
        ({"max_score": 72}, "score", {67, 68, 71, 72}, "too-hard"),
        ({"min_what_ifs": 3, "max_what_ifs": 3}, "what_ifs", {3}, "too-easy"),
        ({"max_what_ifs": 0}, "what_ifs", {0}, "too-hard"),
    ],
)
def test_bounds_on_the_grade_are_kept(bounds, key, allowed, outcome):
    ponds = made(seeds=20, **bounds)
    assert {game.check(one.puzzle, RULES, None, 2).grade[key] for one in ponds} <= allowed
    assert any(outcome in one.rejections for one in ponds)


def test_a_seed_that_makes_nothing_counts_each_of_its_tries():
    [one] = made(min_what_ifs=30, max_tries=50)
    assert (one.puzzle, one.solution, sum(one.rejections.values())) == (None, None, 50)


def test_a_try_is_rejected_when_the_fish_run_out_of_room():
    [one] = made(rules=Rules(max_rings=16), fish=16, max_tries=20)
    assert one.rejections == {"no-room": 20}


@pytest.mark.slow
def test_a_hopeless_seed_ends_by_its_steps_long_before_its_tries():
    [one] = made("six-fish-classic", width=11, height=11, fish=8, min_what_ifs=30, max_tries=1_000_000)
    assert one.puzzle is None
    assert 0 < sum(one.rejections.values()) < 1000


def test_teach_1_is_solved_by_the_last_fish_rule_and_not_without_it():
    for one in made("teach-1", 40):
        pond = one.puzzle.to_dict()
        start = plain.rings(pond), 1, plain.open_tiles(pond), set()
        assert len(pond["ripples"]) == 2
        assert plain.follow_plain_rules(*start) == (set(), set(one.solution.fish))
        assert plain.follow_plain_rules(*start, last_fish=False)[1] == set()


def test_teach_2_has_several_layouts_once_fish_may_be_inside_rings():
    for one in made("teach-2", 40):
        assert len(plain.layouts(one.puzzle.to_dict(), 2, fish_may_be_inside=True)) == 2


def test_teach_3_has_several_layouts_once_a_ring_may_hold_several_fish():
    for one in made("teach-3", 40):
        assert len(plain.layouts_if_rings_may_hold_several(one.puzzle.to_dict())) > 1


@pytest.mark.parametrize("name", ["teach-1", "teach-2", "teach-3"])
def test_teaching_ponds_have_whole_rings_and_a_lesson(name):
    for one in made(name, 40):
        assert {plain.ring_share(one.puzzle.to_dict(), ripple) for ripple in one.puzzle.ripples} == {1}
    assert game.lesson(recipe(name)).endswith(".")
    assert game.lesson(recipe(name, teaches=None)) is None
