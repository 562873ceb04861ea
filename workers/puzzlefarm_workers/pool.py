"""Runs Celery's prefork pool in a thread, so that the command keeps its main thread and its signals."""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from billiard import set_start_method
from billiard.process import active_children, current_process
from celery import Celery, signals
from celery.concurrency.prefork import TaskPool

from puzzlefarm.engine.processes import end_with_parent
from puzzlefarm.errors import PuzzlefarmError
from puzzlefarm_workers.child_state import ChildState
from puzzlefarm_workers.tasks.dispatch import TASK_NAMES, Dispatcher
from puzzlefarm_workers.transport.broker import ADMIT, queue_named

_REPLACE_SECONDS = 0.25
_START_SECONDS = 20
"""Start-up fails if no further child becomes ready for this long."""


class _Prefork(TaskPool):
    def register_with_event_loop(self, loop: Any) -> None:
        super().register_with_event_loop(loop)
        # Celery is often told of a child's death before the exit is visible, and next checks 5 s later.
        loop.call_repeatedly(_REPLACE_SECONDS, self.maintain_pool)


class Pool:
    """The child processes of one worker, which consume the worker's queue.

    A pool cannot be restarted. A process that has ended its pool is expected to exit.
    """

    def __init__(
        self,
        app: Celery,
        queue: str,
        states: list[ChildState],
        make_dispatcher: Callable[[ChildState], Dispatcher],
    ) -> None:
        self._app = app
        self._states = states
        self._make_dispatcher = make_dispatcher
        self._parent = os.getpid()
        self._may_fork = threading.Event()
        self._may_fork.set()
        os.register_at_fork(before=self._may_fork.wait)
        self._thread = threading.Thread(target=self._serve, name="celery", daemon=True)
        app.conf.task_queues = [queue_named(queue)]
        app.conf.task_default_queue = queue
        # Tasks are registered by name, because Celery's discovery imports from the user's current folder.
        for name in TASK_NAMES:
            app.task(name=name, shared=False)(self._task_function(name))
        signals.setup_logging.connect(_leave_logging_alone)
        signals.worker_process_init.connect(self._init_child, weak=False)

    def start(self) -> None:
        """Fork the children and wait for them, so that they inherit no lock that later work takes."""
        # Children must be forked to inherit their shared state and tasks. On macOS billiard would spawn
        # them, whatever Celery's own setting says.
        set_start_method("fork", force=True)
        self._thread.start()
        ready, deadline = 0, time.monotonic() + _START_SECONDS
        while self.is_alive() and ready < len(self._states):
            time.sleep(0.005)
            if (count := sum(bool(state.pid) for state in self._states)) > ready:
                ready, deadline = count, time.monotonic() + _START_SECONDS
            elif time.monotonic() > deadline:
                self.end()
                raise PuzzlefarmError(
                    f"Only {ready} of {len(self._states)} worker processes started, and no other did within "
                    f"{_START_SECONDS} s. Check this machine's free memory and its limit on processes, "
                    "or pass a lower --workers."
                )

    def is_alive(self) -> bool:
        return self._thread.is_alive()

    def end(self) -> None:
        """Kill the children. The bank still has their ranges, which will be sent again."""
        # Block further forks, or Celery would replace the children.
        self._may_fork.clear()
        logging.getLogger("celery").setLevel(logging.CRITICAL + 1)
        logging.getLogger("multiprocessing").disabled = True
        # Ask billiard for the ids, since a child that is stuck in start-up has not written its own yet.
        pids = [child.pid for child in active_children() if child.pid]
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        for pid in pids:
            with suppress(ChildProcessError):
                os.waitpid(pid, 0)

    def _serve(self) -> None:
        # Children inherit the mask. Ctrl-C and a service manager signal the whole group, and only the
        # main process should act on that.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
        self._app.WorkController(
            concurrency=len(self._states),
            pool_cls=_Prefork,
            pool_start_method="fork",
            without_heartbeat=True,
            without_gossip=True,
            without_mingle=True,
        ).start()

    def _task_function(self, task: str) -> Callable[..., None]:
        def perform(*ids: int) -> None:
            # The main process has already passed this one to the admitter.
            if task != ADMIT:
                self._dispatcher.perform(task, *ids)

        return perform

    def _init_child(self, **_: Any) -> None:
        # Celery also arranges this, but only on Linux, and it misses a parent that has already died.
        end_with_parent(self._parent)
        state = self._states[current_process().index]  # type: ignore[attr-defined]
        self._dispatcher = self._make_dispatcher(state)
        state.take_over()


def _leave_logging_alone(**_: Any) -> None:
    """Do nothing. Celery installs no log handlers of its own if this signal has a receiver."""
