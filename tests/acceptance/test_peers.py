"""Simon Tatham's puzzles and QQWing accept our puzzles, and we accept theirs."""

import subprocess

import pytest

from tests import outside
from tests.servers import program

LEVELS = ["easy", "medium", "hard", "expert"]


def peer(name, *arguments, stdin=None):
    return subprocess.run(
        [program(name), *arguments], input=stdin, capture_output=True, text=True, timeout=60
    )


def has_one_solution(name, game_id):
    return peer(name, "--generate", "1", "--test-solve", game_id).returncode == 0


@pytest.mark.parametrize("recipe", LEVELS)
def test_solo_solves_our_sudoku(cli, recipe):
    ids = cli(f"generate sudoku {recipe} --seeds 0:10 --format tatham").out.split()
    assert [has_one_solution("sgt-solo", one) for one in ids] == [True] * 10
    assert not has_one_solution("sgt-solo", "3x3:1zzzb")


@pytest.mark.parametrize("recipe", ["hard", "expert"])
@pytest.mark.parametrize("form", ["line", "rows"])
def test_qqwing_finds_our_solution_and_no_other(cli, recipe, form):
    command = f"generate sudoku {recipe} --seeds 0:10"
    said = peer(
        "qqwing", "--solve", "--count-solutions", "--csv", stdin=cli(f"{command} --format {form}").out
    )
    ours = [["".join(record["solution"]["grid"]), "1"] for record in cli(command).lines()]
    assert [row.split(",")[:2] for row in said.stdout.splitlines()[1:]] == ours


@pytest.mark.parametrize("recipe", ["easy", "medium"])
def test_tatham_solves_our_bridges(cli, recipe):
    ids = cli(f"generate bridges {recipe} --seeds 0:20 --format tatham").out.split()
    assert [has_one_solution("sgt-bridges", one) for one in ids] == [True] * 20
    assert not has_one_solution("sgt-bridges", "3x3m2:3a3c3a3")


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("sgt-solo", "2x3adt"),
        ("sgt-solo", "3x3adi"),
        ("sgt-solo", "3x3ada"),
        ("sgt-bridges", "7x7i30e10m2d0"),
        ("sgt-bridges", "13x9i30e10m2d1"),
        ("sgt-bridges", "15x15i30e10m2d2"),
    ],
)
def test_we_solve_tathams_and_write_them_as_he_does(cli, name, kind):
    ids = peer(name, "--generate", "8", f"{kind}#1").stdout
    assert [verdict["solutions"] for verdict in cli("check -", stdin=ids).lines()] == [1] * 8
    cli("import -", stdin=ids)
    assert cli("export --format tatham").out == ids


@pytest.mark.parametrize(
    "form", ["--one-line", "--compact", "--readable --stats --solution", "--csv --solution --stats"]
)
def test_we_solve_qqwings_in_each_of_its_forms(cli, form):
    # QQWing takes no seed. Its easy puzzles need singles alone, so every one of them must pass.
    printed = peer("qqwing", "--generate", "4", "--difficulty", "easy", *form.split()).stdout
    verdicts = cli("check -", stdin=printed).lines()
    assert [(one["solutions"], one["grade"]["level"]) for one in verdicts] == [(1, "easy")] * 4, printed


@pytest.mark.parametrize(("name", "game"), [("sudoku6-tatham", "sudoku"), ("bridges-tatham", "bridges")])
def test_outside_puzzles_read_alike_as_game_ids_and_as_rows(cli, name, game):
    rows = outside.rows(name)
    grids = [row["grid"] if game == "sudoku" else "\n".join(row["grid"]) for row in rows]
    from_ids = cli("check -", stdin="\n".join(row["game_id"] for row in rows)).lines()
    from_rows = cli("check -", stdin="\n\n".join(grids)).lines()
    assert [(one["game"], one["solutions"]) for one in from_ids] == [(game, 1)] * len(rows)
    assert [one["grade"] for one in from_rows] == [one["grade"] for one in from_ids]
