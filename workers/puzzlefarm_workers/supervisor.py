"""The main process's watch over its children: it keeps their leases, and deals with the dead and the hung."""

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
from puzzlefarm_storage.queries.ranges import Lease
from puzzlefarm_storage.tables import WorkerRow
from puzzlefarm_workers.child_state import ChildState, CurrentWork
from puzzlefarm_workers.retry import RecentFault

log = logging.getLogger(__name__)

ROUND_SECONDS = 0.2
_LONGEST_OTHER_WORK = 600
"""Seconds for a task's work apart from seeds, such as compiling or building an index."""


class Supervisor:
    def __init__(self, bank: Bank, settings: Settings, worker: WorkerRow, states: list[ChildState]) -> None:
        self._bank = bank
        self._settings = settings
        self._worker = worker
        self._states = states
        self._seen: list[object] = [None] * len(states)
        self._still_for = [0.0] * len(states)
        self._round_at = self._beat_at = time.monotonic()
        self._deadly: set[str] = set()
        self._tries = 0
        self._heard_at = time.monotonic()
        self.fault = RecentFault(settings)

    def on_message(self, **_: object) -> None:
        self._heard_at = time.monotonic()
        self.fault.clear_broker_fault()

    @property
    def silent_seconds(self) -> float:
        return time.monotonic() - self._heard_at

    def make_round(self) -> None:
        now = time.monotonic()
        # Time in which this process did not run either, as in a frozen machine, is no seed's fault.
        elapsed, self._round_at = min(now - self._round_at, 2 * ROUND_SECONDS), now
        for place, state in enumerate(self._states):
            self._end_if_hung(place, state, elapsed)
        for state in self._states:
            self._give_back_from_dead(state)
            self._note_death_in_proving(state)
            if fault := state.take_fault():
                self.fault.note(fault)
        if now - self._beat_at >= self._settings.lease_seconds / 8:
            self._beat(now)

    def _end_if_hung(self, place: int, state: ChildState, elapsed: float) -> None:
        seen = (state.pid, state.ticks, state.doing.range_id, state.doing.seed)
        still = state.busy and seen == self._seen[place]
        self._seen[place], self._still_for[place] = seen, self._still_for[place] + elapsed if still else 0
        if state.doing.culprit is not None:
            patience = self._settings.seed_timeout
        else:
            patience = 2 * self._settings.lease_seconds if state.doing.lease else _LONGEST_OTHER_WORK
        if self._still_for[place] > patience:
            log.warning("A child has stood still for %g s, and is ended.", patience)
            self._still_for[place] = 0
            with suppress(ProcessLookupError):
                os.kill(state.pid, signal.SIGKILL)

    def _give_back_from_dead(self, state: ChildState) -> None:
        lease, seed = state.died_doing.lease, state.died_doing.culprit
        if lease is None:
            return
        release_crashed_range(self._bank, lease, seed)
        if state.died_doing.lease == lease:
            state.died_doing = CurrentWork()

    def _note_death_in_proving(self, state: ChildState) -> None:
        if signature := state.died_proving.decode():
            if signature in self._deadly:
                cause = "Its first seeds twice killed or hung a process."
                log.error("This worker cannot serve some work. %s", cause)
                worker_registry.record_proof(self._bank, self._worker.name, signature, cause)
            self._deadly.add(signature)
            state.died_proving = b""

    def _beat(self, now: float) -> None:
        tries = sum(state.tries for state in self._states)
        worker = self._worker
        worker.speed += ((tries - self._tries) / (now - self._beat_at) - worker.speed) / 2
        worker.silent_seconds, worker.fault = self.silent_seconds, self.fault.to_dict()
        self._tries, self._beat_at = tries, now
        leases: list[Lease] = [lease for state in self._states if (lease := state.doing.lease)]
        seconds = self._settings.lease_seconds
        if worker_registry.heartbeat(self._bank, worker, leases, seconds):
            return
        if not worker_registry.join(
            self._bank, self._worker, seconds, is_dead=lambda holder, time: time > holder.deadline
        ):
            raise BadInput(
                f"Another process has taken the name {self._worker.name}. Give each its own --name."
            )
