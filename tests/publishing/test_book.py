import html
import json
import re
import subprocess
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest
import reportlab

from puzzlefarm.catalog import load_game
from puzzlefarm.records import Record
from puzzlefarm_publishing.book.design import Design
from puzzlefarm_publishing.book.pdf import write_book
from puzzlefarm_publishing.editions import Edition
from puzzlefarm_storage.tables import Collection
from tests.publishing.studio import quarantine
from tests.servers import program

GOLDEN = Path(__file__).parents[1] / "golden"
GAMES = sorted(file.stem for file in GOLDEN.glob("*.jsonl"))
PLAN = '[[chapters]]\nname = "<b>&amp; (one"\nlength = 7\nrecipes = ["plenty"]\n'


def poppler(name, *arguments):
    return subprocess.run([program(name), *map(str, arguments)], capture_output=True, check=True).stdout


def pages_of(file):
    """Return the text of each page, with single spaces."""
    return [
        " ".join(page.split()) for page in poppler("pdftotext", "-raw", file, "-").decode().split("\f")[:-1]
    ]


def levels_of(game, chapter="Start"):
    records = [json.loads(line)["record"] for line in (GOLDEN / f"{game}.jsonl").read_text().splitlines()]
    return [
        Record(**one, extras={"level": level, "chapter": chapter, "lesson": lesson})
        for level, one in enumerate(records, 1)
        for lesson in [one.pop("lesson", None)]
    ]


@pytest.fixture
def book(tmp_path):
    def write(records, name="main", **design):
        game, file = records[0].game, tmp_path / "book.pdf"
        edition = Edition(Collection(name=name, game=game, kind="ladder"), load_game(game), None, records)
        write_book([edition], file, Design(**design))
        return file

    return write


def assert_words_are_apart_and_on_the_page(file, blank_pages=False):
    for page in poppler("pdftotext", "-bbox", file, "-").decode().split("<page ")[1:]:
        width, height = map(float, re.match(r'width="(.*?)" height="(.*?)"', page).groups())
        found = re.findall(r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)"', page)
        boxes = [tuple(map(float, box)) for box in found]
        assert boxes or blank_pages
        assert all(25 < a < c < width - 25 and 25 < b < d < height - 25 for a, b, c, d in boxes)
        for one, other in combinations(boxes, 2):
            shared = [min(one[n + 2], other[n + 2]) - max(one[n], other[n]) for n in (0, 1)]
            assert min(shared) < 0.5, (one, other)


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_each_game_prints_in_greys_with_its_rules_codes_and_solutions(book, game):
    records = levels_of(game)
    file = book(records)
    title, *pages = pages_of(file)
    about = load_game(game).about
    assert about.rules_in_words in title
    assert about.drawing_in_words
    assert about.drawing_in_words in title
    puzzles = "".join(page for page in pages if page.startswith("main Puzzles")).replace(" ", "")
    solutions = " ".join(page for page in pages if page.startswith("main Solutions"))
    for record in records:
        assert record.share in puzzles
        assert (record.extras["lesson"] or "").replace(" ", "") in puzzles
        assert f"Level {record.extras['level']} " in solutions
    assert [page.split()[-1] for page in pages] == [str(number) for number in range(2, len(pages) + 2)]
    assert_words_are_apart_and_on_the_page(file)
    pixels = poppler("pdftoppm", "-r", 30, "-f", len(pages) + 1, file).split(b"\n", 3)[3]
    assert pixels[0::3] == pixels[1::3] == pixels[2::3]
    assert min(pixels) < 100


def test_the_solution_is_at_the_back_only(book):
    record = levels_of("sudoku")[0]
    _, puzzle, solution = (
        re.findall(r"\d", page.partition("Level 1")[2]) for page in pages_of(book([record]))
    )
    given = [digit for row in record.puzzle["grid"] for digit in row if digit != "."]
    assert puzzle[:-1] == given + re.findall(r"\d", record.share)
    assert "".join(solution[:-1]) == "".join(record.solution["grid"])


@pytest.mark.parametrize(
    ("game", "per_page", "counts"),
    [("seiche", None, [6, 1]), ("lines", None, [2, 2, 2, 1]), ("seiche", 5, [5, 2])],
)
def test_a_page_holds_fewer_large_boards_unless_told(book, game, per_page, counts):
    largest = max(levels_of(game), key=lambda record: (len(record.share) < 50, len(str(record.puzzle))))
    pages = pages_of(book([largest] * 7, per_page=per_page))
    assert [page.count("Level") for page in pages if page.startswith("main Puzzles")] == counts


