"""A puzzle that is too large is refused with its game's largest size."""

import pytest

import puzzlefarm
from tests.puzzlefarm.reading.samples import only_fault


def large_sudoku(side, names):
    return [
        ["." if (row + column) % 3 else names[(column + 4 * row + row // 4) % side] for column in range(side)]
        for row in range(side)
    ]


@pytest.mark.parametrize("side", [12, 16, 25])
@pytest.mark.parametrize("blank", ".0")
@pytest.mark.parametrize(
    ("names", "between_squares", "between_rows"),
    [
        ("123456789ABCDEFGHIJKLMNOP", "", ""),
        ("123456789ABCDEFGHIJKLMNOP", "", "\n"),
        ("ABCDEFGHIJKLMNOPQRSTUVWXY", " ", "\n"),
        ([str(number) for number in range(1, 26)], " ", "\n"),
        ([str(number) for number in range(1, 26)], ",", "\n"),
    ],
)
def test_a_large_sudoku_in_any_form(side, blank, names, between_squares, between_rows):
    text = between_rows.join(map(between_squares.join, large_sudoku(side, names))).replace(".", blank)
    assert only_fault(text)[1] == f"The largest size of a Sudoku is 9×9, but this is {side}×{side}."


def test_a_large_game_id():
    assert "is 9×9, but this is 16×16" in only_fault("4x4:" + "z" * 9 + "v")[1]


@pytest.mark.parametrize(
    ("counts", "cause"),
    [([17] + [0] * 17, "largest board is 16×16"), ([17, 0], "rows[0] is at most 16, not 17")],
)
def test_large_ships(counts, cause):
    puzzle = {"rows": counts, "cols": counts, "fleet": [17], "given": ["." * len(counts)] * len(counts)}
    assert cause in puzzlefarm.check({"game": "ships", "puzzle": puzzle}).message
