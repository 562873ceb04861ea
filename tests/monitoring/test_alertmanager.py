"""A real farm's alert goes through Prometheus and Alertmanager to a webhook."""

import os
import subprocess
from contextlib import contextmanager

import pytest

from puzzlefarm_jobs.worker_orders import block_worker, release_worker
from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm
from tests.compose import PASSWORDS, services_of
from tests.monitoring.servers import ALERTMANAGER, Alertmanager, Prometheus, webhook
from tests.servers import wait_until

SECRET_PATH = '/hooks/a%20b?token=s3cret&to=$HOME&also=$(id)`id`&odd="{x}":*!|\\n%s'


@contextmanager
def farm_with_a_blocked_worker(shell, dot_env):
    service = services_of(shell.folder, PASSWORDS + dot_env)["alertmanager"]
    with (
        open_bank(shell.folder / "puzzlefarm.db", create=True) as bank,
        Alertmanager(service) as alertmanager,
    ):
        HandFarm(bank).add_worker("birch")
        block_worker(bank, "birch")
        with Prometheus(shell.monitor("sqlite:///puzzlefarm.db"), alertmanager):
            yield bank, alertmanager


@pytest.mark.slow
def test_an_alert_and_its_resolution_reach_the_webhook_that_env_names(shell):
    with webhook() as (port, received):

        def posted(status):
            wanted = ("WorkerBlocked", status)
            return [
                (path, body["alerts"])
                for path, body in received
                if (body["groupLabels"]["alertname"], body["status"]) == wanted
            ]

        dot_env = f"ALERT_WEBHOOK_URL='http://127.0.0.1:{port}{SECRET_PATH}'\n"
        with farm_with_a_blocked_worker(shell, dot_env) as (bank, alertmanager):
            path, (alert,) = wait_until(lambda: posted("firing"))[0]
            assert path == SECRET_PATH
            assert alert["labels"]["subject"] == "birch"
            assert alert["annotations"]["summary"].startswith("birch is blocked. Repair or retire")
            assert not posted("resolved")

            release_worker(bank, "birch")
            _, (resolved,) = wait_until(lambda: posted("resolved"))[0]
            assert resolved["fingerprint"] == alert["fingerprint"]
            assert "s3cret" not in (alertmanager.folder / "log").read_text()


@pytest.mark.slow
def test_with_no_webhook_it_starts_cleanly_and_still_lists_the_alerts(shell):
    with farm_with_a_blocked_worker(shell, "") as (_, alertmanager):
        wait_until(
            lambda: any(one["labels"]["alertname"] == "WorkerBlocked" for one in alertmanager.ask("alerts"))
        )
        status = alertmanager.ask("status")
        assert status["cluster"]["status"] == "disabled"
        assert "webhook_configs" not in status["config"]["original"]
        assert "level=error" not in (alertmanager.folder / "log").read_text()


@pytest.mark.parametrize(
    "url", ["127.0.0.1/s3cret", "http://", "http://127.0.0.1/s3cret word", "http://127.0.0.1/s3cret\nroute:"]
)
def test_a_bad_address_is_refused_and_not_shown(url):
    variables = os.environ | {"ALERT_WEBHOOK_URL": url}
    command = ["sh", ALERTMANAGER / "start.sh", "--version"]
    ran = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert ran.returncode == 2
    assert "ALERT_WEBHOOK_URL must start with http" in ran.stderr
    assert "s3cret" not in ran.stdout + ran.stderr