@pytest.mark.slow
@pytest.mark.parametrize("per_page", [None, 20])
def test_long_names_and_codes_fit_whole(book, per_page):
    code = "stars:own:22222E:77d0b2:" + "rules.wide=WWW," * 60
    records = [replace(record, share=code) for record in levels_of("stars", "M" * 80)]
    file = book(records, "W" * 80, per_page=per_page, paper="letter")
    title, puzzles, *_ = (page.replace(" ", "") for page in pages_of(file))
    assert "W" * 80 in title
    assert puzzles.count(code) == puzzles.count("M" * 80) > 1
    assert_words_are_apart_and_on_the_page(file)


@pytest.mark.parametrize("text", ["<b>&amp; (é\\", "Łódź Привет 😀", "日本語 这 한국"])
def test_a_name_stays_text_on_the_page_in_the_bookmarks_and_in_the_metadata(book, text, caplog):
    file = book(levels_of("stars", text)[:1], text)
    title, puzzles, _ = pages_of(file)
    assert title.startswith(text)
    assert f"Level 1 {text}" in puzzles
    assert re.search("Title: +(.*)", poppler("pdfinfo", file).decode())[1] == text
    outline = re.findall(
        r'<item page="(\d)">(.*)</item>', poppler("pdftohtml", "-xml", "-stdout", file).decode()
    )
    assert [(int(page), html.unescape(name)) for page, name in outline] == [
        (1, "Rules"),
        (2, "Puzzles"),
        (2, text),
        (3, "Solutions"),
        (3, text),
    ]
    assert not caplog.records


def test_a_character_that_no_font_has_is_named_and_can_still_be_copied(book, caplog):
    assert pages_of(book(levels_of("stars")[:1], "Odd \U0010fffd"))[0].startswith("Odd \U0010fffd")
    assert "U+10FFFD" in caplog.text
    assert "--font" in caplog.text


def test_a_font_of_ones_own_is_embedded(book):
    font = Path(reportlab.__file__).with_name("fonts") / "VeraIt.ttf"
    assert re.search(
        rb"Oblique +TrueType +\S+ +yes", poppler("pdffonts", book(levels_of("stars"), font=font))
    )


def test_a_puzzle_from_elsewhere_has_its_id_and_letters_on_a_region_in_pieces(book):
    puzzle = {"regions": ["AABBA", "CCBBA", "CCDDD", "EEDDD", "EEEEE"]}
    record = replace(levels_of("stars")[0], seed=None, share=None, puzzle=puzzle, solution={"stars": []})
    assert f"A A A A Squares with one letter are one region. id {record.id}" in pages_of(book([record]))[1]


def test_the_command_writes_the_same_bytes_and_keeps_the_old_book_when_it_fails(cli):
    Path("plan.toml").write_text(PLAN)
    cli("ladder sums --name main --plan plan.toml")
    held = cli("book main --out a.pdf --paper Letter --json --title", "My <i>book").json()
    cli("book main --out b.pdf --paper letter --title", "My <i>book")
    first, pages = Path("b.pdf").read_bytes(), pages_of("a.pdf")
    assert (held["puzzles"], held["pages"]) == (7, len(pages))
    assert pages[0].startswith("My <i>book")
    assert b"(letter)" in poppler("pdfinfo", "a.pdf")
    for options, cause in {
        "--paper a9": "'a9'",
        "--gutter 9in": "leaves no room",
        "MAIN": "named twice",
        "--per-page 0": "from 1 to 20",
        "--font plan.toml": "not a TrueType font",
        "--font none.ttf": "Cannot read the font",
    }.items():
        assert cause in cli(f"book main --out a.pdf {options}", status=2).err
    quarantine("place = 2")
    assert "level 2" in cli("book main --out a.pdf", status=1).err
    assert Path("a.pdf").read_bytes() == first


def test_a_calendar_has_weekdays_and_keeps_the_place_of_a_withdrawn_date(cli):
    cli("daily sums plenty --name past --from 2024-01-01 --days 2")
    first, second = cli("export --collection past").lines()
    quarantine("date = '2024-01-01'")
    assert cli("book past --out a.pdf --json").json()["withdrawn"] == 1
    page = pages_of("a.pdf")[1]
    assert "2024-01-01 Monday This puzzle has been withdrawn. 2024-01-02 Tuesday" in page
    assert first["share"] not in page
    assert second["share"] in page


def test_a_day_with_several_puzzles_names_their_recipes(book):
    records = [replace(record, extras={"date": "2027-01-01"}) for record in levels_of("slidesmith")]
    _, puzzles, solutions = pages_of(book(records))
    for record in records:
        assert f"2027-01-01 Friday · {record.recipe}" in puzzles
        assert f"2027-01-01 {record.recipe}" in solutions
