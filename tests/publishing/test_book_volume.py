import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from puzzlefarm import generate
from puzzlefarm.catalog import load_game
from puzzlefarm.errors import BadInput
from puzzlefarm.settings import parse_rules
from puzzlefarm_publishing.book.design import Design
from puzzlefarm_publishing.book.examples import example_for
from puzzlefarm_publishing.book.pdf import write_book
from puzzlefarm_publishing.editions import Edition
from puzzlefarm_storage.tables import Collection
from tests.publishing.test_book import (
    GAMES,
    PLAN,
    assert_words_are_apart_and_on_the_page,
    levels_of,
    pages_of,
    poppler,
)


def edition(game, records, name=None):
    row, loaded = Collection(name=name or f"My {game}", game=game, kind="ladder"), load_game(game)
    return Edition(row, loaded, parse_rules(loaded, {}), records)


def extremes_of(game, chapter):
    """Return the game's smallest and largest boards."""
    smallest, *_, largest = sorted(levels_of(game, chapter), key=lambda record: len(str(record.puzzle)))
    return [smallest, largest]


def ink_of(file):
    """Yield the left, right, top and bottom margins of each page's ink in points, or None if it has none."""
    images = poppler("pdftoppm", "-gray", "-r", 36, file)
    while header := re.match(rb"P5\n(\d+) (\d+)\n255\n", images):
        width, height = map(int, header.groups())
        ink = np.frombuffer(images, np.uint8, width * height, header.end()).reshape(height, width) < 255
        images = images[header.end() + width * height :]
        sides = ink.any(0), ink.any(0)[::-1], ink.any(1), ink.any(1)[::-1]
        yield [2 * int(side.argmax()) for side in sides] if ink.any() else None


def assert_margins_are_blank(file, gutter):
    margins = list(ink_of(file))
    assert len(margins) % 2 == 0
    assert margins[0]
    for number, (left, right, top, bottom) in ((n, one) for n, one in enumerate(margins, 1) if one):
        inner, outer = (left, right) if number % 2 else (right, left)
        assert inner >= gutter, number
        assert min(inner, outer, top, bottom) >= 22, number


@pytest.fixture(scope="module")
def volume(tmp_path_factory):
    file = tmp_path_factory.mktemp("volume") / "book.pdf"
    editions = [
        edition(game, levels_of(game, "Start")[:2] + levels_of(game, "Later")[2:8])
        for game in ("sudoku", "stars", "trail")
    ]
    write_book(editions, file, Design("6x9in", gutter="0.75in"))
    return file, editions, ["", *pages_of(file)]


def test_the_page_is_the_trim_size_and_its_number_is_on_the_outer_side(volume):
    file, _, pages = volume
    boxes = re.findall(r"MediaBox: +(.*)", poppler("pdfinfo", "-box", "-l", len(pages), file).decode())
    assert [list(map(float, box.split())) for box in boxes] == [[0, 0, 432, 648]] * (len(pages) - 1)
    assert_margins_are_blank(file, 54)
    for number, page in enumerate(poppler("pdftotext", "-bbox", file, "-").decode().split("<page ")[2:], 2):
        if pages[number]:
            (x,) = re.findall(rf'xMin="([\d.]+)" yMin="(?:59|60)\d\.[^>]*>{number}<', page)
            assert float(x) > 380 if number % 2 else float(x) < 40
    assert all(font.split()[-5] == b"yes" for font in poppler("pdffonts", file).splitlines()[2:])


def test_the_contents_lead_to_each_opening_chapter_and_group_of_solutions(volume):
    _, editions, pages = volume
    assert pages[1].startswith("Sudoku, Stars and Trail")
    for number, one in enumerate(editions, 1):
        name, about = one.row.name, one.game.about
        found = re.search(rf"{name} (\d+) Start (\d+) Later (\d+) .*Solutions.* {name} (\d+)", pages[3])
        opening, start, later, solutions = map(int, found.groups())
        assert opening % 2 == 1
        assert pages[opening].startswith(f"Part {number} {name}")
        for words in (about.rules_in_words, about.drawing_in_words, "Example", "Its solution"):
            assert words in pages[opening]
        assert "Level 1 Start" in pages[start]
        assert "Level 3 Later" in pages[later]
        assert pages[solutions].startswith(f"Solutions: {name} Level 1 ")


