"""One worker: a pool of children on one machine, and the watch over them."""

import threading
import time
from contextlib import suppress

from celery import signals

from puzzlefarm.errors import PuzzlefarmError, Unreachable
from puzzlefarm.settings import Settings
from puzzlefarm_jobs import worker_registry
from puzzlefarm_storage.bank import Bank, DiskFault
from puzzlefarm_storage.tables import WorkerRow
from puzzlefarm_workers.child_state import shared_seats
from puzzlefarm_workers.pool import Pool
from puzzlefarm_workers.supervisor import ROUND_SECONDS, Watch
from puzzlefarm_workers.tasks.context import Bench
from puzzlefarm_workers.tasks.dispatch import Child
from puzzlefarm_workers.transport.broker import make_app


class Worker:
    def __init__(self, bank: Bank, settings: Settings, row: WorkerRow) -> None:
        """`row` has joined the roster."""
        self.row = row
        self._bank = bank
        self._seats = shared_seats(row.cores)
        app = make_app(settings.broker)
        self._pool = Pool(app, row.queue, self._seats, lambda seat: Child(Bench(bank, settings, row, seat)))
        self.watch = Watch(bank, settings, row, self._seats)
        # This comes in the main process, so a message counts even while every child is busy.
        signals.task_received.connect(self.watch.on_message, weak=False)
        self._stopping = threading.Event()
        self._watching = threading.Thread(target=self._keep_watch, name="watch", daemon=True)
        self._failure: PuzzlefarmError | None = None

    def __enter__(self) -> "Worker":
        self._pool.start()
        self._watching.start()
        return self

    def __exit__(self, *_: object) -> None:
        # The watch stops first, so that ending the children blames no seed.
        self._stopping.set()
        self._pool.end()
        self._watching.join(timeout=1)
        with suppress(Unreachable):
            worker_registry.leave(self._bank, self.row)

    def check(self) -> None:
        """Raise what keeps this worker from working, if anything does."""
        for seat in self._seats:
            if fault := seat.disk_fault:
                seat.disk_fault = b""
                raise DiskFault(fault.decode(errors="replace"))
        if not self._pool.is_alive() or not self._watching.is_alive():
            raise self._failure or PuzzlefarmError("The worker's pool has stopped. The log above says why.")

    @property
    def tasks_done(self) -> int:
        return sum([seat.tasks_done for seat in self._seats])

    def finish_ranges_in_hand(self) -> None:
        self.row.leaving = True
        for seat in self._seats:
            seat.leaving = True
        while any(seat.busy and seat.has_claimed for seat in self._seats) and self._watching.is_alive():
            time.sleep(0.05)

    def _keep_watch(self) -> None:
        try:
            while not self._stopping.wait(ROUND_SECONDS):
                with suppress(Unreachable), self.watch.fault.noting():
                    self.watch.make_round()
        except PuzzlefarmError as error:
            self._failure = error
