"""The tasks of a job that a pool's child runs: prove its signature, generate a range, and audit a range."""

import logging
import random
import time
from functools import cache, partial
from itertools import chain

from puzzlefarm.engine.maker import Maker, rules_fingerprint
from puzzlefarm.engine.signatures import digest_of
from puzzlefarm_jobs.generation.audits import hand_in_audit
from puzzlefarm_jobs.generation.screening import Screening
from puzzlefarm_jobs.worker_registry import record_proof
from puzzlefarm_storage.queries import ranges
from puzzlefarm_storage.queries.ranges import ClaimedRange
from puzzlefarm_storage.queries.staging import SeedResult, Staged, comparable, results_of
from puzzlefarm_workers.child_state import NO_SEED
from puzzlefarm_workers.tasks.context import HandIn, TaskContext

log = logging.getLogger(__name__)

_MAX_AUDITED_SEEDS = 50


class GenerationTasks:
    """One child's tasks for jobs."""

    def __init__(self, context: TaskContext) -> None:
        self._context = context
        self._screening_of = cache(partial(Screening, context))

    def prove(self, job_id: int) -> None:
        """Try to reproduce the job's signature, and record the result as this worker's proof."""
        if proved := self._context.prover.prove(job_id):
            if proved.cause:
                log.warning("This worker cannot serve job %d. %s", job_id, proved.cause)
            self._context.call(record_proof, self._context.worker.name, proved.signature, proved.cause)

    def generate(self, range_id: int, job_id: int) -> None:
        """Make and stage the puzzles of a range."""
        # Getting the maker may compile the game, so do it before taking a lease.
        if maker := self._context.prover.maker(job_id):
            self._context.under_lease(range_id, partial(self._make_and_stage, job_id, maker))

    def audit(self, range_id: int, job_id: int) -> None:
        """Make another worker's seeds again, and hand in the results for comparison."""
        if maker := self._context.prover.maker(job_id):
            self._context.under_lease(range_id, partial(self._make_for_audit, maker))

    def _make_and_stage(self, job_id: int, maker: Maker, claim: ClaimedRange) -> HandIn:
        context, seeds, screening = self._context, claim.span, self._screening_of(maker.game)
        fingerprint = rules_fingerprint(maker.game, maker.rules)
        # An audit compares whole puzzles, which screening does not keep.
        is_audited = not context.worker.local and random.random() < context.settings.audit_share
        epoch = None if is_audited else screening.prepare(job_id, fingerprint)
        screen = None if epoch is None else screening.refused_key
        started, cpu_started = time.monotonic(), time.process_time()
        results = results_of(maker, seeds, context.state.current.set_seed, claim.time_limit, screen)
        cpu_seconds, wall_seconds = time.process_time() - cpu_started, time.monotonic() - started
        # What follows is no one seed's work, so none is to blame if it fails.
        context.state.current.set_seed(NO_SEED)
        staged = Staged.of(results)
        staged = staged._replace(
            fingerprint=fingerprint,
            epoch=epoch if staged.screened else None,
            cpu_seconds=cpu_seconds,
            wall_seconds=wall_seconds,
        )
        context.state.tries += sum(staged.tries)
        made = sum(staged.seeds)
        audit = self._audit_of(maker, seeds[:made], results) if is_audited else None
        return partial(context.call, ranges.stage, claim, made, staged.packed(), audit)

    def _audit_of(self, maker: Maker, seeds: range, results: list[SeedResult]) -> tuple[range, str]:
        """Pick some consecutive seeds for another worker to make again, and hash their results."""
        start = random.randrange(max(1, len(seeds) - _MAX_AUDITED_SEEDS + 1))
        picked = slice(start, start + _MAX_AUDITED_SEEDS)
        return seeds[picked], self._audit_digest(maker, seeds[picked], results[picked])

    def _make_for_audit(self, maker: Maker, claim: ClaimedRange) -> HandIn:
        digest = self._audit_digest(maker, claim.span)
        return partial(self._context.call, hand_in_audit, claim.lease, maker.game.about.name, digest)

    def _audit_digest(self, maker: Maker, seeds: range, results: list[SeedResult] | None = None) -> str:
        """Hash the seeds' results. A search keeps nothing of its misses, so it makes the seeds again."""
        on_seed = self._context.state.current.set_seed
        if maker.filter is None:
            return digest_of(map(comparable, results or results_of(maker, seeds, on_seed)))
        outputs = chain.from_iterable(maker.outputs(seeds, on_seed))
        return digest_of(map(maker.comparable, seeds, outputs))
