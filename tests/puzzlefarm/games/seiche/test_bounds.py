import pytest

from puzzlefarm.games.seiche import game
from puzzlefarm.games.seiche.model import Rules
from tests.puzzlefarm.games.seiche import plain
from tests.puzzlefarm.games.seiche.puzzles import RULES, made, recipe


@pytest.mark.parametrize(
    ("changes", "rules", "words"),
    [
        ({"fish": 9}, RULES, "max_rings is 8"),
        ({"width": 4, "height": 4}, RULES, "at most 4 fish"),
        ({}, Rules(fish_gap=4), "at most 4 fish"),
        ({"mask": ["####"] * 4, "fish": 1}, RULES, "there are 0"),
        ({"mask": ["....", ".##.", ".##.", "...."], "fish": 1, "whole_rings": True}, RULES, "only 0 tiles"),
        ({"shape": "pools", "width": 4, "height": 4, "fish": 1}, RULES, "at least 5"),
        ({"min_score": 75, "max_score": 74}, RULES, "above max_score"),
        ({"min_what_ifs": 2, "max_what_ifs": 1}, RULES, "above max_what_ifs"),
        ({"max_score": 65}, RULES, "at least 66"),
        ({"max_score": 69, "min_what_ifs": 1}, RULES, "at least 70"),
        ({"min_score": 69, "max_what_ifs": 0}, RULES, "at most 68"),
        ({"min_score": 500}, RULES, "at most 160"),
        ({"fish": 1, "min_what_ifs": 1}, RULES, "more than 0"),
        ({"fish": 1, "teaches": "empty-inside"}, RULES, "two fish"),
        ({"fish": 1, "teaches": "one-fish-a-ring"}, RULES, "two fish"),
        ({"fish": 1, "teaches": "counting"}, RULES, "two fish"),
        ({"fish": 1, "teaches": "what-if"}, RULES, "two fish"),
        ({"fish": 2, "teaches": "what-if", "max_what_ifs": 0}, RULES, "needs one"),
        ({"fish": 3, "teaches": "what-if", "min_what_ifs": 2}, RULES, "more than 1"),
        ({"fish": 3, "teaches": "counting", "min_what_ifs": 1}, RULES, "more than 0"),
    ],
)
def test_an_impossible_recipe_is_refused_with_the_reason_and_indeed_makes_nothing(changes, rules, words):
    assert words in game.impossible(recipe(**changes), rules)
    if changes.get("shape") != "pools":
        assert made(rules=rules, max_tries=100, **changes)[0].puzzle is None


@pytest.mark.parametrize("fish", [1, 2, 4, 7])
def test_a_recipe_that_some_pond_meets_is_never_called_impossible(fish):
    for one in made(seeds=40, fish=fish):
        grade = game.check(one.puzzle, RULES, None, 2).grade
        exact = {f"{end}_{key}": grade[key] for end in ("min", "max") for key in ("score", "what_ifs")}
        assert (
            game.impossible(recipe(fish=fish, max_extra_rings=grade["rings"] - fish, **exact), RULES) is None
        )


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"width": 8}, "not 7×8"),
        ({"shape": "bay"}, "another shape"),
        ({"fish": 5}, "6 fish, not 5"),
        ({"min_score": 100}, "min_score is 100"),
        ({"max_score": 60}, "max_score is 60"),
        ({"min_what_ifs": 20}, "min_what_ifs is 20"),
        ({"max_what_ifs": 0}, "max_what_ifs is 0"),
        ({"max_extra_rings": 0}, "max_extra_rings is 0"),
        ({"whole_rings": True}, "not whole"),
        ({"teaches": "last-fish"}, "does not teach"),
    ],
)
def test_off_recipe_names_the_bound_that_a_pond_misses(changes, words):
    [one] = made(min_what_ifs=1)
    assert words in game.off_recipe(recipe(**changes), one.puzzle, game.check(one.puzzle, RULES, None, 2))


def test_a_pond_is_on_a_teaching_recipe_just_if_it_needs_the_rule():
    seen = set()
    for one in made("two-fish", 150):
        shown, finding = one.puzzle.to_dict(), game.check(one.puzzle, RULES, None, 2)
        for lesson, layouts in [
            ("empty-inside", plain.layouts(shown, 2, fish_may_be_inside=True)),
            ("one-fish-a-ring", plain.layouts_if_rings_may_hold_several(shown)),
        ]:
            teaches = game.off_recipe(recipe("two-fish", teaches=lesson), one.puzzle, finding) is None
            assert teaches == (len(layouts) > 1)
            seen.add((lesson, teaches))
    assert len(seen) == 4
