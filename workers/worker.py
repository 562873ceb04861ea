"""One worker: a pool of children on one machine, known to the bank by name."""

import logging
import os
import secrets
import socket
import threading
from contextlib import suppress

from puzzlefarm import __version__
from puzzlefarm.errors import PuzzlefarmError, Unreachable
from puzzlefarm.settings import Settings
from storage import roster
from storage.bank import Bank, DiskFault
from storage.tables import WorkerRow
from workers.broker import make_app
from workers.pool import Pool
from workers.slots import shared_slots
from workers.tasks import Child
from workers.watch import ROUND_SECONDS, Watch

log = logging.getLogger(__name__)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def describe_worker(settings: Settings, name: str | None = None, job: int | None = None) -> WorkerRow:
    """A worker on this machine. One without a name serves only the command that starts it."""
    token = secrets.token_hex(8)
    return WorkerRow(
        name=name or f"local-{token[:8]}",
        queue=f"puzzlefarm.{token}",
        host=socket.gethostname(),
        pid=os.getpid(),
        cores=settings.workers or usable_cores(),
        version=__version__,
        local=name is None,
        job=job,
    )


class Worker:
    def __init__(self, bank: Bank, settings: Settings, row: WorkerRow) -> None:
        self.row = row
        self._bank = bank
        self._settings = settings
        self._slots = shared_slots(row.cores)
        app = make_app(settings.broker)
        self._pool = Pool(app, row.queue, self._slots, lambda slot: Child(bank, settings, row.name, slot))
        self._stopping = threading.Event()
        self._watching = threading.Thread(target=self._watch, name="watch", daemon=True)

    def __enter__(self) -> "Worker":
        roster.join(self._bank, self.row, self._settings.lease_seconds)
        self._pool.start()
        self._watching.start()
        return self

    def __exit__(self, *_: object) -> None:
        # The watch stops first, so that ending the children blames no seed.
        self._stopping.set()
        self._pool.end()
        self._watching.join(timeout=1)
        with suppress(Unreachable):
            roster.leave(self._bank, self.row)

    def check(self) -> None:
        """Raise what keeps this worker from working, if anything does."""
        for slot in self._slots:
            if fault := slot.disk_fault:
                slot.disk_fault = b""
                raise DiskFault(fault.decode(errors="replace"))
        if not self._pool.is_alive() or not self._watching.is_alive():
            raise PuzzlefarmError("The worker's pool has stopped. The log above says why; start it again.")

    def _watch(self) -> None:
        watch = Watch(self._bank, self._settings, self.row, self._slots)
        while not self._stopping.wait(ROUND_SECONDS):
            with suppress(Unreachable):
                watch.make_round()
