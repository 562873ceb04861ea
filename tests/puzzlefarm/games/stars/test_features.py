"""The features of Stars: their values, their agreement with the grade, and their bounds."""

import pytest

from puzzlefarm.engine.filters import all_features
from puzzlefarm.engine.maker import maker_for
from puzzlefarm.errors import BadInput
from puzzlefarm.games.stars import game
from puzzlefarm.games.stars.grades import TECHNIQUES
from puzzlefarm.recipes import filtered_name
from tests.puzzlefarm.games.bounded_features import bounded_features
from tests.puzzlefarm.games.stars.puzzles import RECIPES, TWO_STAR_RECIPES, board, check

VARIED = [
    ("easy", {"size": 4, "max_share": 100}),
    ("medium", {"size": 5, "max_share": 50}),
    ("expert", {"size": 7, "single_square": True}),
    ("hard", {"size": 11}),
]


def features(rows):
    found = check(board(rows))
    return all_features(game, board(rows), found.solution, found.grade)


def test_three_regions_of_one_square_open_three_stars():
    found = features("ABAA AAAC DAAA AAAA")
    assert found.items() >= {"smallest_region": 1, "largest_region": 13, "straight_regions": 3}.items()
    assert found.items() >= {"inner_regions": 0, "symmetry": "quarter-turn", "techniques": 0}.items()
    assert found.items() >= {"last-square": 4, "deductions": 4, "opening": 3, "first_star": 0}.items()


def test_the_opening_counts_every_square_that_its_technique_can_cross_out():
    found = features("AAAAAA BBBAAA BBCCAA BBDDDD EFFDDD EEEDDD")
    # C and F each lie in one row, which has four other squares.
    assert (found["opening"], found["straight_regions"], found["inner_regions"]) == (8, 2, 2)
    assert found["first_star"] >= 2


def test_a_board_of_one_square_has_features():
    assert features("A").items() >= {"deductions": 1, "narrowest": 1, "straight_regions": 1}.items()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "changes"), [(name, {}) for name in RECIPES] + VARIED)
def test_features_agree_with_the_grade_and_keep_their_bounds(name, changes):
    for found in bounded_features(game, name, 200, **changes):
        assert [one for one in TECHNIQUES if found[one]][-1] == found["hardest"]
        assert bool(found["group"]) == bool(found["region-group"] + found["line-group"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "changes"), [(name, {}) for name in TWO_STAR_RECIPES] + [("hard", {"beyond_groups": "counting"})]
)
def test_the_general_solvers_features_agree_with_the_grade_and_keep_their_bounds(name, changes):
    for found in bounded_features(game, name, 15, **changes):
        assert [one for one in TECHNIQUES if found[one]][-1] == found["hardest"]
        assert bool(found["group"]) == bool(found["region-group"] + found["line-group"])


@pytest.mark.parametrize(
    ("name", "wish"),
    [
        ("easy", "hardest>=region-group"),
        ("easy", "level=hard"),
        ("medium", "line-group>0"),
        ("medium", "smallest_region=1"),
        ("hard", "largest_region>21"),
        ("hard", "group>4"),
        ("expert", "hardest=blocking-square"),
        ("expert", "first_star=0"),
        ("expert", "what-if>0"),
        ("expert", "two-by-two>0"),
        ("two-easy", "level=medium"),
        ("two-hard", "hardest=what-if"),
        ("three", "stars=2"),
    ],
)
def test_an_impossible_wish_is_refused(name, wish):
    with pytest.raises(BadInput, match="is impossible: it asks for"):
        maker_for("stars", filtered_name(name, [wish]))
