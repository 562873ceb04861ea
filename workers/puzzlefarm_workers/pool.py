"""Celery's prefork worker, run in a thread so that the command keeps its main thread and its signals."""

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
from puzzlefarm_workers.transport.broker import queue_named

_REPLACE_SECONDS = 0.25
_START_SECONDS = 20
"""How long start-up may go on with no further child becoming ready."""


class _Prefork(TaskPool):
    def register_with_event_loop(self, loop: Any) -> None:
        super().register_with_event_loop(loop)
        # Celery often hears of a child's death too early to see it, and looks again only after 5 s.
        loop.call_repeatedly(_REPLACE_SECONDS, self.maintain_pool)


class Pool:
    """It cannot be started again: a process that has ended its pool is expected to exit."""

    def __init__(
        self,
        app: Celery,
        queue: str,
        states: list[ChildState],
        make_child: Callable[[ChildState], Dispatcher],
    ) -> None:
        self._app = app
        self._states = states
        self._make_child = make_child
        self._parent = os.getpid()
        self._may_fork = threading.Event()
        self._may_fork.set()
        os.register_at_fork(before=self._may_fork.wait)
        self._thread = threading.Thread(target=self._serve, name="celery", daemon=True)
        app.conf.task_queues = [queue_named(queue)]
        app.conf.task_default_queue = queue
        # Tasks are named here, never discovered: discovery imports from the user's current folder.
        for name in TASK_NAMES:
            app.task(name=name, shared=False)(self._performer(name))
        signals.setup_logging.connect(_leave_logging_alone)
        signals.worker_process_init.connect(self._in_new_child, weak=False)

    def start(self) -> None:
        """Returns once the children are forked, so that they inherit no lock that later work holds."""
        # Children inherit their seats and tasks, so they must be forked. On macOS billiard would spawn them,
        # whatever Celery's own setting says.
        set_start_method("fork", force=True)
        self._thread.start()
        ready, give_up = 0, time.monotonic() + _START_SECONDS
        while self.is_alive() and ready < len(self._states):
            time.sleep(0.005)
            if (count := sum(bool(state.pid) for state in self._states)) > ready:
                ready, give_up = count, time.monotonic() + _START_SECONDS
            elif time.monotonic() > give_up:
                self.end()
                raise PuzzlefarmError(
                    f"Only {ready} of {len(self._states)} worker processes started, and no other did within "
                    f"{_START_SECONDS} s. Check this machine's free memory and its limit on processes, "
                    "or pass a lower --workers."
                )

    def is_alive(self) -> bool:
        return self._thread.is_alive()

    def end(self) -> None:
        """Kill the children. Whatever they held is in the bank's care, and comes back."""
        # Or else Celery would replace them.
        self._may_fork.clear()
        logging.getLogger("celery").setLevel(logging.CRITICAL + 1)
        logging.getLogger("multiprocessing").disabled = True
        # The seats would not name a child that is stuck in its start-up.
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

    def _performer(self, task: str) -> Callable[..., None]:
        def perform(*ids: int) -> None:
            self._child.perform(task, *ids)

        return perform

    def _in_new_child(self, **_: Any) -> None:
        # Celery asks Linux for the same, but a parent can die before that, and other systems cannot.
        end_with_parent(self._parent)
        state = self._states[current_process().index]  # type: ignore[attr-defined]
        self._child = self._make_child(state)
        state.move_in()


def _leave_logging_alone(**_: Any) -> None:
    """Celery sets up no handlers of its own when this signal has a receiver."""