def test_a_puzzle_has_both_codes_and_its_page_and_its_solutions_lead_to_each_other(volume):
    _, editions, pages = volume

    def referred_to(page):
        first, last = re.search(r": pages? (\d+)\W?(\d*) \d+$", pages[page]).groups()
        return range(int(first), int(last or first) + 1)

    for one in editions:
        for record in one.records:
            (page,) = (n for n, text in enumerate(pages) if f"{record.share} id {record.id}" in text)
            assert pages[page].startswith(one.row.name if page % 2 else "Sudoku, Stars and Trail")
            (solution,) = (n for n in referred_to(page) if f"Level {record.extras['level']} " in pages[n])
            assert pages[solution].startswith(f"Solutions: {one.row.name}")
            assert page in referred_to(solution)


@pytest.mark.slow
@pytest.mark.parametrize(("paper", "gutter", "cramped"), [("3x3in", 0.4, True), ("4.25x6.87in", 0.5, False)])
def test_all_games_and_long_names_keep_out_of_the_margins_of_a_small_page(
    tmp_path, caplog, paper, gutter, cramped
):
    file, chapter = tmp_path / "book.pdf", "M" * 80
    editions = [edition(game, extremes_of(game, chapter), game.ljust(80, "W")) for game in GAMES]
    write_book(editions, file, Design(paper, "W" * 80, gutter=f"{gutter}in"))
    assert_margins_are_blank(file, 72 * gutter)
    assert_words_are_apart_and_on_the_page(file, blank_pages=True)
    assert "".join(pages_of(file)).replace(" ", "").count(chapter) == len(GAMES)
    assert ("small for a pencil" in caplog.text) == cramped


def test_more_puzzles_than_fit_on_a_page_are_refused(tmp_path):
    for per_page in (6, 20):
        with pytest.raises(BadInput, match="Lower --per-page"):
            write_book(
                [edition("lines", levels_of("lines"))], tmp_path / "a.pdf", Design("a6", per_page=per_page)
            )
    assert not list(tmp_path.iterdir())


def test_the_example_is_no_twin_of_a_printed_puzzle_and_needs_no_recipe():
    def mirrored(seed):
        record = generate("sudoku", "easy", seed=seed)
        puzzle, solution = (one | {"grid": one["grid"][::-1]} for one in (record.puzzle, record.solution))
        return replace(record, id="0" * 20, recipe="imported", puzzle=puzzle, solution=solution)

    twins = [mirrored(10**9 + offset) for offset in range(5)]
    imported = edition("sudoku", twins)
    assert len(first := example_for(imported, [])) == 2
    assert example_for(imported, twins[:1]) not in ([], first)
    assert example_for(imported, twins) == []


def test_the_command_binds_a_ladder_and_a_calendar_and_can_leave_out_all_codes(cli):
    Path("plan.toml").write_text(PLAN)
    cli("ladder sums --name main --plan plan.toml")
    cli("daily sums plenty --name past --from 2024-01-01 --days 2")
    records = cli("export --collection main").lines() + cli("export --collection past").lines()
    command = "book main past --paper 6x9in --gutter 0.75in --no-codes --json --out"
    held = cli(command, "a.pdf").json()
    cli(command, "b.pdf")
    assert Path("a.pdf").read_bytes() == Path("b.pdf").read_bytes()
    assert [(part["name"], part["puzzles"]) for part in held["parts"]] == [("main", 7), ("past", 2)]
    assert (held["name"], held["paper"], held["puzzles"]) == ("main", "6x9in", 9)
    assert held["pages"] == len(pages_of("a.pdf"))
    cli("book main --no-codes --out printout.pdf")
    for file in ("a.pdf", "printout.pdf"):
        text = " ".join(pages_of(file))
        assert "Level 7" in text
        assert "code" not in text
        everything = text + Path(file).read_text("latin-1")
        assert not any(record[key] in everything for record in records for key in ("id", "share"))
