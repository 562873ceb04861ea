from collections import Counter

import pytest

from benchmarks.slidesmith import experiment
from puzzlefarm.engine.maker import maker_for
from puzzlefarm.games.slidesmith import game
from tests.puzzlefarm.games.slidesmith import plain
from tests.puzzlefarm.games.slidesmith.puzzles import RECIPES, RULES, check, made, recipe, run

# Tiles, the costs that each round may have, par, bars, and walls in a bar.
PROMISED = {
    "easy": ([3, 3, 3, 3, 3], [{1}, {1, 2}, {1, 2}, {1, 2}, {2}], range(6, 10), {1, 2}, {1, 2}),
    "medium": ([3, 3, 3, 4, 4], [{2}, {2}, {2, 3}, {2, 3}, {2, 3}], range(10, 14), {2, 3}, {2, 3}),
    "hard": ([4, 4, 4, 4, 4], [{2}, {2}, {3}, {3, 4}, {3, 4}], range(13, 16), {4}, {2, 3}),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_the_plain_checker_finds_sampled_runs_fair_fresh_and_as_promised(name):
    tiles, allowed, pars, bar_counts, lengths = PROMISED[name]
    for seed in range(25):
        one = made(name, seed)
        puzzle, grade = one.puzzle.to_dict(), check(one.puzzle).grade
        assert plain.judge(puzzle, one.solution.taps) == (set(), grade["costs"])
        assert all(cost in costs for cost, costs in zip(grade["costs"], allowed, strict=True))
        assert [len("".join(rows).replace(".", "")) for rows in puzzle["patterns"]] == tiles
        bars, frontiers = plain.bars(plain.walls_of(puzzle)), plain.frontiers(puzzle)
        assert puzzle["par"] in pars
        assert len(bars) in bar_counts
        assert set(map(len, bars)) <= lengths
        assert grade["widest_frontier"] == max(map(len, frontiers))
        for round_, pattern in enumerate(puzzle["patterns"], 1):
            assert not any(plain.matches(board, pattern) for board in set().union(*frontiers[:round_]))


@pytest.mark.parametrize("name", RECIPES)
def test_every_seed_gives_a_run_and_every_par_comes_up(name):
    outputs = list(map(maker_for("slidesmith", name).make, range(400)))
    assert all(output.sound for output in outputs)
    assert {output.sound.puzzle.par for output in outputs} == set(PROMISED[name][2])
    assert {outcome for one in outputs for outcome in one.rejections} <= {
        "no-room",
        "no-pattern",
        "wrong-finish",
    }


def test_a_narrow_par_is_met():
    assert {made("medium", seed, min_par=12, max_par=12).puzzle.par for seed in range(30)} == {12}


def test_a_run_made_without_the_fairness_rule_is_a_failed_check_unless_it_is_fair_by_luck():
    maker, counts = maker_for("slidesmith", "easy", changes={"fair": False}), Counter()
    for output in map(maker.make, range(60)):
        counts.update(output.rejections)
        assert output.sound is None or plain.judge(output.sound.record.puzzle)[0] == set()
    assert counts["failed-check"] > 40


def test_perfect_players_miss_par_only_with_the_fairness_rule_off():
    assert experiment({}, runs=40, players=3) == (0, 0)
    assert experiment({"fair": False}, runs=30, players=2)[0] > 0.5


@pytest.mark.slow
def test_a_seed_of_a_hopeless_recipe_ends_long_before_its_cap():
    hopeless = made(tiles=[2] * 5, min_costs=[8] * 5, max_costs=[8] * 5, max_par=40, max_tries=1_000_000)
    assert hopeless.puzzle is None
    assert 0 < sum(hopeless.rejections.values()) < 20_000


def test_a_seed_stops_at_max_tries():
    crowded = made(min_bars=1, max_bars=1, min_bar_length=16, max_bar_length=16, max_tries=7)
    assert crowded.rejections == {"no-room": 7}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"min_costs": [1, 3, 1, 1, 2]}, "round 2"),
        ({"min_par": 10, "max_par": 12}, "par from 6 to 9"),
        ({"min_par": 0, "max_par": 5}, "par from 6 to 9"),
        ({"min_bars": 3}, "above max_bars, 2"),
        ({"min_bar_length": 3}, "above max_bar_length, 2"),
        ({"min_bars": 0}, "touches the rim"),
        ({"min_bars": 9, "max_bars": 9, "min_bar_length": 2}, "room for 16 walls"),
    ],
)
def test_arithmetic_refuses_a_recipe(changes, words):
    assert words in game.impossible(recipe(**changes), RULES)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({}, None),
        ({"tiles": [4, 4, 4, 4, 3]}, "its patterns have [4, 4, 4, 4, 4] tiles"),
        ({"max_costs": [2, 2, 3, 3, 4]}, "its rounds cost [2, 2, 3, 4, 3]"),
        ({"max_par": 13}, "its par is 14"),
        ({"min_bars": 3, "max_bars": 3}, "it has 4 bars"),
        ({"min_bar_length": 3}, "its bars have [2, 2, 2, 2] walls"),
    ],
)
def test_a_run_outside_a_bound_is_off_the_recipe(changes, words):
    assert game.off_recipe(recipe("hard", **changes), run(), check(run())) == words
