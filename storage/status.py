"""The whole farm at one glance, for `status` and `doctor`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from puzzlefarm.models import Json
from storage.audits import disagreement_as_dict, open_disagreements
from storage.bank import Bank
from storage.jobs import ACTIVE
from storage.reports import Report, read_reports
from storage.reverification_reports import ReverificationReport, latest_reverifications
from storage.roster import scheduler_hosts
from storage.tables import Disagreement, Reverification
from storage.worker_reports import WorkerReport, read_workers, why_unserved


@dataclass(frozen=True)
class Status:
    jobs: list[Report]
    workers: list[WorkerReport]
    schedulers: list[str]
    disagreements: Sequence[Disagreement]
    reverifications: list[ReverificationReport]

    def to_dict(self) -> Json:
        return {
            "jobs": [report.to_dict() for report in self.jobs],
            "workers": [worker.to_dict() for worker in self.workers],
            "schedulers": self.schedulers,
            "disagreements": [disagreement_as_dict(found) for found in self.disagreements],
            "reverifications": [report.to_dict() for report in self.reverifications],
        }


def read_status(bank: Bank, job_id: int | None = None, most_ended: int | None = None) -> Status:
    """With the jobs that `read_reports` gives. An active job that cannot move says why."""
    workers, schedulers = read_workers(bank), scheduler_hosts(bank)
    jobs = [
        replace(report, held_up=why_held_up(workers, schedulers, report.job.signature, report.job.id))
        if report.job.state in ACTIVE
        else report
        for report in read_reports(bank, job_id, most_ended)
    ]
    reverifications = _with_hold_ups(latest_reverifications(bank), workers, schedulers)
    return Status(jobs, workers, schedulers, open_disagreements(bank), reverifications)


def with_hold_ups(bank: Bank, rows: Sequence[Reverification]) -> list[ReverificationReport]:
    return _with_hold_ups(rows, read_workers(bank), scheduler_hosts(bank))


def _with_hold_ups(
    rows: Sequence[Reverification], workers: Sequence[WorkerReport], schedulers: Sequence[str]
) -> list[ReverificationReport]:
    return [
        ReverificationReport(
            row, (), None if row.ended_at else why_held_up(workers, schedulers, row.fingerprint or "")
        )
        for row in rows
    ]


def why_held_up(
    workers: Sequence[WorkerReport], schedulers: Sequence[str], signature: str, job: int | None = None
) -> str | None:
    if cause := why_unserved(workers, signature, job):
        return cause
    if not schedulers and not any(one.takes_work and one.row.local and one.row.job == job for one in workers):
        return "No scheduler is running. Start one with `puzzlefarm scheduler`."
    return None
