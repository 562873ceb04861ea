import signal
import subprocess
from collections import Counter

import pytest

from puzzlefarm import check
from puzzlefarm_jobs.generation.lifecycle import set_job_state
from puzzlefarm_monitoring.metrics import exposition
from puzzlefarm_storage.tables import GameRow
from tests.by_hand import HandFarm
from tests.monitoring.scrapes import Scrape
from tests.servers import free_port, program, wait_until
from tests.shell import fetch


@pytest.mark.slow
def test_metrics_equal_the_reports(farm):
    reports = [farm.run("seiche", "six-fish", count=count) for count in (100, 250)]
    farm.run(count=3)
    scrape, recipe = Scrape(exposition(farm.bank).decode()), {"game": "seiche", "recipe": "six-fish"}
    outcomes = sum((Counter(report["outcomes"]) for report in reports), Counter())
    assert Counter(scrape.by("outcome", "tries_total", **recipe)) == outcomes
    assert scrape.by("state", "puzzles", **recipe) == {"live": 250, "quarantined": 0}
    cpu_seconds = sum(report["cpu_seconds"] for report in reports)
    assert scrape.value("cpu_seconds_total", **recipe) == pytest.approx(cpu_seconds, abs=1e-5)
    assert (
        scrape.value("yield_ratio", **recipe) == sum(report["seeds"] for report in reports) / outcomes.total()
    )
    assert scrape.value("acceptance_ratio", **recipe) == 250 / outcomes.total()
    assert scrape.value("range_duration_seconds_count", game="sums") == 1
    assert scrape.by("state", "workers")["working"] == 1


def test_counters_are_there_at_zero_before_a_job_starts(farm):
    farm.submit(count=5)
    scrape = Scrape(exposition(farm.bank).decode())
    assert (
        scrape.value("tries_total", outcome="accepted") == scrape.value("tries_total", outcome="crashed") == 0
    )
    assert scrape.value("range_duration_seconds_count") == 0


def test_admission_seconds_are_summed_over_a_games_jobs_and_are_zero_without_any(farm):
    farm.run(count=3)
    farm.submit(recipe="few", count=3)
    farm.sql("UPDATE jobs SET admission_seconds = 0.25 * id, admitter_seconds = 9")
    with farm.bank.writing() as session:
        session.add(GameRow(name="seiche", rules={}))
    scrape = Scrape(exposition(farm.bank).decode())
    assert scrape.by("game", "admission_seconds_total") == {"seiche": 0, "sums": 0.75}


@pytest.mark.slow
def test_acceptance_falls_as_a_recipe_runs_dry(bank):
    farm = HandFarm(bank, range_seeds=2000)
    farm.run(recipe="few", count=40)
    assert Scrape(exposition(bank).decode()).value("acceptance_ratio") > 0.05
    farm.run(recipe="few", seeds=range(19_000))
    scrape = Scrape(exposition(bank).decode())
    assert scrape.value("acceptance_ratio") == 0
    assert scrape.value("yield_ratio") == pytest.approx(0.75, abs=0.02)


@pytest.mark.slow
def test_run_and_monitor_serve_metrics_that_promtool_accepts(shell):
    promtool, port = program("promtool"), free_port()
    run = shell.start("run sums slow --count 1000000 --port", port)
    wait_until(lambda: 'outcome="accepted"' in fetch(port, "/metrics")[1])
    during = fetch(port, "/metrics")[1]
    assert "Cannot listen" in shell.run("monitor --port", port, status=2).err
    run.signal_group(signal.SIGINT)
    run.finish(130)

    monitor = shell.start("monitor --port", port)
    wait_until(lambda: fetch(port, "/healthz")[0] == 200)
    after = fetch(port, "/metrics")[1]
    (report,) = shell.run("status --json").json()["jobs"]
    assert Counter(Scrape(after).by("outcome", "tries_total")) == Counter(report["outcomes"])
    assert Scrape(during).by("state", "workers")["working"] == 1
    for text in (during, after):
        checked = subprocess.run([promtool, "check", "metrics"], input=text, capture_output=True, text=True)
        assert (checked.returncode, checked.stdout + checked.stderr) == (0, "")
    monitor.process.terminate()
    monitor.finish(0)


def test_jobs_and_the_forecast_are_gauges(bank):
    farm = HandFarm(bank, range_seeds=200)
    farm.add_worker("first")
    job = farm.submit(recipe="few", count=1000)
    farm.start()
    farm.deliver_all()
    farm.admit(job)
    scrape = Scrape(exposition(bank).decode())
    assert scrape.by("state", "jobs") == {"queued": 0, "running": 1, "paused": 0}
    assert scrape.value("quota_out_of_reach", recipe="few") == 1
    assert scrape.value("forecast_puzzles") < 10
    bounds = scrape.by("bound", "forecast_range_puzzles")
    assert bounds["low"] <= scrape.value("forecast_puzzles") <= bounds["high"] < 20
    assert 0 <= scrape.value("job_idle_seconds") < 300
    set_job_state(bank, job, "paused")
    scrape = Scrape(exposition(bank).decode())
    assert (scrape.value("quota_out_of_reach"), scrape.matching("job_idle_seconds")) == (0, [])


@pytest.mark.slow
def test_a_second_game_has_rejections_of_its_own_and_never_banks_an_unfair_run(farm):
    farm.run("slidesmith", "hard", count=40)
    unfair = farm.run("slidesmith", "easy+fair=false", seeds=range(60))
    scrape = Scrape(exposition(farm.bank).decode())
    assert scrape.value("tries_total", game="slidesmith", recipe="hard", outcome="wrong-finish") > 0
    assert (
        scrape.value("tries_total", recipe=unfair["recipe"], outcome="failed-check")
        == 60 - unfair["live"]
        > 30
    )
    assert all(check(record).ok for record in farm.export())
