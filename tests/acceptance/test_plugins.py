"""A game that fails to import is reported by name, and stops no other."""

import shutil

import pytest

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
