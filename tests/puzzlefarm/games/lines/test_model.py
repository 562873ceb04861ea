import re

import pytest

from puzzlefarm.errors import BadInput
from tests.puzzlefarm.games.lines.puzzles import puzzle

TOP = [[0, 0], [0, 1]]


@pytest.mark.parametrize(
    ("shape", "lines", "cause"),
    [
        (".. ..", [], "at least one line"),
        (".. ..", [TOP, [[1, 1]]], "lines[1] needs two squares"),
        (".. ..", [TOP, [[1, 1], [0, 1]]], "lines[1] overlaps lines[0] at [0, 1]"),
        (".. ..", [[*TOP, [0, 0]]], "lines[0] overlaps itself at [0, 0]"),
        (".# ..", [TOP], "lines[0] is outside the shape at [0, 1]"),
        (".. ..", [[[0, 0], [-1, 0]]], "off the board of 2 rows and 2 columns at [-1, 0]"),
        (".. ..", [[[0, 0], [1, 1]]], "lines[0] is broken: [0, 0] and [1, 1]"),
        (".. .", [TOP], "row 2 has 1 squares"),
        (".. .x", [TOP], "not 'x'"),
        ("." * 51, [TOP], "1 to 50 squares"),
    ],
)
def test_a_malformed_puzzle_is_refused_with_the_cause(shape, lines, cause):
    with pytest.raises(BadInput, match=re.escape(cause)):
        puzzle(shape, *lines)


def test_lines_keep_the_order_of_the_record():
    lines = [[[1, 1], [1, 0]], TOP]
    assert puzzle(".. ..", *lines).to_dict() == {"shape": ["..", ".."], "lines": lines}
