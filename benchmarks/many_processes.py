"""How busy a farm of 256 real worker processes is, on a PostgreSQL of 100 connections with no pooler.

Each seed sleeps, so that two cores can host them all. No setting is tuned.

python -m benchmarks.many_processes
"""

import time
from collections.abc import Callable
from statistics import median
from typing import Any

import psutil
from sqlalchemy import text

from benchmarks.many_machines import Servers
from benchmarks.measuring import print_table
from tests.servers import PostgreSQL, Redis

SEED_SECONDS = 0.25
MACHINES, CORES = 8, 32
JOB_SECONDS = 90
SLOWDOWN = 10
_CONNECTIONS = text("SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database()")


class Machines:
    """The farm's workers, with the seeds that they could have made in the time that they were there."""

    def __init__(self, farm: Any) -> None:
        self._farm = farm
        self.started: dict[str, Any] = {}
        self._rates: dict[str, float] = {}
        self._looked_at = time.monotonic()
        self.could_make = 0.0

    def add(self, count: int, slowdown: int = 1) -> None:
        for _ in range(count):
            name = f"machine-{len(self.started)}"
            self.started[name] = self._farm.worker(name, CORES, SUMS_SLOWDOWN=str(slowdown))
            self._rates[name] = CORES / SEED_SECONDS / slowdown

    def kill(self, count: int) -> None:
        for name in list(self._rates)[:count]:
            self.started[name].kill()
            del self._rates[name]

    def look(self, status: Any) -> None:
        """Count the time since the last look. A new machine counts from when it joins."""
        now, joined = time.monotonic(), {one["name"] for one in status["workers"]}
        rate = sum(rate for name, rate in self._rates.items() if name in joined)
        self.could_make += rate * (now - self._looked_at)
        self._looked_at = now


def _idle_megabytes(machines: Machines) -> float:
    children = (child for one in machines.started.values() for child in one.children())
    return float(median(psutil.Process(child.pid).memory_full_info().uss for child in children) / 2**20)


def _row(
    servers: Servers, words: str, start: Callable[[Machines], object], change: Callable[[Machines], object]
) -> list[str]:
    """Run one job from its start to its end, and change the farm a third of the way through."""
    seeds = round(JOB_SECONDS * MACHINES * CORES / SEED_SECONDS)
    with servers.farm(servers.postgresql.new_database(), workers=0) as farm:
        machines = Machines(farm)
        start(machines)
        farm.wait(lambda _: all("Joined" in one.err for one in machines.started.values()))
        megabytes = _idle_megabytes(machines)
        job = farm.submit(f"sums plenty --set delay_ms={1000 * SEED_SECONDS:.0f} --seeds 0:{seeds}")
        machines.look(status := farm.status())
        machines.could_make, began, connections, has_changed = 0, time.monotonic(), 0, False
        while (report := status["jobs"][job - 1])["state"] in ("queued", "running"):
            if report["seeds"] > seeds / 3 and not has_changed:
                change(machines)
                has_changed = True
            with farm.bank.reading() as session:
                connections = max(connections, session.connection().execute(_CONNECTIONS).scalar_one())
            time.sleep(0.5)
            machines.look(status := farm.status())
    if report["state"] != "done":
        raise SystemExit(f"The job ended as {report['state']}: {report['reason']}")
    seconds, busy = time.monotonic() - began, seeds / machines.could_make
    return [words, f"{busy:.0%}", f"{seconds:.0f} s", str(connections), f"{megabytes:.0f} MB"]


def _mixed(machines: Machines) -> None:
    machines.add(MACHINES - 1)
    machines.add(1, SLOWDOWN)


Step = Callable[[Machines], object]
CASES: dict[str, tuple[Step, Step]] = {
    "Eight machines of 32 processes": (lambda machines: machines.add(MACHINES), lambda _: None),
    "One of the eight is ten times slower": (_mixed, lambda _: None),
    "Four machines, and four more join": (lambda one: one.add(MACHINES // 2),) * 2,
    "Eight machines, and four are killed": (
        lambda one: one.add(MACHINES),
        lambda one: one.kill(MACHINES // 2),
    ),
}

if __name__ == "__main__":
    with PostgreSQL(durable=True) as postgresql, Redis() as redis:
        rows = (_row(Servers(postgresql, redis), words, *steps) for words, steps in CASES.items())
        print_table(["Farm", "Busy", "The job", "Most connections", "An idle child's own memory"], rows)
