import pytest

from puzzlefarm.errors import BadInput
from puzzlefarm.games.trail.model import Puzzle
from puzzlefarm.models import parse


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"height": 17}, "height"),
        ({"numbers": [[0, 0]]}, "at least two"),
        ({"numbers": [[0, 0], [0, -1]]}, "off the board"),
        ({"numbers": [[0, 0], [1, 1], [0, 0]]}, "has two numbers"),
        ({"walls": [[[0, 0], [1, 1]]]}, "neighbouring"),
        ({"walls": [[[2, 2], [2, 3]]]}, "not inside"),
    ],
)
def test_a_bad_board_is_refused_with_its_cause(changes, cause):
    with pytest.raises(BadInput, match=cause):
        parse(Puzzle, {"height": 3, "width": 3, "numbers": [[0, 0], [2, 2]]} | changes, "Puzzle")
