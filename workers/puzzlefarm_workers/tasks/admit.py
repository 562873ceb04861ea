"""The task of a worker's admitter: move a job's staged ranges into the bank."""

import logging
import time

from puzzlefarm.catalog import load_game
from puzzlefarm.errors import Unreachable
from puzzlefarm_jobs.generation.admit import admit_staged
from puzzlefarm_jobs.generation.lifecycle import read_job, stop_if_active
from puzzlefarm_jobs.generation.live_set import LiveSet
from puzzlefarm_jobs.generation.stop_rules import Ending
from puzzlefarm_storage.tables import JobState
from puzzlefarm_workers.tasks.context import TaskContext

log = logging.getLogger(__name__)

_TURN_SECONDS = 1
"""After this long, other jobs get their turn. The scheduler asks again for what is left."""


class AdmissionTask:
    """Keeps each game's live set between admissions."""

    def __init__(self, context: TaskContext) -> None:
        self._bank, self._tick = context.bank, context.state.tick
        self._live_sets: dict[str, LiveSet] = {}

    def admit(self, job_id: int) -> None:
        """Admit the job's staged ranges in seed order."""
        job, deadline = read_job(self._bank, job_id), time.monotonic() + _TURN_SECONDS
        if job is None:
            return
        try:
            if job.game not in self._live_sets:
                self._live_sets[job.game] = LiveSet(self._bank, load_game(job.game), self._tick)
            while admit_staged(self._bank, self._live_sets[job.game], job_id) and time.monotonic() < deadline:
                pass
        except Unreachable:
            raise
        except Exception as error:
            # Fail the job, because every retry would meet the same error on the same puzzles.
            log.exception("Job %d could not be admitted.", job_id)
            stop_if_active(self._bank, job_id, Ending(JobState.FAILED, f"Admission failed: {error!r}."))
