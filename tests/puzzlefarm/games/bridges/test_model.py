import pytest

from puzzlefarm.errors import BadInput
from tests.puzzlefarm.games.bridges.puzzles import RING_BRIDGES, made, puzzle, solution


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["1.1", "1."], "row 2 has 2 squares"),
        (["1.9"], "not '9'"),
        (["1.0"], "not '0'"),
        (["1.٣"], "from 1 to 8"),
        ([], "1 to 25 squares"),
        (["1" * 26], "1 to 25 squares"),
        (["...", "..."], "at least one island"),
    ],
)
def test_a_bad_grid_is_refused_with_its_cause(rows, cause):
    with pytest.raises(BadInput, match=cause):
        puzzle(rows)


@pytest.mark.parametrize(
    ("bridges", "cause"),
    [
        ([[[0, 0], [0, 2], 3]], "less than or equal to 2"),
        ([[[0, 0], [0, 2], 0]], "greater than or equal to 1"),
        ([[[0, 0], [0, 2], 1], [[0, 2], [0, 0], 1]], "listed twice"),
    ],
)
def test_bad_bridges_are_refused_with_their_cause(bridges, cause):
    with pytest.raises(BadInput, match=cause):
        solution(bridges)


def test_bridges_and_their_ends_are_put_in_one_order():
    assert solution([[b, a, n] for a, b, n in reversed(RING_BRIDGES)]).to_dict() == {"bridges": RING_BRIDGES}


def test_the_quick_ways_in_and_out_agree_with_pydantic():
    one = made("hard")
    assert one.solution.to_dict() == one.solution.model_dump(mode="json")
    assert one.puzzle.to_dict() == one.puzzle.model_dump(mode="json")
    assert solution(one.solution.to_dict()["bridges"]) == one.solution
