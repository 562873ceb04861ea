"""Explains why work is not moving. The explanation is both a job's `reason` and a health finding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from puzzlefarm_jobs.reports.findings import HealthFinding
from puzzlefarm_jobs.reports.workers import WorkerReport, WorkerState
from puzzlefarm_storage.sql import in_iso
from puzzlefarm_storage.tables import Job, JobState, Reverification, ReverificationState, SchedulerRow

_IDLE_SECONDS = 10
"""After this long without admitting anything, we look for what a job is waiting for."""
_STALLED_SECONDS = 45
"""This is longer than it takes to recover from a dead worker or to compile a game."""
_LONGEST_WAIT = 6 * 3600

NO_SCHEDULER = HealthFinding(
    "no-scheduler", "No scheduler is running.", "Start one with `puzzlefarm scheduler`."
)
NO_WORKERS = HealthFinding(
    "no-workers",
    "No worker is taking work.",
    "Start one with `puzzlefarm worker`, or `puzzlefarm release` one that is drained.",
)


@dataclass(frozen=True)
class Processes:
    """The workers and the running schedulers, as the bank knew them at `time`."""

    workers: Sequence[WorkerReport]
    schedulers: Sequence[SchedulerRow]
    time: float

    @cached_property
    def faults(self) -> list[HealthFinding]:
        """The database and broker faults that processes report, with each cause listed once."""
        reports = [(f"the scheduler on {one.host}", one.fault) for one in self.schedulers]
        reports += [(one.row.name, one.row.fault) for one in self.workers if one.is_present]
        reporters: dict[tuple[str, str, str], list[str]] = {}
        for name, fault in reports:
            if fault:
                reporters.setdefault((fault["kind"], fault["cause"], fault["remedy"]), []).append(name)
        return [
            HealthFinding(kind, f"{cause} {_reported_by(names)}", remedy)
            for (kind, cause, remedy), names in reporters.items()
        ]

    def unreachable_workers(self) -> Iterator[HealthFinding]:
        """Yield a finding for each worker that misses pings but reports no fault of the broker."""
        brokers = " and ".join(sorted({one.broker for one in self.schedulers}))
        for row in (one.row for one in self.workers if one.misses_pings and not one.has_broker_fault):
            yield HealthFinding(
                "worker-unreachable",
                f"The scheduler's messages do not reach {row.name}. It listens on {row.broker}, and they "
                f"are sent to {brokers}.",
                "Give both the same --broker, down to the database number. If they have it, the worker's "
                "log says what Redis refuses.",
                row.name,
            )

    def hold_up(self, signature: str, job: Job | None = None) -> HealthFinding | None:
        """Return why no process can do work with this signature, or None if one can."""
        # A local worker that has no job of its own does re-verifications, and in a top-up the kept jobs.
        served = (None,) if job is None else (job.id, None) if job.keep else (job.id,)
        own = [one for one in self.workers if not one.row.local or one.row.job in served]
        free = [one for one in own if one.takes_work]
        is_local = any(one.row.local for one in free)
        cannot_send = self.schedulers and not any(one.sending_since for one in self.schedulers)
        broker_fault = next((one for one in self.faults if one.part == "broker"), None)
        if broker_fault and cannot_send and not is_local:
            return broker_fault
        if not free and any(one.state == WorkerState.UNREACHABLE for one in own):
            return next(self.unreachable_workers(), broker_fault)
        if not free:
            return NO_WORKERS
        if all(signature in one.mismatches for one in free):
            return HealthFinding(
                "reverification-unservable" if job is None else "job-unservable",
                f"No worker can serve it: every one is mismatched. {free[0].row.name}: "
                f"{free[0].mismatches[signature]}",
                "Give the workers the release that it came from, or submit it again from theirs.",
            )
        return None if self.schedulers or is_local else NO_SCHEDULER


def _reported_by(names: Sequence[str]) -> str:
    others = f" and {len(names) - 1:,} more" if names[1:] else ""
    return f"This was reported by {names[0]}{others}."


def why_job_waits(
    job: Job, processes: Processes, active: Sequence[Job], reverifications: Sequence[Reverification]
) -> HealthFinding | None:
    """Return why a queued or running job is not moving, or None if it is. `active` lists all such jobs."""
    if hold_up := processes.hold_up(job.signature, job):
        return hold_up
    idle = processes.time - job.active_at
    wait = _wait_for_its_recipe(job, active)
    if not wait and idle > _IDLE_SECONDS:
        if fault := next((one for one in processes.faults if one.part == "database"), None):
            return fault
        wait = _wait_for_workers(job, active, reverifications)
    if wait:
        return HealthFinding("job-stalled" if idle > _LONGEST_WAIT else "job-waiting", *wait)
    if idle > _STALLED_SECONDS + 3 * job.seed_seconds:
        return HealthFinding(
            "job-stalled",
            f"It has not moved since {in_iso(job.active_at)}.",
            "The logs of the scheduler and the workers say what they are doing.",
        )
    return None


def _wait_for_its_recipe(job: Job, active: Sequence[Job]) -> tuple[str, str] | None:
    same_recipe = (one for one in active if (one.game, one.recipe) == (job.game, job.recipe))
    first = min(same_recipe, key=place_in_line)
    if job.state != JobState.QUEUED or first.id == job.id:
        return None
    return f"It waits for job {first.id}, since a recipe's jobs run one at a time.", _go_ahead_of(first)


def _wait_for_workers(
    job: Job, active: Sequence[Job], reverifications: Sequence[Reverification]
) -> tuple[str, str] | None:
    for one in reverifications:
        if one.state == ReverificationState.RUNNING:
            return f"The workers are re-verifying {one.game}.", "It goes on when they have finished."
    running = (one for one in active if one.state == JobState.RUNNING and one.priority > job.priority)
    if first := min(running, key=place_in_line, default=None):
        return f"The workers serve job {first.id} first, which has a higher priority.", _go_ahead_of(first)
    return None


def _go_ahead_of(other: Job) -> str:
    return f"To put it first, submit it again with --priority {other.priority + 1}, or pause job {other.id}."


def place_in_line(job: Job) -> tuple[int, bool, int]:
    """Return a job's sort key: the highest priority goes first, then a running job, then the oldest."""
    return -job.priority, job.state != JobState.RUNNING, job.id
