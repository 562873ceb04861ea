import pytest

from tests.puzzlefarm.games.slidesmith.puzzles import TYPED, run

BOARD, WALLS, PATTERNS = TYPED["board"], TYPED["walls"], TYPED["patterns"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"board": BOARD[:4]}, "5 cells each way, not 4×5"),
        ({"board": ["FFDC", "EFAB.D", *BOARD[2:]]}, "row 2 has 6 cells"),
        ({"board": ["FFéCE", *BOARD[1:]]}, "not 'é'"),
        ({"board": [".FDCE", *BOARD[1:]]}, "one gap and 4 tiles of each colour, not 2 of"),
        ({"board": ["AFDCE", *BOARD[1:]]}, "5 of 'A'"),
        ({"walls": [[[0, 0], [1, 1]]]}, "not between two neighbouring cells"),
        ({"walls": [[[0, 4], [0, 5]]]}, "not inside the board"),
        ({"walls": [[[-1, 0], [0, 0]]]}, "not inside the board"),
        ({"walls": [WALLS[0], WALLS[0][::-1]]}, "given twice"),
        ({"patterns": PATTERNS[:4]}, "5 patterns, not 4"),
        ({"patterns": [["A.", ".B"], *PATTERNS[1:]]}, "joined edge to edge"),
        ({"patterns": [["AB", "C"], *PATTERNS[1:]]}, "row 2 has 1 cell"),
        ({"patterns": [["ABCDEF"], *PATTERNS[1:]]}, "1 to 5 cells each way"),
        ({"patterns": [["A#B"], *PATTERNS[1:]]}, "not '#'"),
        ({"patterns": [[".."], *PATTERNS[1:]]}, "at least one coloured cell"),
        ({"patterns": [[], *PATTERNS[1:]]}, "not 0×0"),
        ({"par": -1}, "par"),
    ],
)
def test_a_malformed_run_is_refused_with_the_cause(changes, words):
    with pytest.raises(ValueError, match=words):
        run(**changes)


def test_the_order_of_walls_and_of_their_cells_means_nothing():
    assert run(walls=[wall[::-1] for wall in reversed(WALLS)]).to_dict() == TYPED


def test_blank_lines_round_a_pattern_mean_nothing():
    assert run(patterns=[["....", "..C.", ".FE.", "..B."], *PATTERNS[1:]]).to_dict() == TYPED
