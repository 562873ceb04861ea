"""How a standing farm on PostgreSQL and Redis scales, and where its ceilings are.

python -m benchmarks.many_machines
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from benchmarks.measuring import COMMAND, cost_of, print_table
from puzzlefarm.catalog import built_in_recipes, load_game
from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm
from tests.servers import PostgreSQL, Redis
from tests.shell import PLUGINS, Shell, fetch
from tests.standing import StandingFarm

WINDOW_SECONDS = 12
MILLION = 1_000_000
RANGE_SEEDS = 2000
PAGES = (
    "/metrics",
    "/",
    "/?recipe=sums&min=40&max=41&order=hardest&after=41.0_500000",
    "/?state=quarantined",
)


@dataclass(frozen=True)
class Steady:
    """A farm in its stride: seeds a second, and each part's milliseconds of CPU a seed."""

    rate: float
    milliseconds: dict[str, float]


@dataclass(frozen=True)
class Servers:
    postgresql: Any
    redis: Any

    @contextmanager
    def farm(self, db: str, workers: int, **settings: object) -> Iterator[Any]:
        with tempfile.TemporaryDirectory() as folder, Shell(Path(folder), COMMAND) as shell:
            farm = StandingFarm(shell, db, self.redis.url, lease_seconds=15, **settings)
            farm.scheduler()
            for number in range(workers):
                farm.worker(f"w{number}")
            farm.wait_for_workers(**{f"w{number}": "working" for number in range(workers)})
            yield farm

    def steady(self, job: str, workers: int, db: str | None = None, **settings: object) -> Steady:
        with self.farm(db or self.postgresql.new_database(), workers, **settings) as farm:
            number = farm.submit(job)
            farm.wait_for_progress(number)
            time.sleep(3)
            before = self._reading(farm, number)
            time.sleep(WINDOW_SECONDS)
            spent = {part: value - before[part] for part, value in self._reading(farm, number).items()}
            farm.shell.run("cancel", number)
        seeds, seconds = spent.pop("seeds"), spent.pop("clock")
        return Steady(seeds / seconds, {part: 1000 * cpu / seeds for part, cpu in spent.items()})

    def _reading(self, farm: Any, job: int) -> dict[str, float]:
        # Just after an admission, since seeds are counted a range at a time.
        farm.wait_for_progress(job)
        scheduler, *workers = (
            psutil.Process(one.pid) for one in farm.shell.started if one.process.poll() is None
        )
        return {
            "clock": time.perf_counter(),
            "seeds": farm.report(job)["seeds"],
            "scheduler": _cpu(scheduler),
            "workers": sum(_cpu(process) for worker in workers for process in [worker, *worker.children()]),
            "PostgreSQL": self.postgresql.cpu_seconds(),
            "Redis": self.redis.cpu_seconds(),
        }


def _cpu(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def _scaling(servers: Servers) -> Iterator[list[str]]:
    for recipe in ("six-fish", "six-fish-classic"):
        one, two = (servers.steady(f"seiche {recipe} --seeds 0:{10**9}", workers).rate for workers in (1, 2))
        yield [f"`{recipe}`", f"{one:,.0f}", f"{two:,.0f}", f"{two / one:.2f}×"]


def _ceilings(servers: Servers, full: str) -> Iterator[list[str]]:
    job = f"sums plenty --seeds {10**8}:{10**9}"
    one_seed = {"range_seeds": 1, "ranges_per_core": 20}
    for words, unit, steady in (
        ("One seed a range, a million banked", "range", lambda: servers.steady(job, 2, full, **one_seed)),
        ("Full ranges, an empty bank", "puzzle", lambda: servers.steady(job, 2)),
        ("Full ranges, a million banked", "puzzle", lambda: servers.steady(job, 2, full)),
    ):
        found = steady()  # type: ignore[no-untyped-call]
        parts = (f"{milliseconds:.3f}" for milliseconds in found.milliseconds.values())
        yield [words, f"{found.rate:,.0f} {unit}s/s", *parts]


def _export(db: str, banked: str) -> list[str]:
    cost = cost_of([COMMAND, "export", "--db", db], {"PYTHONPATH": str(PLUGINS)})
    return [banked, f"{cost.wall:.1f} s", f"{cost.megabytes:.0f} MB"]


def _answers(full: str) -> Iterator[list[str]]:
    """With a million banked, and a sample of every built-in recipe so that the page is full of cards."""
    with open_bank(full) as bank:
        farm = HandFarm(bank, range_seeds=RANGE_SEEDS)
        # The workers that filled the bank were killed, and would count as present for a lease.
        farm.sql("UPDATE workers SET deadline = 0")
        for recipe in built_in_recipes(load_game("seiche")):
            farm.run("seiche", recipe, seeds=range(200))
    with tempfile.TemporaryDirectory() as folder, Shell(Path(folder), COMMAND) as shell:
        shell.run("backup copy.db --db", full)
        ports = [shell.monitor(db) for db in (full, "sqlite:///copy.db")]
        for path in PAGES:
            yield [f"`{path}`", *(f"{1000 * _slowest_answer(port, path):.0f} ms" for port in ports)]


def _slowest_answer(port: int, path: str) -> float:
    # The first answer loads the templates and the games.
    fetch(port, path)
    seconds = []
    for _ in range(20):
        start = time.perf_counter()
        if fetch(port, path)[0] != 200:
            raise SystemExit(f"{path} failed.")
        seconds.append(time.perf_counter() - start)
    return max(seconds)


def fill(servers: Servers, db: str, count: int) -> None:
    with servers.farm(db, 2) as farm:
        farm.finish(farm.submit(f"sums plenty --count {count}"))


def main() -> None:
    sys.path.append(str(PLUGINS))
    with PostgreSQL(durable=True) as postgresql, Redis() as redis:
        servers, full = Servers(postgresql, redis), postgresql.new_database()
        print_table(["Recipe", "Ponds a second, one worker", "Two workers", "Gain"], _scaling(servers))
        exports = []
        for count in (MILLION // 100, MILLION):
            fill(servers, full, count)
            exports.append(_export(full, f"{count:,}"))
        print_table(["Puzzles in `export`", "Time", "Memory"], exports)
        print_table(["Request", "On PostgreSQL", "On SQLite"], _answers(full))
        print_table(
            ["Whole farm", "Rate", "Scheduler", "Workers", "PostgreSQL", "Redis"], _ceilings(servers, full)
        )


if __name__ == "__main__":
    main()
