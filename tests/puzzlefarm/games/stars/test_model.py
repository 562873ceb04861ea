import pytest

from puzzlefarm.errors import BadInput
from puzzlefarm.games.stars.model import Position, Puzzle, Solution
from puzzlefarm.models import parse
from tests.puzzlefarm.games.stars.puzzles import board


@pytest.mark.parametrize("rows", ["77xx 77xx 00qq 00qq", "zZbb zzBB ccdd ccdd", "aaAA aaAA bbBB bbBB"])
def test_regions_are_renamed_and_case_counts_only_where_it_must(rows):
    assert board(rows).regions == ("AABB", "AABB", "CCDD", "CCDD")


@pytest.mark.parametrize(
    ("model", "values", "cause"),
    [
        (Puzzle, {"regions": ["AAB", "AAB", "AAB"]}, "as many regions as rows, but this has 2: A, B"),
        (Puzzle, {"regions": ["AB", "CD"]}, "but this has 4"),
        (Puzzle, {"regions": ["AAB", "AAB"]}, "is square"),
        (Puzzle, {"regions": ["A.", "BB"]}, "a letter or a digit"),
        (Puzzle, {"regions": []}, "1 to 16"),
        (Puzzle, {"regions": ["A" * 17] * 17}, "1 to 16"),
        (Puzzle, {"regions": ["A"], "stars": 0}, "stars should be greater than or equal to 1"),
        (Puzzle, {"regions": ["A"], "stars": 5}, "stars should be less than or equal to 4"),
        (Solution, {"stars": [[0, 1], [0, 1]]}, "twice"),
        (Position, {"stars": [[0, 1]], "empty": [[0, 1]]}, "both"),
    ],
)
def test_bad_input_is_refused_with_its_cause(model, values, cause):
    with pytest.raises(BadInput, match=cause):
        parse(model, values, "It")


def test_one_star_is_left_out_of_a_boards_json():
    assert parse(Puzzle, {"regions": ["A"], "stars": 1}, "It").to_dict() == {"regions": ["A"]}
    assert parse(Puzzle, {"regions": ["A"], "stars": 2}, "It").to_dict() == {"regions": ["A"], "stars": 2}
