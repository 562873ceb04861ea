"""The manual's query for an autoscaler, on a real Prometheus."""

import re

import pytest
import yaml

from puzzlefarm_jobs.generation.lifecycle import set_job_state
from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm
from tests.monitoring.servers import Prometheus
from tests.servers import wait_until
from tests.shell import ROOT


@pytest.mark.slow
def test_the_query_counts_machines_from_none_and_holds_through_a_dip(shell):
    example = re.search(
        r"```yaml\n(apiVersion: keda.*?)```", (ROOT / "docs/scale-out.md").read_text(), re.DOTALL
    )
    (trigger,) = yaml.safe_load(example[1])["spec"]["triggers"]
    with (
        open_bank(shell.folder / "puzzlefarm.db", create=True) as bank,
        Prometheus(shell.monitor("sqlite:///puzzlefarm.db")) as prometheus,
    ):

        def machines_at(cores):
            wait_until(lambda: prometheus.now(f"puzzlefarm_usable_cores == {cores}"))
            ((_, machines),) = prometheus.now(trigger["metadata"]["query"])
            return machines

        farm = HandFarm(bank)
        assert machines_at(cores=0) == 0
        job = farm.submit(seeds=range(10))
        assert machines_at(cores=1) == 1
        farm.sql("UPDATE jobs SET seed_wall_seconds = 0.01, seeds_due = 150000")
        assert machines_at(cores=50) == 4
        set_job_state(bank, job, "paused")
        assert machines_at(cores=0) == 4
