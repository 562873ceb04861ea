import re
import subprocess

import pytest
import yaml

from tests.servers import program
from tests.shell import ROOT

PROMETHEUS = ROOT / "monitoring/prometheus"
CASE_FILES = sorted(ROOT.glob("tests/monitoring/alert_cases*.yml"))
CASES = [case for file in CASE_FILES for case in yaml.safe_load(file.read_text())["tests"]]


def alert_names():
    groups = yaml.safe_load((PROMETHEUS / "alerts.yml").read_text())["groups"]
    return {rule["alert"] for group in groups for rule in group["rules"]}


def promtool(*arguments):
    return subprocess.run([program("promtool"), *arguments], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("kind", "file"), [("config", "prometheus.yml"), ("rules", "recording.yml"), ("rules", "alerts.yml")]
)
def test_promtool_accepts_the_configuration_and_the_rules(kind, file):
    checked = promtool("check", kind, "--lint-fatal", PROMETHEUS / file)
    assert checked.returncode == 0, checked.stdout + checked.stderr


def test_alerts_fire_and_keep_quiet_as_their_cases_say():
    tested = promtool("test", "rules", *CASE_FILES)
    assert tested.returncode == 0, tested.stdout + tested.stderr


def test_every_alert_has_a_case_where_it_fires_and_one_where_it_must_not():
    checks = [check for case in CASES for check in case["alert_rule_test"]]
    assert {check["alertname"] for check in checks if check["exp_alerts"]} == alert_names()
    assert {check["alertname"] for check in checks if not check["exp_alerts"]} == alert_names()


def test_every_alert_has_a_paragraph_in_the_manual():
    guide = (ROOT / "docs/alerts.md").read_text()
    assert set(re.findall(r"^## (\w+)\n\n[^#\s]", guide, re.MULTILINE)) == alert_names()


def test_no_series_of_zeros_is_read_as_one_hexadecimal_number():
    assert {type(series["values"]) for case in CASES for series in case["input_series"]} == {str}
