import json
from xml.etree import ElementTree

import pytest

from puzzlefarm.picture import Disc, Panel, Picture
from puzzlefarm.rendering import as_svg
from puzzlefarm_cli.main import make_app

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def pond(cli):
    return cli("generate seiche six-fish --seed 12").json()


@pytest.mark.parametrize("command", [command.name for command in make_app().registered_commands])
def test_each_command_has_an_example_in_its_help(cli, command):
    assert f"puzzlefarm {command}" in cli(f"{command} --help").out.partition("Example:")[2]


def test_the_version_option_prints_the_version(cli):
    assert cli("--version").out == "puzzlefarm 0.1.0\n"


def test_games_lists_built_in_and_own_recipes(cli, tmp_path):
    (tmp_path / "puzzlefarm.toml").write_text("[recipes.seiche.big]\nextends = 'six-fish'\nwidth = 9")
    assert {"six-fish", "teach-1", "six-fish-pools", "big"} <= set(
        cli("games --json").json()["seiche"]["recipes"]
    )
    assert "six-fish-classic" in cli("games").out


def test_a_range_gives_each_seeds_own_record_in_order(cli, pond):
    records = cli("generate seiche six-fish --seeds 10:14").lines()
    assert [record["seed"] for record in records] == [10, 11, 12, 13]
    assert records[2] == pond == cli("generate SEICHE six-fish --code 222-22e").json()
    assert cli("generate seiche six-fish --seeds 10:14 --json").json() == records


def test_a_date_and_a_fresh_code_are_seeds(cli):
    assert cli("generate seiche two-fish --date 1970-01-02 --skip 1").json()["seed"] == 2**40 + 1025
    fresh = {cli("generate seiche two-fish").json()["seed"] for _ in range(3)}
    assert len(fresh) > 1
    assert max(fresh) < 2**30


def test_a_seed_that_gives_nothing_exits_1_and_the_others_are_still_made(cli):
    result = cli("generate sums plenty --seeds 0:20 --set odd_share=98", status=1)
    assert 0 < len(result.lines()) == 20 - result.err.count("made no sum in 50 tries, most of them odd") < 20


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("generate sieche six-fish", "Did you mean 'seiche'"),
        ("generate seiche sixfish", "Did you mean 'six-fish'"),
        ("generate seiche six-fish --set widht=9", "Did you mean 'width'"),
        ("generate seiche six-fish --set width", "KEY=VALUE"),
        ("generate seiche six-fish --set width=12", "less than or equal to 11"),
        ("generate seiche six-fish --set fish=9", "impossible"),
        ("generate seiche six-fish --seeds 9:3", "backwards"),
        ("generate seiche six-fish --seed 1 --code K7MP2Q", "only one"),
        ("generate seiche six-fish --skip 1", "needs --date"),
        ("generate seiche six-fish --date 2027-02-30", "not a date"),
        ("generate seiche six-fish --format sgv", "Did you mean 'svg'"),
        ("generate seiche six-fish --seed x", "--seed"),
        ("check missing.jsonl", "Cannot read missing.jsonl"),
        ("check .", "Cannot read"),
        ("show nonsense", "neither a share code nor an id"),
        ("run seiche six-fish", "--count N or --seeds A:B"),
        ("run seiche six-fish --count 0", "--count"),
        ("run seiche six-fish --count 1 --workers 0", "workers"),
        ("run seiche six-fish --count 1 --max-cpu nan", "--max-cpu"),
        ("run seiche six-fish --count 1 --set fish=9", "impossible"),
        ("run seiche six-fish --count 1 --broker amqp://me:hunter2@127.0.0.1", "redis://"),
        ("run seiche six-fish --count 1 --db mysql://me:hunter2@127.0.0.1/db", "cannot be kept in mysql"),
        ("run seiche six-fish --count 1 --db bank.db", "sqlite:///FILE"),
        ("run seiche six-fish --count 1 --broker redis://hunter2@127.0.0.1:1", "redis://:PASSWORD@"),
        ("run seiche six-fish --count 1 --broker redis://:a;hunter2@127.0.0.1:1", "percent-encode"),
        ("run seiche six-fish --count 1 --broker redis://:hunter2@127.0.0.1:1/0?foo=1", "only ssl_ options"),
        ("status --db postgresql://me:hunter2@127.0.0.1:1/db?ssl=true", "does not take"),
        ("status --db postgresql://me:hunter2@127.0.0.1:1/db?connect_timeout=x", "does not take"),
        ("import missing.jsonl", "Cannot read"),
        ("status", "There is no bank"),
        ("export", "There is no bank"),
        ("show 0123456789abcdef0123", "There is no bank"),
        ("genrate", "generate"),
    ],
)
def test_bad_input_exits_2_with_a_short_cause_and_leaves_no_file(cli, tmp_path, line, cause):
    result = cli(line, status=2)
    assert cause in result.err
    assert len(result.err.splitlines()) <= 2
    assert "hunter2" not in result.err
    assert (result.out, list(tmp_path.iterdir())) == ("", [])


