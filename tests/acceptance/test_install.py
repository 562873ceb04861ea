"""Copies that are installed outside the checkout. These tests need the package index."""

import re
import sys
from zipfile import ZipFile

import pytest

from puzzlefarm.kit.cache import cache_root
from tests.image import call, uv
from tests.servers import program
from tests.shell import ROOT, Shell, fetch


def install(folder, *requirements):
    """Into a new environment. Gives a shell that runs its command, and sees nothing of the checkout."""
    (folder / "locked.txt").write_text(
        call(uv(), "export", "--frozen", "--no-hashes", "--no-emit-project", cwd=ROOT)
    )
    call(uv(), "venv", "--python", sys.executable, "venv", cwd=folder)
    call(uv(), "pip", "install", "--python", "venv", "--constraint", "locked.txt", *requirements, cwd=folder)
    variables = {"PYTHONPATH": "", "PYTHONDONTWRITEBYTECODE": "", "PUZZLEFARM_CACHE": str(folder / "cache")}
    return Shell(folder, command=folder / "venv/bin/puzzlefarm", **variables)


def run_the_readmes_job(shell, **variables):
    """Gives the games that it compiled."""
    result = shell.run("run seiche six-fish --count 1000 --json", **variables)
    assert (result.json()["state"], result.json()["outcomes"]["accepted"]) == ("done", 1000)
    return re.findall(r"Compiling (\w+)", result.err)


def test_a_copy_from_a_git_url_runs_the_readmes_job(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    call(program("git"), "clone", ROOT, tmp_path / "clone")
    with install(tmp_path, f"puzzlefarm @ git+file://{tmp_path}/clone") as shell:
        # The test of the wheel begins with no kernels, so this one need not.
        run_the_readmes_job(shell, PUZZLEFARM_CACHE=str(cache_root()))


@pytest.fixture(scope="module")
def from_wheels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    for project in (ROOT, ROOT / "examples/kakurasu"):
        call(uv(), "build", "--wheel", "--out-dir", folder, project)
    with install(folder, *folder.glob("*.whl")) as shell:
        yield shell


def test_the_wheel_holds_every_file_of_the_packages_and_only_names_of_its_own(from_wheels):
    (wheel,) = from_wheels.folder.glob("puzzlefarm-*.whl")
    with ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    packages = [ROOT / "puzzlefarm", *ROOT.glob("*/puzzlefarm_*")]
    assert held == {
        file.relative_to(package.parent).as_posix()
        for package in packages
        for file in package.rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }


def test_a_copy_from_a_wheel_runs_the_readmes_job_beside_a_users_own_modules(from_wheels, tmp_path):
    for name in ("cli", "jobs", "monitoring", "publishing", "scheduler", "service", "storage", "workers"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('A module of the user was imported.')")
    assert run_the_readmes_job(from_wheels, PYTHONPATH=str(tmp_path)) == ["seiche"]


def test_the_example_game_gets_the_whole_farm_by_being_installed_beside_it(from_wheels):
    shell, db = from_wheels, ("--db", "sqlite:///example.db")
    assert shell.run("conform kakurasu --json").json()["ok"]
    report = shell.run("run kakurasu easy --count 1500 --json", *db).json()
    banked = shell.run("export", *db).lines()
    sums = [(tuple(one["puzzle"]["rows"]), tuple(one["puzzle"]["columns"])) for one in banked]
    assert report["outcomes"]["duplicate"] > 0
    assert len({frozenset(pair) for pair in sums}) == 1500

    (shell.folder / "puzzlefarm.toml").write_text("[rules.kakurasu]\nmin_sum = 2")
    broken = shell.run("reverify --json", *db, status=1).json()["broken"]
    assert broken == sum(1 in rows + columns for rows, columns in sums) > 0

    port = shell.monitor(db[1])
    page = fetch(port, "/")[1]
    assert shell.run("export", *db).lines()[-1]["share"] in page
    assert page.count("<circle cx=") >= 12 * 8
    assert fetch(port, "/static/page.css")[0] == 200
