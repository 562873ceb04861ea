"""One worker: a pool of child processes on one machine, its admitter, and the thread that supervises them."""

import gc
import threading
import time
from contextlib import suppress

from celery import signals

from puzzlefarm.errors import PuzzlefarmError, Unreachable
from puzzlefarm.settings import Settings
from puzzlefarm_jobs import worker_registry
from puzzlefarm_storage.bank import Bank, DiskFault
from puzzlefarm_storage.tables import WorkerRow
from puzzlefarm_workers.admitter import Admitter
from puzzlefarm_workers.child_state import ChildState, shared_child_states
from puzzlefarm_workers.pool import Pool
from puzzlefarm_workers.relay import Relay
from puzzlefarm_workers.supervisor import ROUND_SECONDS, Supervisor
from puzzlefarm_workers.tasks.context import TaskContext
from puzzlefarm_workers.tasks.dispatch import Dispatcher
from puzzlefarm_workers.transport.broker import make_app


class Worker:
    """A context manager that starts the pool and its supervisor, and on exit stops both and leaves.

    The caller must already have registered `row` in the bank.
    """

    def __init__(self, bank: Bank, settings: Settings, row: WorkerRow) -> None:
        self.row = row
        self._bank = bank
        self._settings = settings
        self._states = shared_child_states(row.cores + 1)
        *children, admitting = self._states
        self._relay = Relay(bank, row.cores)
        self._pool = Pool(make_app(settings.broker), row.queue, children, self._dispatcher_of_child)
        self._admitter = Admitter(
            bank, admitting, lambda: Dispatcher(TaskContext(bank, settings, row, admitting))
        )
        self.supervisor = Supervisor(bank, settings, row, self._states, self._relay)
        # Celery sends this signal in the main process, so it fires even while every child is busy.
        for receiver in (self.supervisor.on_message, self._admitter.on_message):
            signals.task_received.connect(receiver, weak=False)
        self._stopping = threading.Event()
        self._supervising = threading.Thread(target=self._supervise, name="supervisor", daemon=True)
        self._failure: PuzzlefarmError | None = None

    def __enter__(self) -> "Worker":
        # A child's garbage collector would write to every object that it inherits, and so copy all the pages.
        gc.freeze()
        self._admitter.keep_running()
        self._relay.start()
        try:
            self._pool.start()
        except BaseException:
            self._admitter.end()
            raise
        self._supervising.start()
        return self

    def __exit__(self, *_: object) -> None:
        # Stop the supervisor first, or it would blame seeds for the children that are killed here.
        self._stopping.set()
        self._pool.end()
        self._supervising.join(timeout=1)
        self._admitter.end()
        with suppress(Unreachable):
            worker_registry.leave(self._bank, self.row)

    def check(self) -> None:
        """Raise if a child could not write to the disk, or if the pool or the supervisor has stopped."""
        for state in self._states:
            if fault := state.disk_fault:
                state.disk_fault = b""
                raise DiskFault(fault.decode(errors="replace"))
        if not self._pool.is_alive() or not self._supervising.is_alive():
            raise self._failure or PuzzlefarmError("The worker's pool has stopped. The log above says why.")

    @property
    def tasks_done(self) -> int:
        return sum([state.tasks_done for state in self._states])

    def finish_claimed_ranges(self) -> None:
        """Stop the children from claiming ranges, and wait for those that they have claimed."""
        self.row.leaving = True
        for state in self._states:
            state.leaving = True
        while (
            any(state.busy and state.has_claimed for state in self._states) and self._supervising.is_alive()
        ):
            time.sleep(0.05)

    def admit_if_last(self) -> None:
        """Admit what is staged if no other worker is there to do it. Wait no longer than a lease for that."""
        deadline = time.monotonic() + self._settings.lease_seconds
        while (jobs := worker_registry.left_to_admit(self._bank, self.row)) and time.monotonic() < deadline:
            self._admitter.request(jobs)
            time.sleep(0.05)

    def _dispatcher_of_child(self, state: ChildState) -> Dispatcher:
        # SQLite has no limit on connections, so there each child opens its own.
        caller = self._bank if self._bank.file else self._relay.connect()
        return Dispatcher(TaskContext(self._bank, self._settings, self.row, state, caller))

    def _supervise(self) -> None:
        try:
            while not self._stopping.wait(ROUND_SECONDS):
                self._admitter.keep_running()
                with suppress(Unreachable), self.supervisor.fault.recording():
                    self.supervisor.make_round()
        except PuzzlefarmError as error:
            self._failure = error
