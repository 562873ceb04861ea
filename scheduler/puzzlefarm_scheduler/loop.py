"""One round of scheduling: reclaim lost ranges, assign ranges to workers, and start queued work.

All state that matters is in the bank, so any scheduler can make the next round.
"""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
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
    SentRange,
    reclaim_and_load,
    start_queued_job,
    start_queued_reverification,
)
from puzzlefarm_scheduler.admissions import Admissions
from puzzlefarm_scheduler.fair_share import Demand, FairShare
from puzzlefarm_scheduler.range_sizing import LATE_FACTOR, CheckCutter, JobCutter, planned_seconds
from puzzlefarm_scheduler.reminders import Reminders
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
from puzzlefarm_workers.transport.broker import PROVE, PROVE_RULES, Message, Sender, task_for

_MIN_PAUSE = 0.01
_MAX_PAUSE = 0.25
_GROWTH = 1.4
_ABOVE_ANY_JOB = inf
_MAX_AUDITS = 100
"""Audits wait while there is no second worker, so the oldest are dropped beyond this many."""


@dataclass(frozen=True)
class LocalScope:
    """Limits a scheduler to the worker that a command started, and to that command's own work."""

    worker: WorkerRow
    reverifications: Sequence[int] = ()
    serves_kept_jobs: bool = False

    def serves(self, job: Job) -> bool:
        return job.id == self.worker.job or (job.keep and self.serves_kept_jobs)


class Scheduler:
    """Schedules the standing farm or, given `local`, the work of one command."""

    def __init__(
        self, bank: Bank, settings: Settings, sender: Sender, local: LocalScope | None = None
    ) -> None:
        self._bank = bank
        self._settings = settings
        self._sender = sender
        self._local = local
        self._fair_share = FairShare()
        self.reminders = Reminders(settings.lease_seconds / 3)
        self._admissions = Admissions(self.reminders)
        self.pause = _MIN_PAUSE
        """Seconds to wait before the next round. The pause grows while there is nothing to send."""

    def make_round(self) -> bool:
        """Make one round, unless another scheduler is in the middle of one.

        Return True if it started a job or a re-verification, whose first ranges the next round will send.
        """
        started_at, self.pause = time.monotonic(), min(self.pause * _GROWTH, _MAX_PAUSE)
        with reclaim_and_load(self._bank) as snapshot:
            if snapshot is None:
                return False
            snapshot.drop(_ranges_to_drop(snapshot))
            plan = _RoundPlan(snapshot, self._settings, self.reminders, self._admissions, self._local)
            sent = self._assign(snapshot, plan)
        self.reminders.forget_unused()
        # Send only after the commit, so that a worker finds the range when its message arrives.
        queues = {worker.name: worker.queue for worker in snapshot.workers}
        messages = [Message(queues[one.worker], task_for(one.kind), (one.id, one.owner)) for one in sent]
        if messages := plan.messages + messages:
            self._sender.send(messages)
        patience = self._settings.lease_seconds
        started = [start_queued_job(self._bank, job.id, patience) for job in _jobs_to_start(plan.servable)]
        started += [start_queued_reverification(self._bank, one.id) for one in plan.ready_to_reverify]
        if any(started) or any(one.task in (PROVE, PROVE_RULES) for one in messages):
            self.pause = _MIN_PAUSE
        elif messages:
            # The pause converges so that about every second round has something to send. On a large farm
            # every round has, so a floor keeps the rounds from taking a whole core.
            shortest = max(_MIN_PAUSE, 2 * (time.monotonic() - started_at))
            self.pause = min(max(self.pause / _GROWTH**2, shortest), _MAX_PAUSE)
        return any(started)

    def _assign(self, snapshot: SchedulingSnapshot, plan: "_RoundPlan") -> list[SentRange]:
        """Give out ranges until every worker has enough queued, and record them as sent."""
        settings, queued = self._settings, self._settings.ranges_per_core - 1
        full_range = planned_seconds(sum(one.cores for one in snapshot.workers), settings)
        # A queue only has to last until the next round, so a large farm needs fewer of its longer ranges.
        per_core = 1 + queued * settings.range_seconds / full_range
        ranges = self._fair_share.share(plan.demands, snapshot.ranges, per_core)
        # A worker has time for the message to arrive, and to finish the ranges that are ahead of it.
        longest = max([LATE_FACTOR * full_range, *(one.time_limit for one in ranges)])
        return snapshot.send(ranges, settings.lease_seconds / 3 + queued * longest)


