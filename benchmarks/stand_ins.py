"""A stand-in for a machine of many cores, which claims and hands in ranges on time but generates nothing.

Everything else is real: its Redis queue, its heartbeats, its one database connection and its admitter.
"""

import base64
import heapq
import json
import threading
import time
from collections import deque
from hashlib import blake2b
from types import SimpleNamespace
from typing import Any

import redis

from puzzlefarm.engine.dedupe import Candidate, candidate_of
from puzzlefarm.engine.filters import Miss
from puzzlefarm.engine.maker import Maker, rules_fingerprint
from puzzlefarm.engine.outcomes import UNWANTED
from puzzlefarm.settings import Settings
from puzzlefarm_jobs import worker_registry
from puzzlefarm_jobs.generation.lifecycle import read_job
from puzzlefarm_storage.queries import ranges
from puzzlefarm_storage.queries.ranges import ClaimedRange
from puzzlefarm_storage.queries.staging import SeedResult, Staged
from puzzlefarm_storage.schema import open_bank
from puzzlefarm_storage.tables import RangeKind
from puzzlefarm_workers.admitter import Admitter
from puzzlefarm_workers.child_state import shared_child_states
from puzzlefarm_workers.identity import describe_worker, join_as
from puzzlefarm_workers.tasks.context import TaskContext
from puzzlefarm_workers.tasks.dispatch import Dispatcher
from puzzlefarm_workers.transport.broker import PROVE, task_for


class Prepared:
    """Results of a real puzzle's size, with an id and a key of their own for each seed that has a puzzle."""

    def __init__(self, maker: Maker, seed_seconds: float, one_in: int) -> None:
        sound = maker.make_unfiltered(0).sound
        assert sound is not None
        self._model = candidate_of(maker.game, sound)
        self._fingerprint = rules_fingerprint(maker.game, maker.rules)
        self.seed_seconds, self._one_in = seed_seconds, one_in

    def _candidate(self, seed: int) -> Candidate:
        digest, model = blake2b(seed.to_bytes(8), digest_size=24).hexdigest(), self._model
        return model._replace(id=digest[: len(model.id)], seed=seed, duplicate_key=digest[24:])

    def packed(self, seeds: range) -> bytes:
        results: list[SeedResult] = []
        done = seeds.start
        for seed in [*seeds[-seeds.start % self._one_in :: self._one_in], seeds.stop]:
            if misses := seed - done:
                results.append(({UNWANTED: misses}, None, misses, Miss(0, 1, "score", 0)))
            if seed in seeds:
                results.append(({}, tuple(self._candidate(seed))))
            done = seed + 1
        seconds = len(seeds) * self.seed_seconds
        staged = Staged.of(results)
        return staged._replace(
            fingerprint=self._fingerprint, cpu_seconds=seconds, wall_seconds=seconds
        ).packed()


class StandIn:
    """Create all of them before any is started, since each forks its admitter."""

    def __init__(self, settings: Settings, name: str, prepared: Prepared) -> None:
        self._settings, self._prepared = settings, prepared
        self._bank = bank = open_bank(settings.db)
        self._row = row = describe_worker(settings, name)
        (state,) = shared_child_states(1)
        self.admitter = Admitter(bank, state, lambda: Dispatcher(TaskContext(bank, settings, row, state)))
        self.admitter.keep_running()
        join_as(bank, settings, row)
        self._queued: deque[int] = deque()
        self._working: list[tuple[float, int, ClaimedRange]] = []
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()
        self.admitter.end()
        self._bank.engine.dispose()

    def _work(self) -> None:
        broker: Any = redis.Redis.from_url(self._settings.broker)
        lease_seconds, heartbeat_due = self._settings.lease_seconds, 0.0
        while not self._stopping.wait(0.05):
            for message in broker.rpop(self._row.queue, 1000) or ():
                self._receive(json.loads(message))
            self._fill_idle_cores()
            while self._working and self._working[0][0] <= time.monotonic() < heartbeat_due:
                *_, claim = heapq.heappop(self._working)
                ranges.stage(self._bank, claim, len(claim.span), self._prepared.packed(claim.span))
                self._fill_idle_cores()
            if time.monotonic() >= heartbeat_due:
                heartbeat_due = time.monotonic() + lease_seconds / 8
                leases = [claim.lease for *_, claim in self._working]
                worker_registry.heartbeat(self._bank, self._row, leases, lease_seconds)

    def _receive(self, message: Any) -> None:
        task, ids = message["headers"]["task"], json.loads(base64.b64decode(message["body"]))[0]
        self.admitter.on_message(SimpleNamespace(name=task, args=ids))  # type: ignore[arg-type]
        if task == task_for(RangeKind.GENERATE):
            self._queued.append(ids[0])
        elif task == PROVE and (job := read_job(self._bank, ids[0])):
            worker_registry.record_proof(self._bank, self._row.name, job.signature, None)

    def _fill_idle_cores(self) -> None:
        while self._queued and len(self._working) < self._row.cores:
            range_id = self._queued.popleft()
            if claim := ranges.claim(self._bank, range_id, self._row.name, self._settings.lease_seconds):
                due = time.monotonic() + len(claim.span) * self._prepared.seed_seconds
                heapq.heappush(self._working, (due, range_id, claim))
