"""One round of scheduling. It keeps nothing that matters: any scheduler can make the next one."""

import random
import time
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import partial

from puzzlefarm.settings import Settings
from scheduler.cutting import Cutter
from scheduler.sharing import Demand, Sharer
from storage.bank import Bank
from storage.floor import Floor, Piece, floor_of, give_turn
from storage.tables import Job, JobState, RangeState, WorkerRow
from workers.broker import ADMIT, GENERATE, PROVE, Message, Sender

_SHORTEST_PAUSE = 0.01
_LONGEST_PAUSE = 0.25


class Scheduler:
    def __init__(
        self, bank: Bank, settings: Settings, sender: Sender, local: WorkerRow | None = None
    ) -> None:
        """With a `local` worker it schedules that worker's own job alone, else the standing farm."""
        self._bank = bank
        self._settings = settings
        self._sender = sender
        self._local = local
        self._sharer = Sharer(settings.ranges_per_core)
        self._claim_seconds = settings.lease_seconds / 3
        self._reminders = _Reminders(self._claim_seconds)
        self.pause = _SHORTEST_PAUSE
        """How long to wait before the next round: short while ranges come back quickly."""

    def make_round(self) -> None:
        self.pause = min(self.pause * 1.4, _LONGEST_PAUSE)
        with floor_of(self._bank) as floor:
            if floor is None:
                return
            workers = [worker for worker in floor.workers if self._schedules(worker)]
            jobs = [
                report.job for report in floor.reports if not self._local or report.job.id == self._local.job
            ]
            able = {job.id: [w for w in workers if floor.proofs.get((w.name, job.signature))] for job in jobs}
            pieces = self._pieces_by_job(floor)
            messages = [
                *self._ask_for_proofs(floor, jobs, workers),
                *self._ask_for_admission(pieces, able),
                *self._send_ranges(floor, pieces, able),
            ]
            self._reminders.forget_the_rest()
        if messages:
            self._sender.send(messages)
        due = _due_a_turn([job for job in jobs if able[job.id]])
        started = [give_turn(self._bank, job.id, patience=self._settings.lease_seconds) for job in due]
        if messages or any(started):
            self.pause = _SHORTEST_PAUSE

    def _schedules(self, worker: WorkerRow) -> bool:
        return worker.name == self._local.name if self._local else not worker.local

    def _pieces_by_job(self, floor: Floor) -> dict[int, list[Piece]]:
        running = {report.job.id for report in floor.reports if report.job.state == JobState.RUNNING}
        floor.drop([piece for piece in floor.pieces if piece.job not in running])
        by_job = defaultdict(list)
        for piece in floor.pieces:
            if piece.job in running:
                by_job[piece.job].append(piece)
        return by_job

    def _ask_for_proofs(self, floor: Floor, jobs: list[Job], workers: list[WorkerRow]) -> Iterator[Message]:
        for job in jobs:
            for worker in workers:
                unproved = (worker.name, job.signature) not in floor.proofs
                if unproved and self._reminders.is_due((worker.queue, job.signature), at_once=True):
                    yield Message(worker.queue, PROVE, (job.id,))

    def _ask_for_admission(
        self, pieces: dict[int, list[Piece]], able: dict[int, list[WorkerRow]]
    ) -> Iterator[Message]:
        """Whoever stages a range admits it. This is for when that worker died in between."""
        for job, (head, *_) in pieces.items():
            if able.get(job) and head.state == RangeState.STAGED and self._reminders.is_due(head.id):
                yield Message(random.choice(able[job]).queue, ADMIT, (job,))

    def _send_ranges(
        self, floor: Floor, pieces: dict[int, list[Piece]], able: dict[int, list[WorkerRow]]
    ) -> list[Message]:
        demands = []
        for report in floor.reports:
            job = report.job
            if job.state == JobState.RUNNING and able.get(job.id):
                cores = sum(w.cores for w in floor.workers if floor.proofs.get((w.name, job.signature)))
                cutter = Cutter(
                    report, pieces.get(job.id, []), partial(floor.undone, job), cores, self._settings
                )
                demands.append(Demand(job.id, job.priority, able[job.id], cutter.next_piece))
        queues = {worker.name: worker.queue for worker in floor.workers}
        sent = floor.send(self._sharer.share(demands, floor.pieces), self._claim_seconds)
        return [Message(queues[worker], GENERATE, (range_id, job)) for range_id, job, worker in sent]


def _due_a_turn(servable: list[Job]) -> list[Job]:
    """A recipe's jobs run one at a time: the first in line of each recipe that has none running."""
    firsts: dict[tuple[str, str], Job] = {}
    for job in sorted(servable, key=lambda job: (job.state != JobState.RUNNING, -job.priority, job.id)):
        firsts.setdefault((job.game, job.recipe), job)
    return [job for job in firsts.values() if job.state == JobState.QUEUED]


class _Reminders:
    """Spaces out messages that are repeated until the bank shows that they were acted on."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._due_at: dict[Hashable, float] = {}
        self._raised: set[Hashable] = set()

    def is_due(self, matter: Hashable, at_once: bool = False) -> bool:
        now = time.monotonic()
        self._raised.add(matter)
        if now < self._due_at.setdefault(matter, now if at_once else now + self._seconds):
            return False
        self._due_at[matter] = now + self._seconds
        return True

    def forget_the_rest(self) -> None:
        """Drop the matters that were not raised since the last call."""
        self._due_at = {matter: self._due_at[matter] for matter in self._raised}
        self._raised = set()
