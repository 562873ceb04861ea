"""Checks that this process's code makes the same puzzles as the code that submitted a job."""

import gc
import logging
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from puzzlefarm.engine.maker import Maker
from puzzlefarm.engine.signatures import take_sample
from puzzlefarm.errors import PuzzlefarmError
from puzzlefarm_jobs.generation.lifecycle import pinned_maker, read_job
from puzzlefarm_storage.bank import BankCaller

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ProofResult:
    """Holds a maker if the signature was reproduced, and otherwise the cause of the failure."""

    signature: str
    maker: Maker | None = None
    cause: str | None = None


class Prover:
    """Tries once to reproduce each job's signature, which also compiles the job's game."""

    def __init__(
        self, bank: BankCaller, recording: Callable[[str], AbstractContextManager[object]] = nullcontext
    ) -> None:
        """`recording(signature)` is entered around each attempt, in case the process dies during it."""
        self._recording = recording
        self._bank = bank
        self._results: dict[int, ProofResult] = {}

    def maker(self, job_id: int) -> Maker | None:
        """Return the job's maker, or None if the job is unknown or its signature was not reproduced."""
        proved = self.prove(job_id)
        return proved.maker if proved else None

    def prove(self, job_id: int) -> ProofResult | None:
        """Return the result for a job, which is cached after the first call, or None if it is unknown."""
        if job_id not in self._results:
            job = self._bank.call(read_job, job_id)
            if job is None:
                return None
            try:
                maker = pinned_maker(job)
                with self._recording(job.signature):
                    same = take_sample(maker).signature == job.signature
                cause = None if same else "Its code makes other puzzles from the same seeds."
            except Exception as error:
                cause = cause_of(error)
            self._results[job_id] = ProofResult(job.signature, None if cause else maker, cause)
            # What is loaded by now lives as long as the process, so the collector need not scan it again.
            gc.freeze()
        return self._results[job_id]


def cause_of(error: Exception) -> str:
    """Describe an error as the cause of a failed proof."""
    return str(error) if isinstance(error, PuzzlefarmError) else f"Its code raised {error!r}."
