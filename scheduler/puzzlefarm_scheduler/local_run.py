"""Runs a scheduler and one worker inside a command, as `run` and `reverify` do."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from puzzlefarm.errors import Unreachable
from puzzlefarm.settings import Settings
from puzzlefarm_jobs import worker_registry
from puzzlefarm_jobs.generation.lifecycle import ACTIVE, stop_if_active
from puzzlefarm_jobs.generation.stop_rules import Ending
from puzzlefarm_jobs.reports.jobs import JobReport, read_report
from puzzlefarm_scheduler.loop import LocalScope, Scheduler
from puzzlefarm_storage.bank import Bank, DiskFault
from puzzlefarm_storage.tables import JobState, WorkerRow
from puzzlefarm_workers.identity import describe_worker, join_as
from puzzlefarm_workers.retry import Outages
from puzzlefarm_workers.transport.broker import Sender
from puzzlefarm_workers.worker import Worker

log = logging.getLogger(__name__)

_POLL_SECONDS, _POLLS_PER_ROUND = 0.02, 25


@contextmanager
def exclusive_use(bank: Bank, wait: bool = True) -> Iterator[None]:
    """Hold the file lock that lets only one command at a time run workers on an SQLite bank.

    The holder knows that earlier commands are dead, so it releases their leases without waiting for them to
    expire. On PostgreSQL this does nothing. Without `wait`, it raises `Timeout` if the lock is held.
    """
    if bank.file is None:
        yield
        return
    file = bank.file.resolve()
    lock = FileLock(file.with_name(f"{file.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        if not wait:
            raise
        log.info("Another command is running workers on %s. Waiting for it to end.", bank.name)
        lock.acquire()
    try:
        worker_registry.remove_local_workers(bank)
        yield
    finally:
        lock.release()


@contextmanager
def local_farm(
    bank: Bank, settings: Settings, sender: Sender, scope: LocalScope
) -> Iterator[Callable[[], None]]:
    """Start a worker and a scheduler for it, and yield a function that runs one round of scheduling."""
    join_as(bank, settings, scope.worker)
    with Worker(bank, settings, scope.worker) as worker:
        scheduler = Scheduler(bank, settings, sender, scope)

        def advance() -> None:
            worker.check()
            done = worker.tasks_done
            with worker.supervisor.fault.recording():
                has_started_work = scheduler.make_round()
            if not has_started_work:
                _wait_for_a_task(worker, done)

        yield advance


def _wait_for_a_task(worker: Worker, done: int) -> None:
    """Wait up to half a second for a task to end.

    Little changes before one does, and polling for that costs far less than a round of scheduling.
    """
    for _ in range(_POLLS_PER_ROUND):
        time.sleep(_POLL_SECONDS)
        if worker.tasks_done != done:
            return


def run_job(
    bank: Bank, settings: Settings, sender: Sender, job_id: int, show: Callable[[JobReport], None]
) -> JobReport:
    """Run the job until it is no longer active. An error or an interrupt leaves it paused."""
    report = read_report(bank, job_id)
    if report.job.state not in ACTIVE:
        return report
    row = describe_worker(settings, job=job_id)
    try:
        with local_farm(bank, settings, sender, LocalScope(row)) as advance:
            return follow_job(bank, row, report, advance, show)
    except BaseException:
        with suppress(Unreachable):
            stop_if_active(bank, job_id, Ending(JobState.PAUSED))
        raise


def follow_job(
    bank: Bank,
    worker: WorkerRow,
    report: JobReport,
    advance: Callable[[], None],
    show: Callable[[JobReport], None],
) -> JobReport:
    """Call `advance` and show progress until a local worker's job is no longer active."""
    outages = Outages()
    while report.job.state in ACTIVE:
        with outages.retrying(DiskFault):
            advance()
            report = read_report(bank, report.job.id)
            _fail_if_unservable(bank, worker, report)
        show(report)
    return report


def _fail_if_unservable(bank: Bank, worker: WorkerRow, report: JobReport) -> None:
    """Fail a queued job if its only worker could not reproduce its signature."""
    if report.job.state == JobState.QUEUED:
        proof = worker_registry.read_proof(bank, worker.name, report.job.signature)
        if proof is not None and not proof.matches:
            reason = f"The game does not repeat itself, so no worker can serve it. {proof.cause}"
            stop_if_active(bank, report.job.id, Ending(JobState.FAILED, reason))
