"""Rounds of scheduling. A scheduler keeps nothing that matters: any other can make the next round.

Spaces out messages that are repeated until the bank shows that they were acted on.
"""

import random
import time
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf

from puzzlefarm.settings import Settings
from puzzlefarm_jobs.generation.lifecycle import ACTIVE
from puzzlefarm_jobs.reports.hold_ups import place_in_line
from puzzlefarm_jobs.reports.jobs import JobReport
from puzzlefarm_jobs.scheduling import (
    RangeInfo,
    SchedulingSnapshot,
    reclaim_and_load,
    start_queued_job,
    start_queued_reverification,
)
from puzzlefarm_scheduler.fair_share import Demand, Sharer
from puzzlefarm_scheduler.range_sizing import CheckCutter, Cutter
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.reverifications import KINDS
from puzzlefarm_storage.tables import (
    Job,
    JobState,
    RangeKind,
    RangeState,
    Reverification,
    ReverificationState,
    WorkerRow,
)
from puzzlefarm_workers.transport.broker import ADMIT, PROVE, PROVE_RULES, Message, Sender, task_for


class Reminders:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._due_at: dict[Hashable, float] = {}
        self._raised: set[Hashable] = set()

    def is_due(self, matter: Hashable, at_once: bool = False) -> bool:
        now = time.monotonic()
        self._raised.add(matter)
        if now < self._due_at.setdefault(matter, now if at_once else now + self.seconds):
            return False
        self._due_at[matter] = now + self.seconds
        return True

    def forget_the_rest(self) -> None:
        """Drop the matters that were not raised since the last call."""
        self._due_at = {matter: self._due_at[matter] for matter in self._raised}
        self._raised = set()


_SHORTEST_PAUSE = 0.01
_LONGEST_PAUSE = 0.25
_ABOVE_ANY_JOB = inf
_MOST_AUDITS = 100
"""Audits wait while there is no second worker, and must not pile up."""


@dataclass(frozen=True)
class Local:
    """A worker that a command has started for its own job, or its own re-verifications, alone."""

    worker: WorkerRow
    reverifications: Sequence[int] = ()


class Scheduler:
    def __init__(self, bank: Bank, settings: Settings, sender: Sender, local: Local | None = None) -> None:
        """Without `local` it schedules the standing farm."""
        self._bank = bank
        self._settings = settings
        self._sender = sender
        self._local = local
        self._sharer = Sharer(settings.ranges_per_core)
        self._claim_seconds = settings.lease_seconds / 3
        self.reminders = Reminders(self._claim_seconds)
        self.pause = _SHORTEST_PAUSE
        """How long to wait before the next round: short while ranges come back quickly."""

    def make_round(self) -> bool:
        """True if it gave work its turn, whose first ranges the next round sends."""
        self.pause = min(self.pause * 1.4, _LONGEST_PAUSE)
        with reclaim_and_load(self._bank) as snapshot:
            if snapshot is None:
                return False
            round_ = _Round(snapshot, self._settings, self.reminders, self._local)
            sent = snapshot.send(self._sharer.share(round_.demands, snapshot.ranges), self._claim_seconds)
        self.reminders.forget_the_rest()
        # Only now, as a worker must find a range committed when its message comes.
        queues = {worker.name: worker.queue for worker in snapshot.workers}
        messages = [Message(queues[one.worker], task_for(one.kind), (one.id, one.owner)) for one in sent]
        if messages := round_.messages + messages:
            self._sender.send(messages)
        patience = self._settings.lease_seconds
        started = [start_queued_job(self._bank, job.id, patience) for job in _due_a_turn(round_.servable)]
        started += [start_queued_reverification(self._bank, one.id) for one in round_.ready_to_reverify]
        if messages or any(started):
            self.pause = _SHORTEST_PAUSE
        return any(started)


