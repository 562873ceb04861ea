"""`puzzlefarm worker`: a worker of a standing farm, which waits out outages and shuts down gracefully."""

import logging
import threading
import time
from contextlib import suppress
from importlib import import_module

from puzzlefarm.catalog import working_games
from puzzlefarm.errors import Unreachable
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
    """Join the farm and work until `stop` is set, then finish the claimed ranges and leave."""
    if name is not None:
        check_name(name)
    sender = standing_sender(settings.broker)
    _load_shared_code()
    bank = wait_for_bank(settings, stop)
    row = _join(bank, settings, sender, name, stop) if bank else None
    if bank is None or row is None:
        return
    with bank, Worker(bank, settings, row) as worker:
        log.info("Joined %s as %s, with --workers %d.", bank.name, row.name, row.cores)
        outages, probe_due = Outages(stop), 0.0
        probe_seconds = settings.lease_seconds / 3
        while not stop.wait(0.2):
            with outages.retrying(), worker.supervisor.fault.recording():
                worker.check()
                # When messages stop coming, find out whether the broker is to blame.
                if worker.supervisor.silent_seconds > probe_seconds and time.monotonic() > probe_due:
                    probe_due = time.monotonic() + probe_seconds
                    sender.check()
                    worker.supervisor.fault.clear_broker_fault()
        log.info("Finishing the ranges in hand.")
        worker.finish_claimed_ranges()
        with suppress(Unreachable):
            worker.admit_if_last()
    log.info("Left.")


def _load_shared_code() -> None:
    """Load the games and the compiler before the fork, so that all the children share one copy."""
    for game in working_games():
        # The hash must be that of the code as it was loaded, even if the files are upgraded later.
        _ = game.source_hash
    import_module("puzzlefarm.kit.kernels")


def _join(
    bank: Bank, settings: Settings, sender: Sender, name: str | None, stop: threading.Event
) -> WorkerRow | None:
    """Register the worker once the broker answers and its name is free. Return None if stopped first."""
    outages, warned = Outages(stop), False
    while not stop.is_set():
        with outages.retrying():
            _require_reachable_broker(sender)
            if name is None:
                return join_by_host_name(bank, settings)
            row = describe_worker(settings, name)
            if join_as(bank, settings, row):
                return row
            if not warned:
                log.warning("Another worker is named %s. Waiting for it to leave.", name)
            warned = True
            stop.wait(1)
    return None


def _require_reachable_broker(sender: Sender) -> None:
    """Raise if the broker does not answer.

    A broker that is full or refuses commands passes, because a worker can report that only after joining.
    """
    try:
        sender.check()
    except ServiceFault as fault:
        if fault.kind == "broker-unreachable":
            raise
