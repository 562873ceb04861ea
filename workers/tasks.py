"""What a pool child does with each kind of message. Any of them may come late, twice or never."""

import logging
import random
import time
from collections.abc import Callable
from functools import partial
from math import inf

from puzzlefarm.admission import candidate_of
from puzzlefarm.errors import Unreachable
from puzzlefarm.game import AnyGame
from puzzlefarm.makers import Maker, rules_fingerprint
from puzzlefarm.settings import Settings
from storage import ranges
from storage.admitting import admit_staged
from storage.audits import hand_in_audit
from storage.bank import Bank, DiskFault
from storage.crashes import give_back
from storage.jobs import stop_if_active
from storage.live_set import LiveSet
from storage.progress import Ending
from storage.ranges import Lease
from storage.roster import record_proof
from storage.staging import SeedResult, Staged
from storage.tables import JobState, WorkerRow
from workers.proving import Prover
from workers.slots import NO_SEED, Slot

log = logging.getLogger(__name__)

_MOST_AUDITED_SEEDS = 50

HandIn = Callable[[], object]
"""The transaction that delivers a range's results."""


class Child:
    def __init__(self, bank: Bank, settings: Settings, worker: WorkerRow, slot: Slot) -> None:
        self._bank = bank
        self._settings = settings
        self._worker = worker
        self._slot = slot
        self._prover = Prover(bank)
        self._live_sets: dict[AnyGame, LiveSet] = {}

    def perform(self, task: Callable[..., None], *ids: int) -> None:
        """A task that loses the database just ends: its lease runs out, and the scheduler sends it again."""
        with self._slot.task():
            try:
                task(self, *ids)
            except DiskFault as fault:
                self._slot.disk_fault = str(fault).encode()[:999]
            except Unreachable as error:
                log.warning("%s", error)

    def prove(self, job_id: int) -> None:
        if proved := self._prover.prove(job_id):
            if proved.cause:
                log.warning("This worker cannot serve job %d. %s", job_id, proved.cause)
            record_proof(self._bank, self._worker.name, proved.signature, proved.cause)

    def generate(self, range_id: int, job_id: int) -> None:
        # Compiling comes before the claim, so that no lease waits for it.
        maker = self._prover.maker(job_id)
        if maker and self._under_lease(range_id, partial(self._make_and_stage, maker)):
            self.admit(job_id)

    def audit(self, range_id: int, job_id: int) -> None:
        if maker := self._prover.maker(job_id):
            self._under_lease(range_id, partial(self._make_again, maker))

    def admit(self, job_id: int) -> None:
        maker = self._prover.maker(job_id)
        if maker is None:
            return
        if maker.game not in self._live_sets:
            self._live_sets[maker.game] = LiveSet(self._bank, maker.game)
        try:
            admit_staged(self._bank, self._live_sets[maker.game], job_id)
        except Unreachable:
            raise
        except Exception as error:
            # The same puzzles would fail in the same way for ever.
            log.exception("Job %d could not be admitted.", job_id)
            stop_if_active(self._bank, job_id, Ending(JobState.FAILED, f"Admission failed: {error!r}."))

    def _under_lease(self, range_id: int, work: Callable[[Lease, range], HandIn]) -> bool:
        """Claim a range, do the work and hand it in. True if that changed the bank."""
        claimed = self._slot.may_claim() and ranges.claim(
            self._bank, range_id, self._worker.name, self._settings.lease_seconds
        )
        if not claimed:
            return False
        lease, span = claimed
        with self._slot.holding(lease) as doing:
            try:
                hand_in = work(lease, span)
            except Unreachable:
                raise
            except Exception:
                log.exception("The game raised an error at %d, in range %d.", doing.seed, range_id)
                return give_back(self._bank, lease, doing.culprit)
            doing.seed = NO_SEED
            return bool(self._persistently(hand_in))

    def _make_and_stage(self, maker: Maker, lease: Lease, seeds: range) -> HandIn:
        started, cpu_started = time.monotonic(), time.process_time()
        results = self._make(maker, seeds, until=started + 3 * self._settings.range_seconds)
        fingerprint = rules_fingerprint(maker.game, maker.rules)
        staged = Staged(results, fingerprint, time.process_time() - cpu_started, time.monotonic() - started)
        return partial(ranges.stage, self._bank, lease, seeds, staged, self._to_audit(seeds[: len(results)]))

    def _to_audit(self, seeds: range) -> range | None:
        if self._worker.local or random.random() >= self._settings.audit_share:
            return None
        start = random.randrange(max(1, len(seeds) - _MOST_AUDITED_SEEDS + 1))
        return seeds[start : start + _MOST_AUDITED_SEEDS]

    def _make_again(self, maker: Maker, lease: Lease, seeds: range) -> HandIn:
        return partial(hand_in_audit, self._bank, lease, maker.game.about.name, self._make(maker, seeds))

    def _make(self, maker: Maker, seeds: range, until: float = inf) -> list[SeedResult]:
        """Stops early in a range that was cut too large, so that others can take the rest."""
        results: list[SeedResult] = []
        doing = self._slot.doing
        for seed in seeds:
            doing.seed = seed
            harvest = maker.harvest(seed)
            candidate = tuple(candidate_of(maker.game, harvest.sound)) if harvest.sound else None
            results.append((harvest.rejections, candidate))
            if time.monotonic() > until:
                break
        self._slot.tries += sum(sum(rejections.values()) + bool(made) for rejections, made in results)
        return results

    def _persistently(self, hand_in: HandIn) -> object:
        """Ride out a short loss of the database, sooner than do a range again."""
        give_up = time.monotonic() + self._settings.lease_seconds
        while True:
            try:
                return hand_in()
            except Unreachable as error:
                if isinstance(error, DiskFault) or time.monotonic() > give_up:
                    raise
                time.sleep(0.5)