class _Round:
    """Looks over the floor: what wants workers, and which other messages are due."""

    def __init__(
        self, snapshot: SchedulingSnapshot, settings: Settings, reminders: Reminders, local: Local | None
    ) -> None:
        self.demands: list[Demand] = []
        self.messages: list[Message] = []
        self.servable: list[Job] = []
        self.ready_to_reverify: list[Reverification] = []
        self._floor, self._settings, self._reminders = snapshot, settings, reminders
        self._workers = [
            one for one in snapshot.workers if (one.name == local.worker.name if local else not one.local)
        ]
        self._pieces: dict[tuple[str, int], list[RangeInfo]] = defaultdict(list)
        for range_info in snapshot.ranges:
            self._pieces[range_info.kind, range_info.owner].append(range_info)

        snapshot.drop(_unwanted(snapshot))
        for report in snapshot.reports:
            if not local or report.job.id == local.worker.job:
                self._look_at_job(report)
        for reverification in snapshot.reverifications:
            if reverification.fingerprint and (not local or reverification.id in local.reverifications):
                self._look_at_reverification(reverification, reverification.fingerprint)

    def _look_at_job(self, report: JobReport) -> None:
        job = report.job
        able = self._able(job.signature, PROVE, job.id)
        if able and job.state in ACTIVE:
            self.servable.append(job)
        if able and job.state == JobState.RUNNING:
            ranges = self._pieces[RangeKind.GENERATE, job.id]
            cores = sum(
                one.cores for one in self._floor.workers if self._floor.proofs.get((one.name, job.signature))
            )
            cutter = Cutter(report, ranges, partial(self._floor.undone, job), cores, self._settings)
            self.demands.append(Demand(job.id, job.priority, ranges, able, cutter.next_range))
            # Whoever stages a range admits it. This is for when that worker died in between.
            if ranges and ranges[0].state == RangeState.STAGED and self._reminders.is_due(ranges[0].id):
                self.messages.append(Message(random.choice(able).queue, ADMIT, (job.id,)))
        for audit in self._pieces[RangeKind.AUDIT, job.id]:
            if audit.state == RangeState.WAITING:
                others = [worker for worker in able if worker.name != audit.author]
                self.demands.append(
                    Demand(
                        (audit.kind, audit.id), _ABOVE_ANY_JOB, [], others, partial(next, iter([audit]), None)
                    )
                )

    def _look_at_reverification(self, row: Reverification, fingerprint: str) -> None:
        able = self._able(fingerprint, PROVE_RULES, row.id)
        if able and row.state == ReverificationState.RUNNING:
            ranges = [range_info for kind in KINDS for range_info in self._pieces[kind, row.id]]
            cutter = CheckCutter(row, ranges, self._settings)
            self.demands.append(Demand((KINDS, row.id), _ABOVE_ANY_JOB, ranges, able, cutter.next_range))
        elif able and all(
            one.state != ReverificationState.RUNNING
            for one in self._floor.reverifications
            if one.game == row.game
        ):
            self.ready_to_reverify.append(row)

    def _able(self, signature: str, prove: str, owner: int) -> list[WorkerRow]:
        """The workers that have reproduced a signature. Those that have not tried yet are asked to."""
        proofs = self._floor.proofs
        for worker in self._workers:
            if (worker.name, signature) not in proofs and self._reminders.is_due(
                (worker.queue, signature), True
            ):
                self.messages.append(Message(worker.queue, prove, (owner,)))
        return [worker for worker in self._workers if proofs.get((worker.name, signature))]


def _unwanted(snapshot: SchedulingSnapshot) -> list[RangeInfo]:
    """Ranges whose owner has stopped, and the oldest of too many audits."""
    owners = {
        (RangeKind.GENERATE.value, one.job.id)
        for one in snapshot.reports
        if one.job.state == JobState.RUNNING
    }
    owners |= {(kind.value, one.id) for one in snapshot.reverifications for kind in KINDS}
    audits = sorted(
        (one for one in snapshot.ranges if one.kind == RangeKind.AUDIT), key=lambda one: one.id or 0
    )
    orphans = [
        one for one in snapshot.ranges if one.kind != RangeKind.AUDIT and (one.kind, one.owner) not in owners
    ]
    return orphans + audits[:-_MOST_AUDITS]


def _due_a_turn(servable: Iterable[Job]) -> list[Job]:
    """A recipe's jobs run one at a time: the first in line of each recipe, unless that is running."""
    firsts: dict[tuple[str, str], Job] = {}
    for job in sorted(servable, key=place_in_line):
        firsts.setdefault((job.game, job.recipe), job)
    return [job for job in firsts.values() if job.state == JobState.QUEUED]
