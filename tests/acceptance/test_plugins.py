"""A fault in an outside game is reported by name, and stops as little as it can."""

import json
import shutil

import pytest

from tests.edits import edited_sums
from tests.shell import PLUGINS, fetch


@pytest.mark.parametrize("source", ["import not_installed", "raise SystemExit(3)", "game = object()"])
def test_a_game_that_no_longer_loads_stops_no_other(shell, source):
    copy = shutil.copytree(PLUGINS, shell.folder / "plugins")
    shell.env["PYTHONPATH"] = str(copy)
    (shell.folder / "puzzlefarm.toml").write_text("[rules.sums]\nmax_total = 2000000")
    shell.run("run sums plenty --count 3")
    (copy / "sums/__init__.py").write_text(source)

    listing = shell.run("games --json")
    assert ("seiche" in listing.json(), "sums" in listing.json(), "'sums'" in listing.err) == (
        True,
        False,
        True,
    )
    assert "'sums'" in shell.run("generate sums plenty", status=2).err
    if source != "import not_installed":
        return
    shell.run("run seiche six-fish --count 5")
    assert len(shell.run("export").lines()) == 8
    reverified = shell.run("reverify --all --json", status=1)
    assert (reverified.json()["ok"], "'sums' failed to import" in reverified.err) == (5, True)
    assert "'sums' failed to import" in shell.run("doctor", status=1).out
    port = shell.monitor("sqlite:///puzzlefarm.db")
    assert fetch(port, "/")[0] == fetch(port, "/metrics")[0] == 200


def test_a_malformed_recipes_file_is_reported_and_stops_no_other_game(shell):
    variables = edited_sums(shell, "[plenty]", "version = 1\n[plenty]", file="recipes.toml")
    listing = shell.run("games --json", **variables)
    assert ("seiche" in listing.json(), "'sums', 'version' is not a table" in listing.err) == (True, True)


@pytest.mark.parametrize("score", ["1 // (total % 3)", "float('inf') if total % 3 == 0 else 1"])
def test_a_puzzle_that_the_games_check_cannot_cope_with_costs_only_itself(shell, score):
    records = [
        {key: one[key] for key in ("game", "puzzle")}
        for one in shell.run("generate sums plenty --seeds 0:30").lines()
    ]
    bad = [sum(record["puzzle"]["terms"]) % 3 == 0 for record in records]
    (shell.folder / "sums.json").write_text(json.dumps(records))
    shell.env |= edited_sums(shell, "total % rules.score_base", score)
    verdicts = shell.run("check sums.json", status=1).lines()
    assert [verdict["problems"] for verdict in verdicts] == [["check-error"] * is_bad for is_bad in bad]
    assert shell.run("import sums.json --json").json()["outcomes"] == {
        "accepted": 30 - sum(bad),
        "check-error": sum(bad),
    }
    assert shell.run("run sums plenty --seeds 100:110 --json").json()["state"] == "done"
    assert all(record["grade"]["score"] <= 1 for record in shell.run("export").lines())


def test_an_error_in_a_games_code_is_two_lines_that_say_where(shell):
    shell.env |= edited_sums(shell, '"blue"', "1 / 0")
    error = shell.run("generate sums plenty --format svg", status=2).err
    assert ("ZeroDivisionError" in error, "sums/__init__.py:" in error, len(error.splitlines())) == (
        True,
        True,
        2,
    )


def test_tune_refuses_a_game_that_makes_no_tries(shell):
    variables = edited_sums(shell, 'Made({"odd": CAP})', "Made({})")
    assert "make no tries" in shell.run("tune sums hopeless", status=1, **variables).err
