"""Decides when a job's staged ranges are admitted, and by which worker."""

import random
from collections.abc import Sequence
from itertools import takewhile

from puzzlefarm_jobs.scheduling import RangeInfo
from puzzlefarm_scheduler.reminders import Reminders
from puzzlefarm_storage.tables import Job, RangeState, WorkerRow
from puzzlefarm_workers.transport.broker import ADMIT, Message

_FULL_BATCH_BYTES = 1_000_000


class Admissions:
    """Uses one worker for each game, so that only one process holds the game's whole lookalike index."""

    def __init__(self, reminders: Reminders) -> None:
        self._reminders = reminders
        self._chosen: dict[str, str] = {}

    def messages(
        self, job: Job, ranges: Sequence[RangeInfo], eligible: Sequence[WorkerRow], can_wait: bool
    ) -> list[Message]:
        """Return the message that admits the job's ready ranges, if one is due.

        A transaction holds the game's lock for some milliseconds however little it admits. So while the job
        `can_wait`, ranges gather until they fill a batch.
        """
        ready = list(takewhile(lambda one: one.state == RangeState.STAGED, ranges))
        if not ready or (can_wait and sum(one.staged_bytes for one in ready) < _FULL_BATCH_BYTES):
            return []
        key = (ADMIT, ready[0].id)
        was_ignored = not self._reminders.is_new(key)
        if not self._reminders.is_due(key):
            return []
        usual = [one for one in eligible if one.name == self._chosen.get(job.game) and not was_ignored]
        worker = random.choice(usual or eligible)
        self._chosen[job.game] = worker.name
        return [Message(worker.queue, ADMIT, (job.id,))]
