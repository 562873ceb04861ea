import pytest

from puzzlefarm.errors import BadInput
from puzzlefarm.games.ships.model import Puzzle
from puzzlefarm.models import parse

GOOD = {"rows": [2, 0, 1], "cols": [1, 1, 1], "fleet": [1, 2], "given": ["<..", "...", "..."]}


def test_the_fleet_is_put_longest_first():
    assert parse(Puzzle, GOOD, "It").to_dict() == GOOD | {"fleet": [2, 1]}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"rows": [2, 0]}, "rows has 2 counts, but given has 3 rows"),
        ({"cols": []}, "cols has 0 counts"),
        ({"rows": [2, 0, -1]}, r"rows\[2\]"),
        ({"cols": [1, 1, 17]}, r"cols\[2\]"),
        ({"fleet": []}, "1 to 64 ships"),
        ({"fleet": [1] * 65}, "1 to 64 ships"),
        ({"fleet": [0]}, r"fleet\[0\]"),
        ({"fleet": [17]}, r"fleet\[0\]"),
        ({"given": []}, "1 to 16 squares"),
        ({"given": ["." * 17] * 3}, "1 to 16 squares"),
        ({"given": ["...", "..", "..."]}, "row 2 has 2"),
        ({"given": ["...", ".x.", "..."]}, "not 'x'"),
    ],
)
def test_bad_puzzles_are_refused_with_the_cause(changes, cause):
    with pytest.raises(BadInput, match=cause):
        parse(Puzzle, GOOD | changes, "It")