def test_check_judges_every_line_and_exits_with_the_worst_status(cli, pond):
    fewer = {"game": "seiche", "puzzle": pond["puzzle"] | {"ripples": pond["puzzle"]["ripples"][1:]}}
    good, bad = json.dumps(pond), json.dumps(fewer)
    cli("check -", stdin=good)
    cli("check -", stdin=f"{good}\n{bad}", status=1)
    verdicts = cli("check -", stdin=f"{bad}\nnonsense\n{good}", status=2).lines()
    assert [(verdict["line"], verdict["ok"]) for verdict in verdicts] == [(1, False), (2, False), (3, True)]
    assert verdicts[1]["problems"] == ["unreadable"]
    assert "'nonsense' is neither" in verdicts[1]["message"]


def test_check_counts_as_many_solutions_as_it_is_told(cli):
    open_ring = json.dumps({"puzzle": {"water": ["....."] * 5, "fish": 1, "ripples": [[2, 2, 2]]}})
    assert cli("check - --game seiche", stdin=open_ring, status=1).json()["solutions"] == 2
    assert (
        cli("check - --game seiche --max-solutions 99 --json", stdin=open_ring, status=1).json()[0][
            "solutions"
        ]
        == 8
    )


def test_an_empty_file_does_not_pass_a_check(cli):
    assert "no records" in cli("check -", stdin="\n", status=2).err


def test_hint_starts_from_the_records_position(cli, pond):
    first = cli("hint -", stdin=json.dumps(pond)).json()
    second = cli("hint - --json", stdin=json.dumps(pond | {"position": {"fish": first["cells"]}})).json()
    assert first["cells"] != second["cells"]
    assert second["cells"][0] in pond["solution"]["fish"]


def test_show_rebuilds_a_share_code_or_says_why_not(cli, pond):
    assert cli("show", pond["share"]).json() == pond
    assert "check fails" in cli("show", pond["share"].replace("22222E", "22222F"), status=1).err


def test_text_shows_the_solution_only_when_asked(cli, pond):
    plain, solved = (
        cli(f"generate seiche six-fish --seed 12 --format text {more}").out for more in ("", "--solution")
    )
    assert pond["share"] in plain
    board = [line[2:-2].split() for line in plain.splitlines()[2:9]]
    assert all(board[row][column] == str(radius) for row, column, radius in pond["puzzle"]["ripples"])
    answer = [line[2:-2].split() for line in solved.splitlines()[2:9]]
    changed = [
        [row, column] for row in range(7) for column in range(7) if board[row][column] != answer[row][column]
    ]
    assert changed == pond["solution"]["fish"]


def test_many_puzzles_make_one_svg_document(cli):
    sheet = ElementTree.fromstring(cli("generate seiche six-fish --seeds 0:5 --format svg").out)
    assert len(sheet.findall(f".//{SVG}svg")) == 5


def test_text_stays_text_in_svg():
    hostile = '<script>"&'
    sheet = as_svg([(hostile, Picture([Panel(1, 1, [Disc((0, 0), "red", hostile)], hostile)]))])
    assert [text.text for text in ElementTree.fromstring(sheet).iter(f"{SVG}text")] == [hostile] * 3
