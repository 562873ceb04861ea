"""What limits the farm now, and how many cores its open work could use.

`status`, the page and the metrics all show this one estimate. docs/scale-out.md explains it to operators.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import inf
from typing import NamedTuple

from puzzlefarm.models import Json
from puzzlefarm_jobs.generation.lifecycle import ACTIVE
from puzzlefarm_jobs.reports.hold_ups import NO_WORKERS, Processes
from puzzlefarm_jobs.reports.jobs import JobReport
from puzzlefarm_storage.tables import Job, Reverification

_MOST_CORES = 1000
"""The size of farm that the defaults are made for."""
_WORTHWHILE_SECONDS = 30
"""A core is worth starting only if there is this much work for it."""
_MEASURED_SECONDS = 1
"""Until admission has spent this long on a job, its start-up costs would distort the measurement."""
_ASSUMED_ADMISSION_SECONDS = 30e-6
"""Admission's time for a staged puzzle, until it has been measured."""
_ASSUMED_CHECK_SECONDS = 100e-6
"""The time to re-verify a puzzle, as docs/performance.md measures it. The bank does not record it."""
_LARGE_DATABASE_SHARE = 0.25
"""The database is the limit once the workers' children wait for it for this share of their time."""


class Limit(StrEnum):
    CORES = "cores"
    ADMISSION = "admission"
    DATABASE = "database"
    WORK = "work"


@dataclass(frozen=True)
class Capacity:
    """The cores that the farm has, the cores that it could use, and what limits it."""

    limit: Limit
    cores: int
    """The children of the workers that take work."""
    usable_cores: int
    busy_share: float
    database_share: float
    """Both shares are of the time of all those children."""
    admission_bound: Sequence[str]
    """The games whose jobs have work for more cores than their admission can feed."""
    notes: Sequence[str]
    """Sentences on what `usable_cores` leaves out."""

    @property
    def in_words(self) -> str:
        has = f"it has {self.cores:,} {'core' if self.cores == 1 else 'cores'}"
        if not self.usable_cores:
            return f"Lack of work limits the farm: {has}, and no job is queued or running."
        figures = f"{has}, and its open work could use {self.usable_cores:,}"
        sentences = {
            Limit.CORES: f"Cores limit the farm: {figures}.",
            Limit.ADMISSION: f"Admission limits the farm: {figures}. More would wait for the admission of "
            f"{' and '.join(self.admission_bound)}, which is serial.",
            Limit.DATABASE: f"The database limits the farm: {figures}. Workers wait for the database "
            f"{self.database_share:.0%} of the time, so more cores would buy nothing.",
            Limit.WORK: f"Lack of work limits the farm: {figures}.",
        }
        return " ".join([sentences[self.limit], *self.notes])

    def to_dict(self) -> Json:
        return {
            "limit": self.limit,
            "cores": self.cores,
            "usable_cores": self.usable_cores,
            "busy_share": round(self.busy_share, 3),
            "database_share": round(self.database_share, 3),
            "message": self.in_words,
        }


def estimate_capacity(
    jobs: Sequence[JobReport], reverifications: Sequence[Reverification], processes: Processes
) -> Capacity:
    """Estimate the farm's capacity for these jobs and re-verifications. Paused and ended ones are ignored."""
    workers = [one.row for one in processes.workers if one.takes_work]
    cores = sum(row.cores for row in workers)
    busy_share = sum(row.busy_share * row.cores for row in workers) / max(1, cores)
    database_share = sum(row.database_share * row.cores for row in workers) / max(1, cores)
    active = [one for one in jobs if one.job.state in ACTIVE]
    under_way = [one for one in reverifications if not one.ended_at]
    wanted, admission_bound, has_stuck_work = _demand(active, under_way, processes)

    usable = min(wanted, _MOST_CORES)
    if wanted and database_share >= _LARGE_DATABASE_SHARE:
        limit, usable = Limit.DATABASE, min(usable, cores)
    elif wanted > cores:
        limit = Limit.CORES
    else:
        limit = Limit.ADMISSION if admission_bound else Limit.WORK
    notes = ["That leaves out work that is stuck."] if has_stuck_work else []
    if usable == _MOST_CORES:
        notes.append(f"The estimate stops at {_MOST_CORES:,}, the size that the defaults are made for.")
    return Capacity(limit, cores, usable, busy_share, database_share, admission_bound, notes)


class _Demand(NamedTuple):
    """The cores that the open work could use if the database kept up, and what limits that number."""

    cores: int
    admission_bound: list[str]
    has_stuck_work: bool


def _demand(
    active: Sequence[JobReport], under_way: Sequence[Reverification], processes: Processes
) -> _Demand:
    # An autoscaler must not start machines for work that is stuck for another reason than a lack of them.
    def can_move(signature: str, job: Job | None = None) -> bool:
        return processes.hold_up(signature, job) in (None, NO_WORKERS)

    jobs = [one for one in active if can_move(one.job.signature, one.job)]
    checks = [one for one in under_way if can_move(one.fingerprint or "")]
    timed = [one for one in jobs if one.job.seed_wall_seconds]
    cores = sum(one.due - one.checked for one in checks) * _ASSUMED_CHECK_SECONDS / _WORTHWHILE_SECONDS
    admission_bound = []
    for game in sorted({one.job.game for one in timed}):
        fed, is_bound = _cores_for_game([one for one in timed if one.job.game == game])
        cores += fed
        if is_bound:
            admission_bound.append(game)
    has_stuck_work = len(jobs) < len(active) or len(checks) < len(under_way)
    return _Demand(max(1, round(cores)) if active or under_way else 0, admission_bound, has_stuck_work)


def _cores_for_game(reports: Sequence[JobReport]) -> tuple[float, bool]:
    """Return the cores that one game's jobs could use, and whether its admission is what limits them."""
    cores = admission_load = 0.0
    for report in reports:
        fed = _cores_fed(report)
        own = min(_cores_kept_busy(report), fed)
        cores += own
        admission_load += own / fed
    # The jobs share one admitting process, and a load of 1 takes all of its time.
    return cores / max(1, admission_load), admission_load >= 1


def _cores_kept_busy(report: JobReport) -> float:
    """Return how many cores the job's remaining seeds could keep busy, with at most one core a seed."""
    seeds = min(report.seeds_left, report.job.seeds_due - report.job.seeds)
    return seeds * min(1, report.job.seed_wall_seconds / _WORTHWHILE_SECONDS)


def _cores_fed(report: JobReport) -> float:
    """Return the cores that admission could keep up with, if it served only this job."""
    job = report.job
    if job.admitter_seconds >= _MEASURED_SECONDS and job.wall_seconds:
        return job.wall_seconds / job.admitter_seconds
    # A search's misses cost admission nothing.
    staged_share = report.made / max(1, job.seeds) if job.search else 1
    return job.seed_wall_seconds / (staged_share * _ASSUMED_ADMISSION_SECONDS) if staged_share else inf
