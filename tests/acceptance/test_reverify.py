"""`puzzlefarm reverify` and the scheduler's own re-verification, with real workers."""

import json
import shutil

import pytest

from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm
from tests.edits import copy_kernels, edit, edited_sums
from tests.servers import wait_until
from tests.shell import ROOT
from tests.standing import StandingFarm


def set_rules(shell, game, **rules):
    lines = [f"[rules.{game}]", *(f"{key} = {value}" for key, value in rules.items())]
    (shell.folder / "puzzlefarm.toml").write_text("\n".join(lines))


def test_a_rule_change_is_rehearsed_applied_and_undone(shell, db):
    shell.env["PUZZLEFARM_DB"] = db
    shell.run("run seiche four-fish --count 200")
    banked = shell.run("export").lines()
    eight = [record["id"] for record in banked if len(record["puzzle"]["ripples"]) == 8]
    set_rules(shell, "seiche", max_rings=7)
    rehearsal = shell.run("reverify --dry-run --json", status=1).json()
    assert "puzzlefarm reverify" in shell.run("run seiche four-fish --count 200", status=2).err

    report = shell.run("reverify seiche --json", status=1).json()
    assert report["puzzles"] == rehearsal["puzzles"]
    assert [(one["id"], one["problems"], one["used_in"]) for one in report["puzzles"]] == [
        (id_, ["too-many-rings"], []) for id_ in eight
    ]
    assert [report[key] for key in ("checked", "ok", "broken")] == [200, 200 - len(eight), len(eight)]
    shell.run("reverify --dry-run --all")

    set_rules(shell, "seiche", max_rings=8)
    assert f"0 broken, {len(eight)} restored" in shell.run("reverify").out
    assert shell.run("export").lines() == banked
    history = shell.run("show --history", eight[0]).json()["history"]
    assert [step["result"] for step in history] == ["broken", "restored"]


def test_an_edit_to_a_copy_of_the_solver_is_noticed_through_a_warm_cache(shell, postgresql):
    copy = shutil.copytree(ROOT / "puzzlefarm", shell.folder / "copy/puzzlefarm")
    copy_kernels("seiche", shell)
    shell.env["PYTHONPATH"] = str(copy.parent)
    banks = ["sqlite:///puzzlefarm.db", postgresql.new_database()]
    for db in banks:
        shell.run("run seiche five-fish --count 100 --db", db)
    banked = shell.run("export").lines()
    unchanged = shell.run("reverify --dry-run --all --json")
    assert (unchanged.json()["ok"], "Compiling" in unchanged.err) == (100, False)

    edit(copy / "games/seiche/solver.py", "2 * reading.what_ifs", "3 * reading.what_ifs")
    for db in banks:
        report = shell.run("reverify --json --db", db).json()
        assert (report["checked"], report["regraded"]) == (
            100,
            sum(one["grade"]["what_ifs"] > 0 for one in banked),
        )
        scores = [one["grade"]["score"] for one in shell.run("export --db", db).lines()]
        assert scores == [one["grade"]["score"] + one["grade"]["what_ifs"] for one in banked]


def test_a_run_that_is_killed_half_way_resumes(shell, db, redis):
    farm = StandingFarm(shell, db, redis.url, range_seeds=20)
    shell.run("run sums plenty --count 600")
    too_large = [one["id"] for one in shell.run("export").lines() if one["solution"]["total"] > 2_000_000]
    set_rules(shell, "sums", max_total=2_000_000, check_ms=10)
    first = shell.start("reverify --workers 2")
    farm.wait(lambda status: any(one["checked"] >= 100 for one in status["reverifications"]))
    first.kill()
    (half,) = farm.status()["reverifications"]
    assert half["checked"] < half["due"] == 600
    assert len(shell.run("export").lines()) == 600, "workers only check"

    report = shell.run("reverify --json", status=1).json()
    assert (report["checked"], [one["id"] for one in report["puzzles"]]) == (600, too_large)
    with farm.bank.reading() as session:
        assert session.connection().exec_driver_sql("SELECT count(*) FROM reverifications").scalar() == 1


