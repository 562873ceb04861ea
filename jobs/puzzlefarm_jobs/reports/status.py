"""The state of the whole farm, for `status`, the page and the health findings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlmodel import col, func, select

from puzzlefarm.engine import outcomes
from puzzlefarm.models import Json
from puzzlefarm_jobs.generation.audits import disagreement_as_dict, open_disagreements
from puzzlefarm_jobs.generation.lifecycle import ACTIVE
from puzzlefarm_jobs.reports.capacity import Capacity, estimate_capacity
from puzzlefarm_jobs.reports.findings import HealthFinding
from puzzlefarm_jobs.reports.hold_ups import Processes, why_job_waits
from puzzlefarm_jobs.reports.jobs import JobReport, read_reports
from puzzlefarm_jobs.reports.searches import Rarity, is_search
from puzzlefarm_jobs.reports.workers import WorkerReport, read_workers
from puzzlefarm_jobs.reverification.report import ReverificationReport, latest_reverifications
from puzzlefarm_jobs.worker_registry import running_schedulers
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.sql import now
from puzzlefarm_storage.tables import Disagreement, GameRow, Job, Reverification, Tally


@dataclass(frozen=True)
class Status:
    """The farm's jobs, processes, open disagreements and latest re-verifications."""

    jobs: list[JobReport]
    processes: Processes
    disagreements: Sequence[Disagreement]
    reverifications: list[ReverificationReport]
    hold_ups: dict[int, HealthFinding]
    """Why each stuck job is not moving, by job id."""
    seeds: dict[tuple[str, str], int]
    """The seeds of all jobs, by game and recipe. A recipe's tally counts only tries."""

    @property
    def workers(self) -> Sequence[WorkerReport]:
        return self.processes.workers

    @property
    def schedulers(self) -> list[str]:
        return [one.host for one in self.processes.schedulers]

    @property
    def capacity(self) -> Capacity:
        """What limits the farm, and the cores that these jobs and re-verifications could use."""
        return estimate_capacity(self.jobs, [one.row for one in self.reverifications], self.processes)

    def rarity_of(self, tally: Tally) -> Rarity | None:
        """How rare a filtered recipe's matches have been over its life. It is None for any other recipe."""
        seeds = self.seeds.get((tally.game, tally.recipe), 0)
        # The tally is read a moment apart from the jobs, so it may be ahead of them.
        return Rarity(min(seeds, outcomes.made(tally.outcomes)), seeds) if is_search(tally) else None

    def jobs_of(self, tally: Tally) -> list[JobReport]:
        return [one for one in self.jobs if (one.job.game, one.job.recipe) == (tally.game, tally.recipe)]

    def to_dict(self) -> Json:
        return {
            "jobs": [report.to_dict() for report in self.jobs],
            "workers": [worker.to_dict() for worker in self.workers],
            "schedulers": self.schedulers,
            "capacity": self.capacity.to_dict(),
            "disagreements": [disagreement_as_dict(found) for found in self.disagreements],
            "reverifications": [report.to_dict() for report in self.reverifications],
        }


def read_status(bank: Bank, job_id: int | None = None, most_ended: int | None = None) -> Status:
    """Read the farm's status. The arguments select jobs as they do in `read_reports`."""
    processes, reverifications = _read_processes(bank), latest_reverifications(bank)
    with bank.reading() as session:
        active = session.exec(select(Job).where(col(Job.state).in_(ACTIVE))).all()
        sums = select(Job.game, Job.recipe, func.sum(Job.seeds)).group_by(Job.game, Job.recipe)
        seeds = {(game, recipe): int(count) for game, recipe, count in session.exec(sums)}
    hold_ups = {
        job.id: why for job in active if (why := why_job_waits(job, processes, active, reverifications))
    }
    jobs = [
        replace(report, held_up=hold_ups[report.job.id].message)
        if report.job.state in ACTIVE and report.job.id in hold_ups
        else report
        for report in read_reports(bank, job_id, most_ended)
    ]
    reports = _with_hold_ups(reverifications, processes)
    return Status(jobs, processes, open_disagreements(bank), reports, hold_ups, seeds)


def read_admission_seconds(bank: Bank) -> dict[str, float]:
    """Return how long admission has held each game's lock, over all of its jobs."""
    sums = select(GameRow.name, func.sum(Job.admission_seconds)).outerjoin(Job).group_by(GameRow.name)
    with bank.reading() as session:
        # The last digits of a sum depend on the rows' order, and Prometheus takes any fall for a restart.
        return {game: round(seconds or 0.0, 6) for game, seconds in session.exec(sums)}


def _read_processes(bank: Bank) -> Processes:
    with bank.reading() as session:
        schedulers, time = running_schedulers(session), now(session)
    return Processes(read_workers(bank), schedulers, time)


def with_hold_ups(bank: Bank, rows: Sequence[Reverification]) -> list[ReverificationReport]:
    """Return a report for each re-verification, which says why it is stuck if it is."""
    return _with_hold_ups(rows, _read_processes(bank))


def _with_hold_ups(rows: Sequence[Reverification], processes: Processes) -> list[ReverificationReport]:
    reports = []
    for row in rows:
        why = None if row.ended_at else processes.hold_up(row.fingerprint or "")
        reports.append(ReverificationReport(row, held_up=why.message if why else None))
    return reports
