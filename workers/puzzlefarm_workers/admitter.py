"""The one process of a worker that admits staged ranges.

It is not a child of the pool, so an admission never queues behind a range, and a machine holds a game's whole
lookalike index only once. It uses a database connection only while the scheduler has chosen this worker.
"""

import os
import select
import signal
import time
from array import array
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.context import ForkProcess

from celery.worker.request import Request

from puzzlefarm.engine.processes import end_with_parent
from puzzlefarm_storage.bank import Bank
from puzzlefarm_workers.child_state import ChildState
from puzzlefarm_workers.tasks.dispatch import Dispatcher
from puzzlefarm_workers.transport.broker import ADMIT

_MOST_IDS = 64
"""A pipe takes 512 bytes in one piece, so no id is cut in two."""
_GRACE_SECONDS = 0.2
_IDLE_SECONDS = 10
"""After this long without work, it gives its database connection back."""


class Admitter:
    """Starts the process, and passes it the ids of the jobs that the scheduler wants admitted."""

    def __init__(self, bank: Bank, state: ChildState, make_dispatcher: Callable[[], Dispatcher]) -> None:
        self._bank = bank
        self._state = state
        self._make_dispatcher = make_dispatcher
        self._process: ForkProcess | None = None
        self._reader, self._writer = os.pipe()
        os.set_blocking(self._writer, False)

    def keep_running(self) -> None:
        """Start the process, or replace it if it has died."""
        if not (self._process and self._process.is_alive()):
            self._process = ForkProcess(target=self._serve, args=[os.getpid()])
            self._process.start()

    def end(self) -> None:
        """Kill the process. An admission is one transaction, so nothing is left half done."""
        # The job's last admission may have committed, and still be recording its time.
        deadline = time.monotonic() + _GRACE_SECONDS
        while self._state.busy and time.monotonic() < deadline:
            time.sleep(0.002)
        if self._process:
            self._process.kill()
            self._process.join()

    def on_message(self, request: Request, **_: object) -> None:
        """Receive each of the worker's messages as it arrives."""
        if request.name == ADMIT:
            self.request(request.args)

    def request(self, job_ids: Sequence[int]) -> None:
        # If the pipe is full, the request is dropped. Whoever made it will repeat it.
        with suppress(BlockingIOError):
            os.write(self._writer, array("q", job_ids[:_MOST_IDS]).tobytes())

    def _serve(self, parent: int) -> None:
        # Ctrl-C and a service manager signal the whole group, and only the main process should act on that.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
        end_with_parent(parent)
        dispatcher, requests = self._make_dispatcher(), select.poll()
        requests.register(self._reader, select.POLLIN)
        self._state.take_over()
        while True:
            if not requests.poll(1000 * _IDLE_SECONDS):
                self._bank.engine.dispose()
            for job_id in dict.fromkeys(array("q", os.read(self._reader, 1 << 16))):
                dispatcher.perform(ADMIT, job_id)
