"""Sees one job through on workers that this process starts."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from puzzlefarm.errors import Unreachable
from puzzlefarm.settings import Settings
from scheduler.rounds import Scheduler
from storage import roster
from storage.bank import Bank, DiskFault
from storage.jobs import ACTIVE, stop_if_active
from storage.progress import Ending
from storage.reports import Report, read_report
from storage.tables import JobState
from workers.broker import Sender
from workers.worker import Worker, describe_worker

log = logging.getLogger(__name__)


@contextmanager
def sole_use(bank: Bank) -> Iterator[None]:
    """On SQLite, one command at a time starts workers. It can then void an earlier one's leases at once."""
    if bank.file is None:
        yield
        return
    file = bank.file.resolve()
    lock = FileLock(file.with_name(f"{file.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        log.info("Another command is running workers on %s. Waiting for it to end.", bank.name)
        lock.acquire()
    try:
        roster.void_local_workers(bank)
        yield
    finally:
        lock.release()


def run_job(
    bank: Bank, settings: Settings, sender: Sender, job_id: int, show: Callable[[Report], None]
) -> Report:
    """Work until the job is no longer active. If that is cut short, the job is left paused."""
    report = read_report(bank, job_id)
    if report.job.state not in ACTIVE:
        return report
    try:
        with Worker(bank, settings, describe_worker(settings, job=job_id)) as worker:
            scheduler = Scheduler(bank, settings, sender, local=worker.row)
            while report.job.state in ACTIVE:
                worker.check()
                try:
                    scheduler.make_round()
                    time.sleep(min(scheduler.pause, 0.1))
                    report = read_report(bank, job_id)
                    _fail_if_unservable(bank, worker, report)
                except DiskFault:
                    raise
                except Unreachable as error:
                    log.warning("%s Trying again.", error)
                    time.sleep(1)
                show(report)
    except BaseException:
        with suppress(Unreachable):
            stop_if_active(bank, job_id, Ending(JobState.PAUSED))
        raise
    return report


def _fail_if_unservable(bank: Bank, worker: Worker, report: Report) -> None:
    if report.job.state == JobState.QUEUED:
        proof = roster.read_proof(bank, worker.row.name, report.job.signature)
        if proof is not None and not proof.matches:
            reason = f"The game does not repeat itself, so no worker can serve it. {proof.cause}"
            stop_if_active(bank, report.job.id, Ending(JobState.FAILED, reason))