@pytest.mark.usefixtures("cold_shell")
def test_a_puzzle_whose_check_crashes_is_quarantined_and_the_rest_are_checked(shell):
    shell.run("run sums plenty --count 30")
    victim = shell.run("export").lines()[11]
    fault = json.dumps({f"check {victim['solution']['total']}": "crash"})
    report = shell.run("reverify --all --json", status=1, SUMS_FAULTS=fault).json()
    assert (report["ok"], [(one["id"], one["problems"]) for one in report["puzzles"]]) == (
        29,
        [(victim["id"], ["crashed"])],
    )


def test_a_level_whose_check_crashes_is_quarantined_and_the_rest_are_checked(shell):
    (shell.folder / "plan.toml").write_text('[[chapters]]\nname = "All"\nlength = 9\nrecipes = ["plenty"]')
    shell.run("ladder sums --name main --plan plan.toml")
    victims = shell.run("export --collection main").lines()[3:5]
    fault = json.dumps({f"check {one['solution']['total']}": "crash" for one in victims})
    report = shell.run("reverify --all --json", status=1, SUMS_FAULTS=fault).json()
    assert (
        report["ok"],
        report["warnings"],
        [(one["id"], one["problems"]) for one in report["puzzles"]],
    ) == (
        7,
        [],
        [(one["id"], ["crashed"]) for one in victims],
    )
    assert shell.run("reverify --all --json").json()["restored"] == 2


def test_a_bad_deploy_is_checked_at_once_by_its_own_workers_alone_and_held_back(shell, postgresql, redis):
    farm = StandingFarm(shell, postgresql.new_database(), redis.url)
    shell.run("run sums plenty --count 100")
    deploy = edited_sums(shell, "(total > rules.max_total)", "(total > 1_500_000)")
    farm.worker("old")
    farm.scheduler(**deploy)
    farm.wait_for_workers(old="mismatched")
    (waiting,) = farm.status()["reverifications"]
    assert (waiting["state"], waiting["checked"]) == ("queued", 0)
    assert "No worker can serve it" in waiting["reason"]

    new = farm.worker("new", **deploy)
    farm.wait(lambda status: status["reverifications"][0]["state"] == "held")
    wait_until(lambda: "held back" in new.err)
    assert len(shell.run("export").lines()) == 100
    assert "bad deploy" in shell.run("doctor", status=1).out

    report = shell.run("reverify --farm --json", status=1, **deploy).json()
    assert report["broken"] == len(shell.run("export --state quarantined").lines()) > 20
    assert shell.run("reverify --dry-run --json").json()["restored"] == report["broken"], "by its own code"


def test_a_scheduler_that_comes_up_late_runs_the_night(shell, db, redis):
    farm = StandingFarm(shell, db, redis.url, reverify_at="00:00", reverify_all="true")
    shell.run("run sums plenty --count 100")
    farm.scheduler()
    farm.worker("a")
    farm.wait(lambda status: [one["ok"] for one in status["reverifications"] if one["ended"]] == [100])


@pytest.mark.parametrize("form", ["text", "svg"])
def test_show_draws_a_second_solution_beside_the_first(cli, form):
    with open_bank("sqlite:///puzzlefarm.db", create=True) as bank:
        farm = HandFarm(bank)
        farm.run("seiche", "one-fish", count=1)
        (record,) = farm.export()
        open_ring = {"water": ["......."] * 7, "fish": 1, "ripples": [[3, 3, 1]]}
        farm.sql(
            "UPDATE puzzles SET puzzle = :p, solution = :s", p=json.dumps(open_ring), s='{"fish": [[2, 3]]}'
        )
        farm.reverify("seiche", everything=True)
    quarantine = cli("show", record["id"]).json()["quarantine"]
    assert quarantine["problems"] == ["many-solutions"]
    assert quarantine["rival"]["fish"] in ([[3, 2]], [[3, 4]], [[4, 3]])
    drawn = cli("show --format", form, record["id"]).out
    assert "another solution" in drawn
    assert drawn.count("┌" if form == "text" else "<svg x=") == 2


def test_export_writes_the_rest_and_names_a_damaged_live_row(cli):
    with open_bank("sqlite:///puzzlefarm.db", create=True) as bank:
        farm = HandFarm(bank)
        farm.run(count=3)
        farm.sql("UPDATE puzzles SET puzzle = 'oops' WHERE number = 2")
        result = cli("export", status=1)
        assert ([one["seed"] for one in result.lines()], "reverify --all" in result.err) == ([0, 2], True)
        farm.reverify(everything=True)
    assert "too damaged to be drawn" in cli("export --state quarantined --format text").out
