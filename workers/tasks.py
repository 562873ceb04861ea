"""What a pool child does with each kind of message. Any of them may come late, twice or never."""

import gc
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from puzzlefarm.admission import candidate_of
from puzzlefarm.errors import PuzzlefarmError, Unreachable
from puzzlefarm.game import AnyGame
from puzzlefarm.makers import Maker, rules_fingerprint
from puzzlefarm.settings import Settings
from puzzlefarm.signatures import take_sample
from storage import ranges
from storage.admitting import admit_staged
from storage.bank import Bank, DiskFault
from storage.jobs import pinned_maker, read_job, stop_if_active
from storage.live_set import LiveSet
from storage.progress import Ending
from storage.roster import record_proof
from storage.staging import SeedResult, Staged
from storage.tables import JobState
from workers.slots import NO_SEED, Doing, Slot

log = logging.getLogger(__name__)

ResultT = TypeVar("ResultT")


@dataclass(frozen=True)
class _Proved:
    """A job as this child found it: with a maker if it reproduces the signature, else with the cause."""

    signature: str
    maker: Maker | None = None
    cause: str | None = None


class Child:
    def __init__(self, bank: Bank, settings: Settings, worker: str, slot: Slot) -> None:
        self._bank = bank
        self._settings = settings
        self._worker = worker
        self._slot = slot
        self._proved: dict[int, _Proved] = {}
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
        if proved := self._prove_once(job_id):
            record_proof(self._bank, self._worker, proved.signature, proved.cause)

    def generate(self, range_id: int, job_id: int) -> None:
        # Compiling comes before the claim, so that no lease waits for it.
        maker = self._maker(job_id)
        claimed = maker and ranges.claim(self._bank, range_id, self._worker, self._settings.lease_seconds)
        if not maker or not claimed:
            return
        lease, seeds = claimed
        with self._slot.holding(lease) as doing:
            try:
                staged = self._make(maker, seeds, doing)
            except Exception:
                log.exception("Seed %d of job %d raised an error.", doing.seed, job_id)
                ranges.give_back(self._bank, lease, doing.culprit)
            else:
                self._persistently(lambda: ranges.stage(self._bank, lease, seeds, staged))
        self.admit(job_id)

    def admit(self, job_id: int) -> None:
        maker = self._maker(job_id)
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

    def _make(self, maker: Maker, seeds: range, doing: Doing) -> Staged:
        """Stops early in a range that was cut too large, so that others can take the rest."""
        results: list[SeedResult] = []
        started, cpu_started = time.monotonic(), time.process_time()
        enough = started + 3 * self._settings.range_seconds
        for seed in seeds:
            doing.seed = seed
            harvest = maker.harvest(seed)
            candidate = tuple(candidate_of(maker.game, harvest.sound)) if harvest.sound else None
            results.append((harvest.rejections, candidate))
            if time.monotonic() > enough:
                break
        doing.seed = NO_SEED
        self._slot.tries += sum(sum(rejections.values()) + bool(made) for rejections, made in results)
        fingerprint = rules_fingerprint(maker.game, maker.rules)
        return Staged(results, fingerprint, time.process_time() - cpu_started, time.monotonic() - started)

    def _persistently(self, transaction: Callable[[], ResultT]) -> ResultT:
        """Ride out a short loss of the database, sooner than make a range again."""
        give_up = time.monotonic() + self._settings.lease_seconds
        while True:
            try:
                return transaction()
            except Unreachable as error:
                if isinstance(error, DiskFault) or time.monotonic() > give_up:
                    raise
                time.sleep(0.5)

    def _maker(self, job_id: int) -> Maker | None:
        proved = self._prove_once(job_id)
        return proved.maker if proved else None

    def _prove_once(self, job_id: int) -> _Proved | None:
        if job_id not in self._proved:
            job = read_job(self._bank, job_id)
            if job is None:
                return None
            try:
                maker = pinned_maker(job)
                same = take_sample(maker).signature == job.signature
                cause = None if same else "Its code makes other puzzles from the same seeds."
            except Exception as error:
                cause = str(error) if isinstance(error, PuzzlefarmError) else f"Its code raised {error!r}."
            if cause:
                log.warning("This worker cannot serve job %d. %s", job_id, cause)
            self._proved[job_id] = _Proved(job.signature, None if cause else maker, cause)
            # All that is loaded by now stays, and the collector need not walk it again for each range.
            gc.freeze()
        return self._proved[job_id]
