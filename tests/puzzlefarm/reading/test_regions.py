import pytest

from puzzlefarm.catalog import load_game
from tests import outside
from tests.puzzlefarm.reading.samples import NINE, entries, only_fault, read, rows, sudoku
from tests.puzzlefarm.reading.test_grids import in_cells, plain

SIX = ["AABBBC", "ADDBCC", "ADDECC", "ADEEEC", "FFFEEC", "FFFFEC"]
STYLES = {
    "plain": plain,
    "small letters": lambda board: plain(board).lower(),
    "spaced": in_cells(" "),
    "commas": in_cells(","),
    "tabs": in_cells("\t"),
    "a title as wide as a row": lambda board: "Queens\n" + plain(board),
    "a title of words": lambda board: "BOARD 12\n" + plain(board),
    "numbers from 0": lambda board: plain(", ".join(str(ord(c) - ord("A")) for c in row) for row in board),
    "numbers from 1": lambda board: plain(" ".join(f"{ord(c) - ord('@'):2}" for c in row) for row in board),
}


def pattern(board):
    """Return the regions without their names."""
    text = "".join(board)
    return [text.index(name) for name in text]


def boards_in(text):
    found = read(text)
    assert all(isinstance(one, dict) and one["game"] == "stars" for one in found), found
    return [pattern(one["puzzle"]["regions"]) for one in found]


@pytest.mark.parametrize("between", ["", "\n"])
@pytest.mark.parametrize("style", STYLES)
def test_boards_as_people_keep_them_read_as_clean_ones(style, between):
    twelve = [("".join(letter * 2 for letter in row)) for row in SIX] + [
        "".join(chr(ord(letter) + 6) * 2 for letter in row) for row in SIX
    ]
    boards = [SIX, SIX[::-1], twelve, SIX]
    assert boards_in(between.join(map(STYLES[style], boards))) == list(map(pattern, boards))


@pytest.mark.parametrize("style", ["plain", "numbers from 1"])
def test_every_outside_board_is_known_for_what_it_is(style):
    boards = [row["regions"] for row in outside.rows("stars-community")]
    assert boards_in("\n".join(map(STYLES[style], boards))) == list(map(pattern, boards))


@pytest.mark.slow
def test_with_zeros_for_a_region_a_board_may_need_its_game_named():
    boards = [row["regions"] for row in outside.rows("stars-community")]
    text = "\n".join(map(STYLES["numbers from 0"], boards))
    assert all(one["game"] == "stars" if isinstance(one, dict) else "--game" in one[1] for one in read(text))
    assert [pattern(one["puzzle"]["regions"]) for one in read(text, "stars")] == list(map(pattern, boards))


def test_a_sudoku_with_zeros_is_not_taken_for_regions():
    line = NINE.replace("9", ".")
    assert read(plain(rows(line)).replace(".", "0")) == [sudoku(line)]


@pytest.mark.parametrize(
    ("damaged", "cause"),
    [
        (SIX[:5], "5 rows of 6"),
        ([*SIX[:2], "ADDEC", *SIX[3:]], "Line 3 has 5 squares"),
        ([*SIX[:5], "FFF?EC"], "row 6, column 4 has '?'"),
    ],
)
def test_a_damaged_board_is_named_with_its_cause(damaged, cause):
    assert cause in only_fault(plain(damaged))[1]


TEN = [letter * 10 for letter in "ABCDEFGHIJ"]


@pytest.mark.parametrize(
    ("title", "stars"),
    [
        *((title, 2) for title in ["2 stars", "2-star", "Stars: 2", "2★", "2 ★", "Two stars,,,", "10 10 2"]),
        ("Star Battle 10x10, 3 stars", 3),
        ("2 stars\nMonday", 2),
        ("2 stars, difficulty 4", 2),
        *((title, 1) for title in ["Stars 2", "No. 12 stars", "Puzzle 2 Star Battle", "Difficulty: 3 stars"]),
        *((title, 1) for title in ["10 10", "10 10 10", "1 star"]),
    ],
)
def test_a_title_may_give_the_stars_of_the_board_below_it(title, stars):
    found = read(f"{plain(SIX)}\n{title}\n{plain(TEN)}\n{plain(SIX)}")
    assert [one["puzzle"].get("stars", 1) for one in found] == [1, stars, 1]
    assert found[1]["puzzle"]["regions"] == TEN


def test_a_column_may_give_the_stars():
    (entry,) = entries(f"regions,stars\n{'/'.join(TEN)},2")
    assert (entry.value["puzzle"], entry.cells) == ({"regions": TEN, "stars": 2}, {})


def test_rows_are_written_with_their_stars():
    (form,) = [one for one in load_game("stars").formats if one.name == "rows"]
    puzzles = [{"regions": TEN, "stars": 2}, {"regions": SIX}, {"regions": TEN, "stars": 3}]
    text = "\n\n".join(map(form.write, puzzles))
    assert text.startswith("2 stars\nAAAAAAAAAA\n")
    assert [one["puzzle"] for one in read(text)] == puzzles
