"""Other programs' files and links."""

import pytest

from tests.puzzlefarm.reading.samples import NINE, OTHER_NINE, SIX, entries, only_fault, read, rows, sudoku
from tests.puzzlefarm.reading.test_grids import plain

ZEROS, OTHER_ZEROS = (line.replace(".", "0") for line in (NINE, OTHER_NINE))
BOTH = [sudoku(NINE), sudoku(OTHER_NINE)]
PLAYED = "1" + NINE[1:]
DECLARATION = '<?xml version="1.0" encoding="ISO-8859-1"?>\n'


def open_sudoku(*data, between="\n"):
    games = [f'<game state="1" data="{one}" />' for one in data]
    return between.join(["<opensudoku>", "<name>Rätsel &amp; more</name>", *games, "</opensudoku>\n"])


def saved(version, notes):
    squares = (
        f"{now.replace('.', '0')}|{notes}|{int(clue == '.')}|" for clue, now in zip(NINE, PLAYED, strict=True)
    )
    return f"version: {version}&#10;{''.join(squares)}"


@pytest.mark.parametrize(
    "text",
    [
        DECLARATION + open_sudoku(ZEROS, OTHER_ZEROS),
        open_sudoku(NINE, OTHER_NINE, between=""),
        open_sudoku(ZEROS, OTHER_ZEROS).replace(" data=", "\n  data=").replace('"', "'"),
        open_sudoku(ZEROS, OTHER_ZEROS).replace("<name>", f'<!-- <game data="{ZEROS}"/> --><name>'),
        open_sudoku(saved(1, "1,2,"), OTHER_ZEROS),
        open_sudoku(saved(4, "0|12"), OTHER_ZEROS),
        DECLARATION + open_sudoku(ZEROS) + DECLARATION + open_sudoku(OTHER_ZEROS),
        open_sudoku(ZEROS) + OTHER_NINE,
    ],
)
def test_open_sudoku_gives_the_clues_of_each_game(text):
    assert read(text) == BOTH


def test_an_export_on_one_line_may_be_longer_than_a_record():
    assert read(open_sudoku(*[ZEROS + " " * 2000] * 600, between="")) == [sudoku(NINE)] * 600


def test_a_damaged_game_costs_only_itself_and_each_has_its_line():
    text = f"{SIX}\n" + open_sudoku(ZEROS, ZEROS[1:], saved(1, "-")[:-6], OTHER_ZEROS)
    assert [entry.line for entry in entries(text)] == [1, 4, 5, 6, 7]
    _, first, short, unsaved, last = read(text)
    assert [first, last] == BOTH
    assert "not 80" in short[1]
    assert "240 fields" in unsaved[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (open_sudoku(ZEROS).removesuffix("</opensudoku>\n"), "never closes"),
        (open_sudoku(ZEROS).replace("&amp;", "&"), "Not valid XML"),
        (DECLARATION + "<html></html>", "but this has 'html'"),
        (f'<!DOCTYPE opensudoku [<!ENTITY a "{ZEROS}">]>\n' + open_sudoku("&a;"), "DOCTYPE"),
        (open_sudoku("1" * 1_100_000), "longer than the limit"),
    ],
    ids=["cut short", "malformed", "other XML", "entities", "huge tag"],
)
def test_faulty_xml_is_one_fault(text, cause):
    assert cause in only_fault(text)[1]


@pytest.mark.parametrize(
    "progress",
    [
        "",
        "[State]\n" + plain(rows(PLAYED)),
        f"[STATE]\n{PLAYED}\n",
        "\n[State]\n\n"
        + plain(rows(PLAYED))
        + "[PencilMarks]\n"
        + "1,2,,3,,,4,,5\n" * 9
        + "[Colours]\n"
        + "000000000\n" * 9,
        "[PencilMarks]\n" + ",35,,,126,,,,\n" * 9 + "\n[State]\n" + plain(rows(PLAYED)),
    ],
)
@pytest.mark.parametrize("head", ["[Puzzle]\n", "#AAn author\n#B2027-03-01\n"])
def test_the_progress_in_a_saved_game_is_no_puzzle(head, progress):
    assert read("".join(head + plain(rows(line)) + progress for line in (NINE, OTHER_NINE))) == BOTH


def test_a_puzzle_after_the_progress_is_read():
    assert read(f"[Puzzle]\n{plain(rows(NINE))}[State]\n{plain(rows(PLAYED))}{OTHER_NINE}") == BOTH


@pytest.mark.parametrize(
    "link",
    [
        f"https://www.sudokuwiki.org/sudoku.htm?bd={ZEROS}",
        f"sudokuwiki.org/Sudoku.aspx?lang=en&bd={NINE}&x=1",
        f"https://example.com/en/solver/{ZEROS}",
        f"https://example.com/play/#{ZEROS}",
    ],
)
def test_a_link_that_holds_the_squares_is_read(link):
    assert read(link) == [sudoku(NINE)]


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (f"sudokux.htm?bd={ZEROS}", "other rules"),
        (f"jigsaw.htm?shape=1&bd={ZEROS}", "other rules"),
        (f"sudoku.htm?bd={ZEROS[:70]}", "not 70"),
        (f"sudoku.htm?bd=S9B{'0a' * 81}", "packed board"),
    ],
)
def test_a_link_to_anything_else_is_refused(page, cause):
    assert cause in only_fault(f"https://www.sudokuwiki.org/{page}")[1]


def test_a_link_is_written_for_sudokuwiki(cli):
    link, line = (
        cli(f"generate sudoku hard --seed 1 --format {form}").out for form in ("sudokuwiki", "line")
    )
    assert link == "https://www.sudokuwiki.org/sudoku.htm?bd=" + line.replace(".", "0")
