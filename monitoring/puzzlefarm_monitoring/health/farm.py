"""Gathers the health findings that `doctor`, `status`, the page and the alerts all show.

The findings come from the bank, so every machine gets the same list. A fault that only a scheduler or a
worker can see, such as a broker that refuses it, reaches the bank in that process's heartbeat.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from puzzlefarm.settings import NEVER, Settings
from puzzlefarm_jobs.generation.audits import disagreement_in_words
from puzzlefarm_jobs.reports.findings import SEVERITIES, HealthFinding
from puzzlefarm_jobs.reports.hold_ups import NO_SCHEDULER, NO_WORKERS
from puzzlefarm_jobs.reports.status import Status, read_status
from puzzlefarm_jobs.reports.workers import WorkerState
from puzzlefarm_jobs.worker_registry import has_standing_farm
from puzzlefarm_monitoring.health import jobs, stock
from puzzlefarm_monitoring.upkeep import Upkeep, read_upkeep
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.reverifications import reverification_times
from puzzlefarm_storage.queries.tallies import Totals, read_totals

_MOST_ENDED_JOBS = 50


@dataclass(frozen=True)
class Health:
    """The findings, most severe first, and the data that they came from."""

    findings: list[HealthFinding]
    status: Status
    totals: Totals
    collections: list[Upkeep]


def read_health(bank: Bank, settings: Settings) -> Health:
    status, totals = read_status(bank, most_ended=_MOST_ENDED_JOBS), read_totals(bank)
    collections, times, time = read_upkeep(bank, settings), reverification_times(bank), status.processes.time
    is_standing = has_standing_farm(bank, settings)
    findings = [
        *_process_findings(status, is_standing),
        *jobs.job_findings(status),
        *jobs.yield_findings(totals.tallies, time),
        *stock.reverification_findings(status),
        *stock.quarantine_findings(totals.tallies, times, time),
        *stock.collection_findings(collections),
    ]
    if is_standing and settings.reverify_at != NEVER:
        findings += stock.overdue_findings(totals.games, times, time)
    # Report a fault of the whole farm once, however many jobs it holds up.
    distinct = {(one.kind, one.subject, one.cause): one for one in findings}.values()
    by_severity = sorted(distinct, key=lambda one: SEVERITIES.index(one.severity))
    return Health(by_severity, status, totals, collections)


def _process_findings(status: Status, is_standing: bool) -> Iterator[HealthFinding]:
    """Yield findings about schedulers and workers. Only a standing farm must always have both."""
    yield from status.processes.faults
    yield from status.processes.unreachable_workers()
    if is_standing and not status.schedulers:
        yield NO_SCHEDULER
    present = (WorkerState.WORKING, WorkerState.MISMATCHED, WorkerState.UNREACHABLE)
    if is_standing and not any(one.state in present and not one.row.local for one in status.workers):
        yield NO_WORKERS
    for worker in status.workers:
        name = worker.row.name
        if worker.state == WorkerState.MISMATCHED:
            cause = f"{name} is mismatched. {worker.cause}"
            yield HealthFinding("worker-mismatched", cause, "Give it the same release as the rest.", name)
        elif worker.state == WorkerState.BLOCKED:
            remedy = "Repair or retire the machine, then `puzzlefarm release` it."
            yield HealthFinding("worker-blocked", f"{name} is blocked.", remedy, name)
    for (author, auditor), latest in {(one.author, one.auditor): one for one in status.disagreements}.items():
        labels = {"author": author, "auditor": auditor}
        message = disagreement_in_words(latest)
        yield HealthFinding.from_message("audit-disagreement", message, f"{author} and {auditor}", labels)
