import pytest

from puzzlefarm.engine.filters import all_features, features_of
from puzzlefarm.engine.maker import maker_for
from puzzlefarm.errors import BadInput
from puzzlefarm.games.seiche import game
from puzzlefarm.games.seiche.features import TECHNIQUES
from puzzlefarm.games.seiche.model import Rules
from puzzlefarm.recipes import filtered_name
from tests.puzzlefarm.games.seiche.puzzles import LOOSE, RULES, made, pond, recipe


def features(one, rules=LOOSE):
    found = game.check(one, rules, None, 2)
    assert found.grade
    return all_features(game, one, found.solution, found.grade)


def test_two_crossing_rings_are_solved_by_last_fish_alone():
    # The rings have four tiles each, and share the fish at [1, 2].
    assert features(pond(1, (1, 1, 1), (1, 3, 1), water=(".....",) * 4)) == {
        "score": 12,
        "what_ifs": 0,
        "hidden_fish": 0,
        "rings": 2,
        "fish": 1,
        "shore_fish": 0,
        "smallest_radius": 1,
        "largest_radius": 1,
        "whole_rings": 2,
        "symmetry": "mirror",
        **dict.fromkeys(TECHNIQUES, 0),
        "hardest": "last-fish",
        "last-fish": 7,
        "deductions": 7,
        "opening": 7,
        "narrowest": 7,
        "hardest_at": 0,
    }


def test_a_fish_that_empties_a_tile_leads_to_the_next_fish():
    # [0, 1] is alone on the first ring. It serves the second too, which empties [0, 3] for the third.
    water = (".....", "####.", "#####", "#####")
    values = features(pond(2, (0, 0, 1), (0, 2, 1), (0, 4, 1), water=water))
    assert [values[name] for name in TECHNIQUES] == [1, 0, 2, 0, 0]
    assert (values["hardest"], values["shore_fish"], values["whole_rings"]) == ("one-tile-left", 2, 0)


@pytest.mark.parametrize(
    ("name", "changes", "rules"),
    [
        *((name, {}, RULES) for name in ("one-fish", "two-fish", "six-fish", "seven-fish", "six-fish-bay")),
        *((f"teach-{lesson}", {}, RULES) for lesson in (1, 2, 3, "one-tile", "what-if", "counting")),
        ("three-fish", {"method": "prune", "max_what_ifs": 0}, RULES),
        ("four-fish", {"min_what_ifs": 2, "min_score": 53, "max_score": 55}, RULES),
        ("three-fish", {"width": 11, "height": 4}, Rules(min_ring_share=0.0, fish_gap=1)),
    ],
)
def test_features_agree_with_the_grade_the_generator_the_bounds_and_twins(name, changes, rules):
    bounds = game.feature_bounds(recipe(name, **changes), rules)
    for seed, one in enumerate(made(name, 200, rules, **changes)):
        values = features(one.puzzle, rules)
        assert values.keys() == features_of(game).keys()
        assert one.known == {key: values[key] for key in ("score", "what_ifs", "hidden_fish", "rings")}
        assert (values["hardest"] == "what-if") == bool(values["what_ifs"]) == bool(values["what-if"])
        assert values["what-if"] >= values["what_ifs"]
        for key, (least, most) in bounds.items():
            rank = list(TECHNIQUES).index if key == "hardest" else int
            assert rank(least) <= rank(values[key]) <= rank(most), key
        if seed < 20:
            assert all(features(twin, rules) == values for twin in game.twins(one.puzzle))


@pytest.mark.parametrize(
    ("name", "wish"),
    [
        ("six-fish", "rings<6"),
        ("six-fish", "rings>8"),
        ("six-fish", "hidden_fish>6"),
        ("six-fish", "score<66"),
        ("six-fish", "largest_radius>=6"),
        ("one-fish", "what_ifs>=1"),
        ("teach-1", "hardest=what-if"),
    ],
)
def test_an_impossible_wish_is_refused(name, wish):
    with pytest.raises(BadInput, match="is impossible"):
        maker_for("seiche", filtered_name(name, [wish]))
