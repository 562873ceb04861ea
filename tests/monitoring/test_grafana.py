"""Tests the dashboard without Grafana, by sending its queries to a Prometheus that scrapes a real farm."""

import json
import re
from contextlib import suppress
from itertools import product

import pytest
import yaml

from puzzlefarm.settings import Settings
from puzzlefarm_monitoring.server import listen, make_site, serve_in_background
from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm
from tests.monitoring.servers import PROMETHEUS, Prometheus
from tests.servers import PostgreSQL, free_port, wait_until
from tests.shell import ROOT
from tests.standing import StandingFarm

DASHBOARD = json.loads((ROOT / "monitoring/grafana/dashboards/puzzlefarm.json").read_text())
PANELS = [panel for panel in DASHBOARD["panels"] if panel["type"] != "row"]
VARIABLES = DASHBOARD["templating"]["list"]


def filled_in(query, **chosen):
    values = {one["name"]: one["allValue"] for one in VARIABLES} | chosen
    return re.sub(r"\$(\w+)", lambda match: values[match[1]], query)


def panels_without_data(prometheus, **chosen):
    """Return the empty panels. A series counts only if it has the labels that its legend shows."""

    def has_data(target):
        shown = set(re.findall(r"{{(\w+)}}", target["legendFormat"]))
        return any(
            shown <= labels.keys() for labels, _ in prometheus.now(filled_in(target["expr"], **chosen))
        )

    return [panel["title"] for panel in PANELS if not all(map(has_data, panel["targets"]))]


def choices(prometheus, variable):
    series, label = re.fullmatch(r"label_values\((.+), (\w+)\)", filled_in(variable["query"])).groups()
    return prometheus.ask(f"label/{label}/values", {"match[]": series})


def test_the_six_fish_yield_is_at_the_top():
    first = min(DASHBOARD["panels"], key=lambda panel: (panel["gridPos"]["y"], panel["gridPos"]["x"]))
    assert first["targets"][0]["expr"] == 'puzzlefarm_yield_ratio{game="seiche", recipe="six-fish"}'
    assert first["fieldConfig"]["defaults"]["unit"] == "percentunit"


def test_panels_have_units_and_ids_and_do_not_overlap():
    assert all(panel["targets"] and panel["fieldConfig"]["defaults"]["unit"] for panel in PANELS)
    assert len({panel["id"] for panel in DASHBOARD["panels"]}) == len(DASHBOARD["panels"])
    cells = [
        cell
        for box in (panel["gridPos"] for panel in DASHBOARD["panels"])
        for cell in product(range(box["x"], box["x"] + box["w"]), range(box["y"], box["y"] + box["h"]))
    ]
    assert len(cells) == len(set(cells))


def test_every_query_goes_to_the_provisioned_data_source():
    (source,) = yaml.safe_load((ROOT / "monitoring/grafana/datasource.yml").read_text())["datasources"]
    assert {one["datasource"]["uid"] for one in PANELS + VARIABLES} == {source["uid"]}
    scraping = yaml.safe_load((PROMETHEUS / "prometheus.yml").read_text())["global"]
    assert source["jsonData"]["timeInterval"] == scraping["scrape_interval"]


@pytest.mark.slow
def test_a_job_between_two_scrapes_shows_in_full_but_older_work_does_not(tmp_path):
    with (
        open_bank(tmp_path / "before.db", create=True) as before,
        open_bank(tmp_path / "after.db", create=True) as after,
    ):
        HandFarm(before).run("seiche", "four-fish", count=5)
        farm = HandFarm(after)
        farm.run("seiche", "four-fish", count=5)
        farm.add_worker("second")
        report = farm.run(count=30)
        farm.reverify(everything=True)

        # The monitor switches from one bank to the other at once, so no scrape can see the job under way.
        served = [before]
        with listen("127.0.0.1", 0) as listener, Prometheus(listener.getsockname()[1]) as prometheus:
            server, thread = serve_in_background(make_site(lambda: served[-1], Settings()), listener)
            try:
                wait_until(lambda: prometheus.now("outcome:puzzlefarm_tries:rate5m"))
                served.append(after)
                wait_until(
                    lambda: prometheus.now(
                        'count_over_time(outcome:puzzlefarm_tries:rate5m{game="sums"}[1m]) > 1'
                    )
                )
                check_the_panels_of_a_small_job(prometheus, report)
            finally:
                server.should_exit = True
                thread.join()


def check_the_panels_of_a_small_job(prometheus, report):
    def shown(title, label, game="sums"):
        (query,) = (panel["targets"][0]["expr"] for panel in PANELS if panel["title"] == title)
        return {
            labels[label]: value for labels, value in prometheus.now(filled_in(query, game=game)) if value
        }

    a_second = {outcome: count / 300 for outcome, count in report["outcomes"].items()}
    assert shown("Outcomes", "outcome") == pytest.approx(a_second)
    assert shown("CPU a banked puzzle", "recipe") == {
        "plenty": pytest.approx(report["cpu_seconds"] / 30, abs=1e-6)
    }
    assert shown("Range duration", "game")["sums"] > 0
    assert shown("Results in the last day", "result") == {"ok": 30}
    assert shown("Outcomes", "outcome", game="seiche") == {}


@pytest.mark.slow
def test_every_panel_has_data_from_a_working_farm_and_none_while_the_bank_is_down(shell, redis):
    port = free_port()
    with Prometheus(port) as prometheus, PostgreSQL() as database:
        farm = StandingFarm(shell, database.new_database(), redis.url, range_seeds=200)
        shell.start("monitor --port", port)
        farm.scheduler()
        farm.worker("ash")
        farm.worker("birch")
        report = farm.finish(farm.submit("seiche six-fish --count 2000"))
        shell.run("daily seiche five-fish --name dailies --from 2100-01-01 --days 3")
        shell.run("reverify --farm --all")
        wait_until(lambda: prometheus.now("puzzlefarm_reverify_last_success_timestamp_seconds > 0"))
        assert prometheus.firing() == set()

        # The alerts panel needs an alert to show.
        shell.run("block birch")
        farm.submit("seiche six-fish --seeds 0:100000000")
        farm.submit("seiche six-fish --where score=76 --seeds 0:100000000")
        with suppress(TimeoutError):
            wait_until(lambda: not panels_without_data(prometheus), seconds=40, pause=0.5)
        assert panels_without_data(prometheus) == []
        chosen = {variable["name"]: choices(prometheus, variable) for variable in VARIABLES}
        assert chosen == {"game": ["seiche"], "recipe": ["six-fish", "six-fish@score=76"]}
        assert panels_without_data(prometheus, game="seiche", recipe="six-fish.*") == []
        assert "Recent acceptance" in panels_without_data(prometheus, recipe="another")
        assert prometheus.firing() == {"WorkerBlocked"}

        headline = PANELS[0]["targets"][0]["expr"]
        ((_, shown),) = prometheus.now(headline)
        assert shown == pytest.approx(report["yield"], abs=0.02)
        rules = [rule for group in prometheus.ask("rules")["groups"] for rule in group["rules"]]
        assert {rule["health"] for rule in rules} == {"ok"}
        read = {name for rule in rules for name in re.findall(r"(?<!:)\bpuzzlefarm_\w+", rule["query"])}
        assert read <= set(prometheus.ask("label/__name__/values"))

        database.stop()
        wait_until(lambda: prometheus.now('ALERTS{alertname="MonitorOrBankDown"} and on () up == 0'))
        assert prometheus.now(headline) == []
