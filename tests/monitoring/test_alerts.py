import re
import subprocess

import pytest
import yaml

from puzzlefarm_jobs.reports.findings import KINDS
from tests.servers import program
from tests.shell import ROOT

PROMETHEUS = ROOT / "monitoring/prometheus"
RULES = yaml.safe_load((PROMETHEUS / "alerts.yml").read_text())["groups"][0]["rules"]
ALERTS = {rule["alert"] for rule in RULES if "alert" in rule}
ROW = r"^\| `([a-z-]+)` \| (\w+) \| (?:`(\w+)`(?:, (\d+)m)? )?\|"
DOCUMENTED = re.findall(ROW, (ROOT / "docs/alerts.md").read_text(), re.MULTILINE)


def promtool(*arguments):
    ran = subprocess.run([program("promtool"), *arguments], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr


@pytest.fixture
def check_cases(tmp_path):
    def check(*cases):
        files = [str(PROMETHEUS / "alerts.yml")]
        (tmp_path / "cases.yml").write_text(yaml.safe_dump({"rule_files": files, "tests": list(cases)}))
        promtool("test", "rules", tmp_path / "cases.yml")

    return check


def series(name, values, **labels):
    pairs = ",".join(f"{key}={value!r}" for key, value in {"job": "puzzlefarm", **labels}.items())
    return {"series": f"{name}{{{pairs}}}", "values": values}


def firing(alert, minute, *labels_and_summaries):
    expected = [
        {"exp_labels": labels, "exp_annotations": {"summary": summary}}
        for labels, summary in labels_and_summaries
    ]
    return {"alertname": alert, "eval_time": f"{minute}m", "exp_alerts": expected}


def case(inputs, checks):
    return {"interval": "1m", "input_series": inputs, "alert_rule_test": checks}


@pytest.mark.parametrize(
    ("kind", "file"), [("config", "prometheus.yml"), ("rules", "recording.yml"), ("rules", "alerts.yml")]
)
def test_promtool_accepts_the_configuration_and_the_rules(kind, file):
    promtool("check", kind, "--lint-fatal", PROMETHEUS / file)


def test_the_manual_has_every_kind_of_finding_and_every_alert():
    assert {kind: severity for kind, severity, *_ in DOCUMENTED} == {
        kind: severity for kind, (_, severity) in KINDS.items()
    }
    assert {alert for _, _, alert, _ in DOCUMENTED if alert} == ALERTS - {"MonitorOrBankDown"}


@pytest.mark.slow
def test_each_finding_fires_the_alert_that_the_manual_names_and_no_other(check_cases):
    cases = []
    for kind, severity, alert, wait in (row for row in DOCUMENTED if row[2]):
        labels = {"kind": kind, "severity": severity, "part": KINDS[kind][0], "subject": 'a "b"'}
        finding = series("puzzlefarm_finding", "_ 1x19 stale", **labels, cause="Cause.", remedy="Remedy.")
        due = 1 + int(wait or 0)
        checks = [firing(alert, due - 1), firing(alert, due, (labels, "Cause. Remedy. ")), firing(alert, 21)]
        others = [firing(other, 20) for other in ALERTS - {alert}]
        cases.append(case([series("up", "1x21"), finding], checks + others))
    check_cases(*cases)


def test_an_alert_goes_on_firing_when_its_wording_changes(check_cases):
    labels = {"kind": "dailies-running-low", "subject": "daily"}
    inputs = [
        series("puzzlefarm_finding", "1x9 stale", **labels, cause="29 days.", remedy="Extend."),
        series("puzzlefarm_finding", "_x10 1x5", **labels, cause="28 days.", remedy="Extend."),
    ]
    check_cases(case(inputs, [firing("DailiesRunningLow", 10, (labels, "28 days. Extend. "))]))


def test_a_monitor_that_is_down_or_never_scraped_fires_and_a_restart_does_not(check_cases):
    alert = "MonitorOrBankDown"
    down = ({"severity": "critical", "job": "puzzlefarm"}, "The monitor is down, or cannot read the bank.")
    check_cases(
        case([series("up", "1x4 0 0 1x2 0x5")], [firing(alert, 6), firing(alert, 12, down)]),
        case([series("up", "1x5", job="other")], [firing(alert, 5, down)]),
    )
