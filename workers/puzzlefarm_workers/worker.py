"""One worker: a pool of child processes on one machine, and the thread that supervises them."""

import threading
import time
from contextlib import suppress

from celery import signals

from puzzlefarm.errors import PuzzlefarmError, Unreachable
from puzzlefarm.settings import Settings
from puzzlefarm_jobs import worker_registry
from puzzlefarm_storage.bank import Bank, DiskFault
from puzzlefarm_storage.tables import WorkerRow
from puzzlefarm_workers.child_state import shared_child_states
from puzzlefarm_workers.pool import Pool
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
        self._states = shared_child_states(row.cores)
        app = make_app(settings.broker)
        self._pool = Pool(
            app, row.queue, self._states, lambda state: Dispatcher(TaskContext(bank, settings, row, state))
        )
        self.supervisor = Supervisor(bank, settings, row, self._states)
        # Celery sends this signal in the main process, so it fires even while every child is busy.
        signals.task_received.connect(self.supervisor.on_message, weak=False)
        self._stopping = threading.Event()
        self._supervising = threading.Thread(target=self._supervise, name="supervisor", daemon=True)
        self._failure: PuzzlefarmError | None = None

    def __enter__(self) -> "Worker":
        self._pool.start()
        self._supervising.start()
        return self

    def __exit__(self, *_: object) -> None:
        # Stop the supervisor first, or it would blame seeds for the children that are killed here.
        self._stopping.set()
        self._pool.end()
        self._supervising.join(timeout=1)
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

    def _supervise(self) -> None:
        try:
            while not self._stopping.wait(ROUND_SECONDS):
                with suppress(Unreachable), self.supervisor.fault.recording():
                    self.supervisor.make_round()
        except PuzzlefarmError as error:
            self._failure = error
