"""Our addresses are checked against pzpr, which is puzz.link's own code."""

import json
import subprocess
from random import Random

import pytest

from puzzlefarm.catalog import load_game
from puzzlefarm.errors import BadInput
from puzzlefarm.kit.rows import renamed, rows_of
from tests.puzzlefarm.reading.samples import BRIDGES, NINE, SIX, bridges, only_fault, read, rows, sudoku
from tests.servers import MissingProgram, program
from tests.shell import ROOT

PZPR = ROOT / "tests" / "pzpr"
NAMES = "ABCDEFGHIJKLMNOP"
SIX_ADDRESS = "https://puzz.link/p?sudoku/6/6/1h4g6g5h2i1h45h2i1h4g6g5h2"


def through_pzpr(texts):
    if not (PZPR / "node_modules" / "pzpr").exists():
        raise MissingProgram("pzpr is not installed. `make test` installs it with npm")
    lines = "\n".join(map(json.dumps, texts))
    out = subprocess.check_output([program("node"), PZPR / "convert.js"], input=lines, text=True, timeout=60)
    return [json.loads(line) for line in out.splitlines()]


def address_of(record):
    (form,) = [one for one in load_game(record["game"]).formats if one.name == "puzzlink"]
    return form.write(record["puzzle"])


def clues(random, height, width, digits):
    share = random.choice([0.03, 0.3, 0.9])
    squares = [random.choice(digits) if random.random() < share else "." for _ in range(height * width)]
    return list(rows_of("".join(squares), width))


def regions(random, side):
    """Grow connected regions at random, so that they wind round each other."""
    board = dict(zip(random.sample([divmod(at, side) for at in range(side**2)], side), NAMES, strict=False))
    while len(board) < side**2:
        (row, column), (down, right) = (
            random.choice([*board]),
            random.choice([(0, 1), (1, 0), (0, -1), (-1, 0)]),
        )
        if 0 <= row + down < side and 0 <= column + right < side:
            board.setdefault((row + down, column + right), board[row, column])
    return list(rows_of(renamed("".join(board[cell] for cell in sorted(board)), NAMES), side))


def records():
    random = Random(1)
    for side in [4, 6, 9] * 5:
        yield {"game": "sudoku", "puzzle": {"grid": clues(random, side, side, "123456789"[:side])}}
    for height, width in [(7, 7), (5, 12), (13, 4), (1, 3), (25, 25)] * 3:
        yield bridges(clues(random, height, width, "12345678"))
    for side in range(4, 17):
        stars = {"stars": min(side // 4, 3)} if side >= 8 and side != 9 else {}
        yield {"game": "stars", "puzzle": {"regions": regions(random, side), **stars}}


def pzpr_file(record):
    """Write the puzzle as pzpr saves it, with a field for each square, which is nothing like an address."""
    puzzle = record["puzzle"]
    if record["game"] == "stars":
        grid, side = (
            [[str(NAMES.index(name)) for name in row] for row in puzzle["regions"]],
            len(puzzle["regions"]),
        )
        head = ["starbattle", side, side, puzzle.get("stars", 1), side]
    else:
        grid = puzzle["grid"]
        head = ["sudoku", len(grid)] if record["game"] == "sudoku" else ["hashikake", len(grid), len(grid[0])]
    return "".join(f"{line}\n" for line in ["pzprv3", *head, *(" ".join(row) + " " for row in grid)])


def test_pzpr_reads_our_addresses_as_our_puzzles_and_we_read_its_own():
    ours = list(records())
    opened = through_pzpr(map(address_of, ours))
    for record, one in zip(ours, opened, strict=True):
        assert one["file"].startswith(pzpr_file(record))
    theirs = [one["address"] for one in through_pzpr(map(pzpr_file, ours))]
    assert read("\n".join(theirs)) == ours
    assert [one.partition("?")[2] for one in theirs] == [address_of(one).partition("?")[2] for one in ours]


@pytest.mark.parametrize("game", ["sudoku", "bridges", "stars"])
def test_the_command_writes_addresses_that_read_back(cli, game):
    command = f"generate {game} easy --seeds 0:3"
    made = [{"game": game, "puzzle": record["puzzle"]} for record in cli(command).lines()]
    assert read(cli(f"{command} --format puzzlink").out) == made


@pytest.mark.parametrize(
    "text",
    [
        SIX_ADDRESS.removeprefix("https://"),
        SIX_ADDRESS.replace("https://puzz.link/p", "http://pzv.jp/p.html") + "/",
        SIX_ADDRESS.replace("sudoku/", "sudoku_edit/v:/"),
        SIX_ADDRESS.replace("u/6/6/", "u%2F6%2F6%2F"),
        SIX_ADDRESS.upper(),
        f"Try this one: {SIX_ADDRESS}.",
        f"1. [Monday]({SIX_ADDRESS})",
        f"<{SIX_ADDRESS}>",
        f"title,url\nMonday,{SIX_ADDRESS}",
        f'id,puzzle\n7,"{SIX_ADDRESS}"',
        f"{SIX},{SIX_ADDRESS}",
    ],
)
def test_an_address_is_read_as_people_pass_it_on(text):
    assert read(text) == [sudoku(SIX)]


@pytest.mark.parametrize("kind", ["hashi", "hashikake", "bridges"])
def test_the_width_comes_before_the_height(kind):
    assert read(f"https://puzz.link/p?{kind}/7/5/2h3h1m3h6g2n1h4h2") == [bridges(BRIDGES)]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("sudoku/6/6/1h4g6", "cut short: it describes 6 of its 36"),
        ("sudoku/4/4/v12", "more squares than the 16"),
        ("sudoku/4/4/.u", "question mark"),
        ("sudoku/4/4/5u", "from 1 to 4"),
        ("sudoku/4/4/-10u", "has '-'"),
        ("sudoku/16/16/z", "largest size of a Sudoku is 9×9"),
        ("sudoku/9/6/z", "not 6×9"),
        ("sudoku/", "no width and height"),
        ("hashi/0/0/", "no width and height"),
        ("hashi/999/999/z", "is 25×25"),
        ("starbattle/17/17/4/0", "is 16×16"),
        ("starbattle/4/5/1/000000", "5 rows of 4"),
        ("starbattle/4/4/000000", "no number of stars"),
        ("starbattle/4/4/1/00000", "5 digits of borders, but its size needs 6"),
        ("starbattle/4/4/1/000000", "needs 4 regions, but this has 1"),
        ("starbattle/4/4/1/00000z", "'z' among its borders"),
        ("nurikabe/5/5/g5k2o1k3g", "neither"),
    ],
)
def test_a_faulty_address_is_named_with_its_cause(query, cause):
    assert cause in only_fault(f"https://puzz.link/p?{query}\n{NINE}")[1]


def test_a_region_in_pieces_is_not_written_as_two():
    with pytest.raises(BadInput, match="a region in pieces"):
        address_of({"game": "stars", "puzzle": {"regions": rows("AABBBCADDBCCADDECCADEEECFFFEECFFFFEA")}})
