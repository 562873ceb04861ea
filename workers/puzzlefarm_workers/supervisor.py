"""Supervises a worker's children from its main process.

The supervisor renews their leases, kills those that hang, and releases the ranges of those that died.
"""

import logging
import os
import signal
import time
from contextlib import suppress

from puzzlefarm.errors import BadInput
from puzzlefarm.settings import Settings
from puzzlefarm_jobs import worker_registry
from puzzlefarm_jobs.crashes import release_crashed_range
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.tables import WorkerRow
from puzzlefarm_workers.child_state import ChildState, CurrentWork
from puzzlefarm_workers.relay import Relay
from puzzlefarm_workers.retry import RecentFault

log = logging.getLogger(__name__)

ROUND_SECONDS = 0.2
_LOAD_SECONDS = 10
"""The time constant of the averages of how the children spend their time."""
_SETUP_TIMEOUT = 600
"""Seconds that a task with no lease may go without progress, as when it compiles or builds an index."""


class Supervisor:
    """Reads the children's shared state. The worker calls `make_round` every `ROUND_SECONDS`."""

    def __init__(
        self, bank: Bank, settings: Settings, worker: WorkerRow, states: list[ChildState], relay: Relay
    ) -> None:
        """`states` has those of the pool's children first, and then the admitter's."""
        self._relay = relay
        self._bank = bank
        self._settings = settings
        self._worker = worker
        self._states = states
        self._last_progress: list[object] = [None] * len(states)
        self._stalled_for = [0.0] * len(states)
        self._round_at = self._heartbeat_at = self._message_at = time.monotonic()
        self._fatal_signatures: set[str] = set()
        self._tries = 0
        self.fault = RecentFault(settings)

    def on_message(self, **_: object) -> None:
        """Record that a message arrived, which shows that the broker works."""
        self._message_at = time.monotonic()
        self.fault.clear_broker_fault()

    @property
    def silent_seconds(self) -> float:
        """The time since the worker last received a message."""
        return time.monotonic() - self._message_at

    def make_round(self) -> None:
        """Deal with hung and dead children, collect their faults, and send a heartbeat if one is due."""
        now = time.monotonic()
        # Cap the elapsed time. If the whole machine was paused, no seed is to blame.
        elapsed, self._round_at = min(now - self._round_at, 2 * ROUND_SECONDS), now
        for index, state in enumerate(self._states):
            self._kill_if_hung(index, state, elapsed)
        for state in self._states:
            self._release_abandoned_range(state)
            self._count_death_while_proving(state)
            if fault := state.take_fault():
                self.fault.record(fault)
        self._sample_load(elapsed)
        if now - self._heartbeat_at >= (period := self._settings.lease_seconds / 8):
            # Sharing the children's connection saves one, but a lease must not run out behind a slow call.
            with self._relay.turn(patience=period):
                self._send_heartbeat(now)

    def _sample_load(self, elapsed: float) -> None:
        worker, weight = self._worker, elapsed / _LOAD_SECONDS
        children = self._states[: worker.cores]
        waiting = sum(state.awaits_database for state in children) / len(children)
        busy = sum(state.busy and not state.awaits_database for state in children) / len(children)
        worker.busy_share += weight * (busy - worker.busy_share)
        worker.database_share += weight * (waiting - worker.database_share)

    def _kill_if_hung(self, index: int, state: ChildState, elapsed: float) -> None:
        progress = (state.pid, state.ticks, state.current.range_id, state.current.seed)
        stalled = state.busy and progress == self._last_progress[index]
        self._last_progress[index] = progress
        self._stalled_for[index] = self._stalled_for[index] + elapsed if stalled else 0
        if state.current.culprit is not None:
            timeout = self._settings.seed_timeout
        else:
            timeout = 2 * self._settings.lease_seconds if state.current.lease else _SETUP_TIMEOUT
        if self._stalled_for[index] > timeout:
            log.warning("A child has stood still for %g s, and is ended.", timeout)
            self._stalled_for[index] = 0
            with suppress(ProcessLookupError):
                os.kill(state.pid, signal.SIGKILL)

    def _release_abandoned_range(self, state: ChildState) -> None:
        lease, seed = state.abandoned.lease, state.abandoned.culprit
        if lease is None:
            return
        release_crashed_range(self._bank, lease, seed)
        if state.abandoned.lease == lease:
            state.abandoned = CurrentWork()

    def _count_death_while_proving(self, state: ChildState) -> None:
        """Record a failed proof when a second child dies trying to reproduce the same signature."""
        if signature := state.abandoned_signature.decode():
            if signature in self._fatal_signatures:
                cause = "Its first seeds twice killed or hung a process."
                log.error("This worker cannot serve some work. %s", cause)
                worker_registry.record_proof(self._bank, self._worker.name, signature, cause)
            self._fatal_signatures.add(signature)
            state.abandoned_signature = b""

    def _send_heartbeat(self, now: float) -> None:
        """Store the worker's state and renew its leases. Join again if the bank no longer knows it."""
        tries = sum(state.tries for state in self._states)
        worker = self._worker
        worker.speed += ((tries - self._tries) / (now - self._heartbeat_at) - worker.speed) / 2
        worker.silent_seconds, worker.fault = self.silent_seconds, self.fault.to_dict()
        self._tries, self._heartbeat_at = tries, now
        leases = [lease for state in self._states if (lease := state.current.lease)]
        seconds = self._settings.lease_seconds
        if worker_registry.heartbeat(self._bank, worker, leases, seconds):
            return
        if not worker_registry.join(self._bank, worker, seconds, lambda holder, time: time > holder.deadline):
            raise BadInput(f"Another process has taken the name {worker.name}. Give each its own --name.")
