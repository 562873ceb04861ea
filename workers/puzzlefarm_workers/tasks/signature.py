"""Whether this process's code makes the puzzles that a job was submitted for."""

import gc
import logging
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from puzzlefarm.engine.maker import Maker
from puzzlefarm.engine.signatures import take_sample
from puzzlefarm.errors import PuzzlefarmError
from puzzlefarm_jobs.generation.lifecycle import pinned_maker, read_job
from puzzlefarm_storage.bank import Bank

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Proved:
    """With a maker if the signature was reproduced, else with the cause."""

    signature: str
    maker: Maker | None = None
    cause: str | None = None


class Prover:
    """Tries each job once. That compiles its game too."""

    def __init__(
        self, bank: Bank, noting: Callable[[str], AbstractContextManager[object]] = nullcontext
    ) -> None:
        """`noting` surrounds each try with its signature, in case the process does not survive it."""
        self._noting = noting
        self._bank = bank
        self._proved: dict[int, Proved] = {}

    def maker(self, job_id: int) -> Maker | None:
        proved = self.prove(job_id)
        return proved.maker if proved else None

    def prove(self, job_id: int) -> Proved | None:
        if job_id not in self._proved:
            job = read_job(self._bank, job_id)
            if job is None:
                return None
            try:
                maker = pinned_maker(job)
                with self._noting(job.signature):
                    same = take_sample(maker).signature == job.signature
                cause = None if same else "Its code makes other puzzles from the same seeds."
            except Exception as error:
                cause = cause_of(error)
            self._proved[job_id] = Proved(job.signature, None if cause else maker, cause)
            # All that is loaded by now stays, and the collector need not walk it again for each range.
            gc.freeze()
        return self._proved[job_id]


def cause_of(error: Exception) -> str:
    return str(error) if isinstance(error, PuzzlefarmError) else f"Its code raised {error!r}."
