"""The tasks of a job: prove its signature, generate a range, audit a range, and admit what is staged."""

import logging
import random
import time
from functools import partial
from itertools import chain
from math import inf

from puzzlefarm.engine.maker import Maker, rules_fingerprint
from puzzlefarm.engine.signatures import digest_of
from puzzlefarm.errors import Unreachable
from puzzlefarm.game import AnyGame
from puzzlefarm_jobs.generation.admit import admit_staged
from puzzlefarm_jobs.generation.audits import hand_in_audit
from puzzlefarm_jobs.generation.lifecycle import stop_if_active
from puzzlefarm_jobs.generation.live_set import LiveSet
from puzzlefarm_jobs.generation.stop_rules import Ending
from puzzlefarm_jobs.worker_registry import record_proof
from puzzlefarm_storage.queries import ranges
from puzzlefarm_storage.queries.ranges import Lease, Receipt
from puzzlefarm_storage.queries.staging import SeedResult, Staged, comparable, results_of, seeds_in
from puzzlefarm_storage.tables import JobState
from puzzlefarm_workers.tasks.context import HandIn, TaskContext

log = logging.getLogger(__name__)

_MAX_AUDITED_SEEDS = 50


class GenerationTasks:
    """One child's tasks for jobs. It keeps each game's live set between admissions."""

    def __init__(self, context: TaskContext) -> None:
        self._context = context
        self._bank = context.bank
        self._live_sets: dict[AnyGame, LiveSet] = {}
        self._admit_at: dict[int, float] = {}

    def prove(self, job_id: int) -> None:
        """Try to reproduce the job's signature, and record the result as this worker's proof."""
        if proved := self._context.prover.prove(job_id):
            if proved.cause:
                log.warning("This worker cannot serve job %d. %s", job_id, proved.cause)
            record_proof(self._bank, self._context.worker.name, proved.signature, proved.cause)

    def generate(self, range_id: int, job_id: int) -> None:
        """Make and stage the puzzles of a range, then admit whatever is ready."""
        # Getting the maker may compile the game, so do it before taking a lease.
        maker = self._context.prover.maker(job_id)
        receipt = maker and self._context.under_lease(range_id, partial(self._make_and_stage, job_id, maker))
        # Short ranges are admitted several at a time, because a transaction costs more than they do.
        can_wait = (
            isinstance(receipt, Receipt)
            and receipt.more_coming
            and time.monotonic() < self._admit_at.get(job_id, 0)
        )
        if receipt and not can_wait:
            self.admit(job_id)
            self._admit_at[job_id] = time.monotonic() + self._context.settings.admit_seconds

    def audit(self, range_id: int, job_id: int) -> None:
        """Make another worker's seeds again, and hand in the results for comparison."""
        if maker := self._context.prover.maker(job_id):
            self._context.under_lease(range_id, partial(self._make_for_audit, maker))

    def admit(self, job_id: int) -> None:
        """Admit the job's staged ranges in seed order."""
        maker = self._context.prover.maker(job_id)
        if maker is None:
            return
        if maker.game not in self._live_sets:
            self._live_sets[maker.game] = LiveSet(self._bank, maker.game, self._context.state.tick)
        try:
            admit_staged(self._bank, self._live_sets[maker.game], job_id)
        except Unreachable:
            raise
        except Exception as error:
            # Fail the job, because every retry would meet the same error on the same puzzles.
            log.exception("Job %d could not be admitted.", job_id)
            stop_if_active(self._bank, job_id, Ending(JobState.FAILED, f"Admission failed: {error!r}."))

    def _make_and_stage(self, job_id: int, maker: Maker, lease: Lease, seeds: range) -> HandIn:
        started, cpu_started = time.monotonic(), time.process_time()
        results = self._make(maker, seeds, self._context.time_to_stop())
        fingerprint = rules_fingerprint(maker.game, maker.rules)
        staged = Staged(results, fingerprint, time.process_time() - cpu_started, time.monotonic() - started)
        audit = None
        if audited := self._seeds_to_audit(seeds[: seeds_in(results)]):
            own = results[audited.start - seeds.start :][: len(audited)]
            audit = audited, self._audit_digest(maker, audited, own)
        return partial(ranges.stage, self._bank, lease, job_id, seeds, staged, audit)

    def _seeds_to_audit(self, seeds: range) -> range | None:
        """Pick some consecutive seeds for another worker to make again, in `audit_share` of the ranges."""
        if self._context.worker.local or random.random() >= self._context.settings.audit_share:
            return None
        start = random.randrange(max(1, len(seeds) - _MAX_AUDITED_SEEDS + 1))
        return seeds[start : start + _MAX_AUDITED_SEEDS]

    def _make_for_audit(self, maker: Maker, lease: Lease, seeds: range) -> HandIn:
        return partial(
            hand_in_audit, self._bank, lease, maker.game.about.name, self._audit_digest(maker, seeds)
        )

    def _audit_digest(self, maker: Maker, seeds: range, results: list[SeedResult] | None = None) -> str:
        """Hash the seeds' results. A search keeps nothing of its misses, so it makes the seeds again."""
        if maker.filter is None:
            return digest_of(map(comparable, results or self._make(maker, seeds)))
        outputs = chain.from_iterable(maker.outputs(seeds, self._context.state.current.set_seed))
        return digest_of(map(maker.comparable, seeds, outputs))

    def _make(self, maker: Maker, seeds: range, time_to_stop: float = inf) -> list[SeedResult]:
        state = self._context.state
        results = results_of(maker, seeds, state.current.set_seed, time_to_stop)
        state.tries += sum(sum(rejections.values()) + bool(made) for rejections, made, *_ in results)
        return results
