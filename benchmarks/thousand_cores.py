"""How busy a simulated farm of a thousand cores and more is, and what gives way first.

The scheduler, PostgreSQL, Redis and admission are real, and the machines are stand-ins. No setting is tuned.

python -m benchmarks.thousand_cores
"""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, NamedTuple

import psutil

from benchmarks.many_machines import Servers
from benchmarks.measuring import print_table
from benchmarks.stand_ins import Prepared, StandIn
from puzzlefarm.engine.maker import maker_for
from puzzlefarm.engine.signatures import take_sample
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.generation.lifecycle import Quota, read_job, submit_job
from tests.servers import PostgreSQL, Redis

JOB_SECONDS = 120


class Case(NamedTuple):
    cores: int
    seed_seconds: float
    one_in: int = 1
    """More than 1 makes the job a search, with a match in so many seeds."""
    machines: int = 20


CASES = (
    Case(1000, 0.25),
    Case(1000, 0.0001, one_in=70_000),
    Case(1000, 0.05),
    Case(1000, 0.02),
    Case(2000, 0.25),
    Case(4000, 0.25),
)


def _cpu_seconds(servers: Servers, farm: Any) -> list[float]:
    scheduler = psutil.Process(farm.shell.started[0].pid)
    return [sum(scheduler.cpu_times()[:2]), servers.postgresql.cpu_seconds(), time.process_time()]


def _row(servers: Servers, case: Case) -> list[str]:
    """Run one job from its start to its end."""
    db, seeds = servers.postgresql.new_database(), round(JOB_SECONDS * case.cores / case.seed_seconds)
    settings = Settings(db=db, broker=servers.redis.url, workers=case.cores // case.machines)
    maker = maker_for("sudoku", "hard@clues.le.28" if case.one_in > 1 else "hard")
    sample = replace(take_sample(maker), seed_seconds=case.seed_seconds, seed_wall_seconds=case.seed_seconds)
    prepared = Prepared(maker, case.seed_seconds, case.one_in)
    with servers.farm(db, workers=0) as farm, ExitStack() as stack:
        for machine in [StandIn(settings, f"m{number}", prepared) for number in range(case.machines)]:
            machine.start()
            stack.callback(machine.stop)
        farm.wait(lambda status: status["schedulers"])
        number = submit_job(farm.bank, maker, sample, Quota(seeds=range(seeds)), settings)
        began, cpu_before = time.monotonic(), _cpu_seconds(servers, farm)
        while (job := read_job(farm.bank, number)) and job.state in ("queued", "running"):
            time.sleep(0.25)
        seconds, cpu_after = time.monotonic() - began, _cpu_seconds(servers, farm)
    if job is None or job.state != "done":
        raise SystemExit(f"The job did not finish: {job}")
    spent = [
        job.admitter_seconds,
        *(after - before for after, before in zip(cpu_after, cpu_before, strict=True)),
    ]
    kind = f", 1 in {case.one_in:,} matches" if case.one_in > 1 else ""
    return [
        f"{case.cores:,} cores, {1000 * case.seed_seconds:g} ms a seed{kind}",
        f"{JOB_SECONDS / seconds:.0%}",
        f"{job.outcomes['accepted'] / seconds:,.0f}",
        *(f"{part / seconds:.0%}" for part in spent),
    ]


def _rows(servers: Servers) -> Iterator[list[str]]:
    return (_row(servers, case) for case in CASES)


if __name__ == "__main__":
    with PostgreSQL(durable=True) as postgresql, Redis() as redis:
        heads = ["Farm", "Busy", "Puzzles a second", "Admission", "Scheduler", "PostgreSQL", "Stand-ins"]
        print_table(heads, _rows(Servers(postgresql, redis)))
