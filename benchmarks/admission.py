"""How many cores a game's admission can feed: a job's CPU time over the time that admission is serial.

python -m benchmarks.admission
"""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.many_machines import Servers
from benchmarks.measuring import COMMAND, cost_of, print_table
from puzzlefarm_jobs.generation.lifecycle import read_job
from puzzlefarm_monitoring.metrics import exposition
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.schema import open_bank
from tests.monitoring.scrapes import Scrape
from tests.servers import PostgreSQL, Redis

JOBS = (
    ("seiche six-fish --seeds 0:100000", "20"),
    ("sudoku hard --seeds 0:20000", "50"),
    ("seiche six-fish --where what_ifs>=7 --seeds 0:200000", "200"),
    ("seiche six-fish --count 5000", ""),
    ("seiche six-fish+height=9+width=9 --seeds 0:30000", ""),
)


def _cores_fed(bank: Bank) -> str:
    """By the metric, and in brackets by all of the admitter's time."""
    job = read_job(bank, 1)
    assert job is not None
    samples = Scrape(exposition(bank).decode()).samples
    serial = sum(one.value for one in samples if one.name == "puzzlefarm_admission_seconds_total")
    return f"{job.cpu_seconds / serial:,.0f} ({job.cpu_seconds / job.admitter_seconds:,.0f})"


def _in_run(job: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "bank.db")
        cost_of([COMMAND, "run", *job.split(), "--workers", "1", "--db", f"sqlite:///{file}"])
        with open_bank(file) as bank:
            return _cores_fed(bank)


def _standing(servers: Servers, job: str, workers: int) -> str:
    with servers.farm(servers.postgresql.new_database(), workers) as farm:
        number = farm.submit(job)
        # A full status would cost enough to take a core from admission.
        while (row := read_job(farm.bank, number)) and row.state in ("queued", "running"):
            time.sleep(1)
        return _cores_fed(farm.bank)


def _rows(servers: Servers) -> Iterator[list[str]]:
    for job, target in JOBS:
        yield [f"`{job}`", target, _in_run(job), *(_standing(servers, job, workers) for workers in (1, 2))]


if __name__ == "__main__":
    cost_of([COMMAND, "compile"])
    with PostgreSQL(durable=True) as postgresql, Redis() as redis:
        heads = ["Job", "Aim", "`run` on SQLite, one process", "PostgreSQL, one process", "Two workers"]
        print_table(heads, _rows(Servers(postgresql, redis)))
