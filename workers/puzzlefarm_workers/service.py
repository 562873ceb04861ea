"""A worker of a standing farm. It waits for what it needs, and leaves in good order when told to."""

import logging
import threading
import time

from puzzlefarm.settings import Settings
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.faults import ServiceFault
from puzzlefarm_storage.tables import WorkerRow
from puzzlefarm_workers.identity import check_name, describe_worker, join_as, join_by_host_name
from puzzlefarm_workers.retry import Outages, wait_for_bank
from puzzlefarm_workers.transport.broker import Sender, standing_sender
from puzzlefarm_workers.worker import Worker

log = logging.getLogger(__name__)


def run_worker(settings: Settings, name: str | None, stop: threading.Event) -> None:
    if name is not None:
        check_name(name)
    sender = standing_sender(settings.broker)
    bank = wait_for_bank(settings, stop)
    row = _join(bank, settings, sender, name, stop) if bank else None
    if bank is None or row is None:
        return
    with bank, Worker(bank, settings, row) as worker:
        log.info("Joined %s as %s, with --workers %d.", bank.name, row.name, row.cores)
        outages, probe_due = Outages(stop), 0.0
        probe_seconds = settings.lease_seconds / 3
        while not stop.wait(0.2):
            with outages.retrying(), worker.supervisor.fault.noting():
                worker.check()
                # When messages stop coming, find out whether the broker is to blame.
                if worker.supervisor.silent_seconds > probe_seconds and time.monotonic() > probe_due:
                    probe_due = time.monotonic() + probe_seconds
                    sender.check()
                    worker.supervisor.fault.clear_broker_fault()
        log.info("Finishing the ranges in hand.")
        worker.finish_ranges_in_hand()
    log.info("Left.")


def _join(
    bank: Bank, settings: Settings, sender: Sender, name: str | None, stop: threading.Event
) -> WorkerRow | None:
    outages, told = Outages(stop), False
    while not stop.is_set():
        with outages.retrying():
            _require_an_answer(sender)
            if name is None:
                return join_by_host_name(bank, settings)
            row = describe_worker(settings, name)
            if join_as(bank, settings, row):
                return row
            if not told:
                log.warning("Another worker is named %s. Waiting for it to leave.", name)
            told = True
            stop.wait(1)
    return None


def _require_an_answer(sender: Sender) -> None:
    """A worker joins even if the broker refuses it, since only then can it report that."""
    try:
        sender.check()
    except ServiceFault as fault:
        if fault.kind == "broker-unreachable":
            raise