class _RoundPlan:
    """Works out from a snapshot what needs workers, what can start, and which other messages are due."""

    def __init__(
        self,
        snapshot: SchedulingSnapshot,
        settings: Settings,
        reminders: Reminders,
        admissions: Admissions,
        local: LocalScope | None,
    ) -> None:
        self.demands: list[Demand] = []
        self.messages: list[Message] = []
        self.servable: list[Job] = []
        self.ready_to_reverify: list[Reverification] = []
        self._snapshot, self._settings, self._reminders = snapshot, settings, reminders
        self._admissions = admissions
        self._workers = [
            one for one in snapshot.workers if (one.name == local.worker.name if local else not one.local)
        ]
        self._ranges: dict[tuple[str, int], list[RangeInfo]] = defaultdict(list)
        for one in snapshot.ranges:
            self._ranges[one.kind, one.owner].append(one)

        for report in snapshot.reports:
            if not local or local.serves(report.job):
                self._plan_job(report)
        for reverification in snapshot.reverifications:
            if reverification.fingerprint and (not local or reverification.id in local.reverifications):
                self._plan_reverification(reverification, reverification.fingerprint)

    def _plan_job(self, report: JobReport) -> None:
        job, snapshot = report.job, self._snapshot
        eligible = self._eligible_workers(job.signature, PROVE, job.id)
        if eligible and job.state in ACTIVE:
            self.servable.append(job)
        if eligible and job.state == JobState.RUNNING:
            ranges = self._ranges[RangeKind.GENERATE, job.id]
            proven = (one for one in snapshot.workers if snapshot.proofs.get((one.name, job.signature)))
            cores = sum(one.cores for one in proven)
            cutter = JobCutter(report, ranges, partial(snapshot.undone, job), cores, self._settings)
            self.demands.append(Demand(job.id, job.priority, ranges, eligible, cutter.next_range))
            can_wait = self._admission_can_wait(job, ranges, cutter)
            self.messages += self._admissions.messages(job, ranges, eligible, can_wait)
        for audit in self._ranges[RangeKind.AUDIT, job.id]:
            if audit.state == RangeState.WAITING:
                others = [worker for worker in eligible if worker.name != audit.author]
                give_once = partial(next, iter([audit]), None)
                self.demands.append(Demand((audit.kind, audit.id), _ABOVE_ANY_JOB, [], others, give_once))

    def _admission_can_wait(self, job: Job, ranges: Sequence[RangeInfo], cutter: JobCutter) -> bool:
        """Return whether more ranges will soon be staged, and nobody is waiting for the job's counts."""
        # A job for a count needs its latest counts to tell how many more seeds to cut.
        is_finishing = job.count is None and any(one.state != RangeState.STAGED for one in ranges)
        is_recent = job.seeds > 0 and self._snapshot.time - job.active_at < self._settings.admit_seconds
        return is_recent and (cutter.wants_more or is_finishing)

    def _plan_reverification(self, row: Reverification, fingerprint: str) -> None:
        eligible = self._eligible_workers(fingerprint, PROVE_RULES, row.id)
        if eligible and row.state == ReverificationState.RUNNING:
            ranges = [one for kind in KINDS for one in self._ranges[kind, row.id]]
            cutter = CheckCutter(row, ranges, sum(one.cores for one in eligible), self._settings)
            self.demands.append(Demand((KINDS, row.id), _ABOVE_ANY_JOB, ranges, eligible, cutter.next_range))
        elif eligible and all(
            one.state != ReverificationState.RUNNING
            for one in self._snapshot.reverifications
            if one.game == row.game
        ):
            self.ready_to_reverify.append(row)

    def _eligible_workers(self, signature: str, prove: str, owner: int) -> list[WorkerRow]:
        """Return the workers that have reproduced a signature, and ask those that have not tried yet."""
        proofs = self._snapshot.proofs
        for worker in self._workers:
            has_tried = (worker.name, signature) in proofs
            if not has_tried and self._reminders.is_due((worker.queue, signature)):
                # Every child must reproduce it before its first range, so let them all start at once.
                self.messages += [Message(worker.queue, prove, (owner,))] * worker.cores
        return [worker for worker in self._workers if proofs.get((worker.name, signature))]


def _ranges_to_drop(snapshot: SchedulingSnapshot) -> list[RangeInfo]:
    """Return the ranges whose job or re-verification has stopped, and the oldest audits over the limit."""
    running = [one.job for one in snapshot.reports if one.job.state == JobState.RUNNING]
    owners = {(RangeKind.GENERATE.value, job.id) for job in running}
    owners |= {(kind.value, one.id) for one in snapshot.reverifications for kind in KINDS}
    audits = [one for one in snapshot.ranges if one.kind == RangeKind.AUDIT]
    audits.sort(key=lambda one: one.id or 0)
    others = (one for one in snapshot.ranges if one.kind != RangeKind.AUDIT)
    orphans = [one for one in others if (one.kind, one.owner) not in owners]
    return orphans + audits[:-_MAX_AUDITS]


def _jobs_to_start(servable: Iterable[Job]) -> list[Job]:
    """Return each recipe's first job in line, if it is queued. A recipe's jobs run one at a time."""
    firsts: dict[tuple[str, str], Job] = {}
    for job in sorted(servable, key=place_in_line):
        firsts.setdefault((job.game, job.recipe), job)
    return [job for job in firsts.values() if job.state == JobState.QUEUED]
