"""Admits a job's staged ranges in seed order. Nothing else adds to a job's counts or marks seeds done."""

from collections.abc import Sequence
from itertools import takewhile
from math import exp

from sqlalchemy import Row as Values
from sqlalchemy import bindparam, delete, select
from sqlmodel import Session, col

from puzzlefarm.engine.dedupe import Candidate
from puzzlefarm.engine.outcomes import ACCEPTED, DUPLICATE
from puzzlefarm_jobs.generation.lifecycle import stop_job
from puzzlefarm_jobs.generation.live_set import AdmissionBatch, LiveSet
from puzzlefarm_jobs.generation.stop_rules import Ending, JobProgress
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.curves import CurveKeeper, drop_stale_curve, mark_dry, save_curve
from puzzlefarm_storage.queries.done_seeds import mark_done
from puzzlefarm_storage.queries.ranges import ranges_of
from puzzlefarm_storage.queries.staging import Staged
from puzzlefarm_storage.queries.tallies import Recent, count_range, extend_timeline, tally_of
from puzzlefarm_storage.sql import now
from puzzlefarm_storage.tables import Job, JobState, Range, RangeState, Tally

_SEEDS_PER_TRANSACTION = 4000
_AVERAGING_SEEDS = 1000
_PACE_SECONDS = 10

_Span = Values[int, str, int, int]
_IN_SEED_ORDER = (
    select(col(Range.id), col(Range.state), col(Range.first), col(Range.last))
    .where(ranges_of(bindparam("job")))
    .order_by(col(Range.first))
)
_THESE = col(Range.id).in_(bindparam("ids", expanding=True))
_TAKE = delete(Range).where(_THESE).returning(col(Range.first), col(Range.worker), col(Range.staged))


def admit_staged(bank: Bank, live_set: LiveSet, job_id: int) -> None:
    """Admit all the ranges that have no unfinished one before them."""
    with bank.reading() as session:
        more = bool(_ready(session, job_id))
    while more:
        with live_set.admission() as admission:
            more = _admit_some(admission, job_id)


def _ready(session: Session, job_id: int) -> list[_Span]:
    rows = session.connection().execute(_IN_SEED_ORDER, {"job": job_id}).all()
    return list(takewhile(lambda row: row.state == RangeState.STAGED, rows))


def _admit_some(admission: AdmissionBatch, job_id: int) -> bool:
    """One transaction's worth. True if more is ready."""
    session = admission.session
    ready = _ready(session, job_id)
    job = session.get(Job, job_id) if ready else None
    if job is None or job.state != JobState.RUNNING:
        return False
    ids = _ids_for_one_transaction(ready)
    taken = sorted(session.connection().execute(_TAKE, {"ids": ids}), key=lambda row: row.first)
    tally = tally_of(session, job.game, job.recipe)
    drop_stale_curve(tally, admission.game_row.epoch, job.signature)
    with session.no_autoflush:
        counts = _JobCounts(admission, job, tally)
        for first, worker, packed in taken:
            if packed and not counts.ending:
                counts.admit(first, worker, Staged.unpack(packed))
        counts.save()
    for first, last in counts.spans:
        mark_done(session, job.signature, first, last)
    if counts.ending:
        stop_job(session, job, counts.ending, counts.live)
    return not counts.ending and len(ids) < len(ready)


def _ids_for_one_transaction(ready: Sequence[_Span]) -> list[int]:
    ids, seeds = [], 0
    for row in ready:
        if seeds >= _SEEDS_PER_TRANSACTION:
            break
        ids.append(row.id)
        seeds += row.last - row.first + 1
    return ids


class _JobCounts:
    """The counts of the ranges that one transaction admits."""

    def __init__(self, admission: AdmissionBatch, job: Job, tally: Tally) -> None:
        self._admission, self._job, self._tally = admission, job, tally
        self._progress = JobProgress(job, tally.live)
        self._recent = Recent(tally.recent)
        self._curve = CurveKeeper(tally)
        self.ending: Ending | None = self._progress.ending()
        self.spans: list[tuple[int, int]] = []
        self._wall_seconds = 0.0

    @property
    def live(self) -> int:
        """With this counts's puzzles, which the tally gets only when the intake is saved."""
        return self._progress.live

    def admit(self, first: int, worker: str | None, staged: Staged) -> None:
        admission, progress = self._admission, self._progress
        candidates = [Candidate._make(values) if values else None for _, values in staged.results]
        admission.expect([candidate.duplicate_key for candidate in candidates if candidate])
        origin = (staged.fingerprint, self._job.id, worker)
        cpu_seconds = staged.cpu_seconds / len(candidates)
        seed = first - 1
        for (rejections, _), candidate in zip(staged.results, candidates, strict=True):
            seed += 1
            outcome = admission.admit(candidate, origin) if candidate else None
            tries = progress.count(seed, rejections, outcome, cpu_seconds)
            if candidate and outcome == DUPLICATE and admission.is_replay(candidate):
                progress.note_replay()
            self._recent.count(tries, outcome is not None, outcome == ACCEPTED)
            if outcome and not progress.is_replaying:
                self._curve.count(outcome == ACCEPTED)
            if ending := progress.ending():
                self.ending = ending
                break
        if self.spans and self.spans[-1][1] == first - 1:
            first = self.spans.pop()[0]
        self.spans.append((first, seed))
        count_range(admission.game_row, staged.wall_seconds)
        self._wall_seconds += staged.wall_seconds

    def save(self) -> None:
        job, tally, progress = self._job, self._tally, self._progress
        seeds, cpu_seconds = progress.seeds - job.seeds, progress.cpu_seconds - job.cpu_seconds
        if not seeds:
            return
        weight = seeds / (seeds + min(job.seeds, _AVERAGING_SEEDS))
        job.gain += weight * ((progress.live - tally.live) / seeds - job.gain)
        if cpu_seconds:
            job.seed_seconds += weight * (cpu_seconds / seeds - job.seed_seconds)
        time = now(self._admission.session)
        fading = exp(min(0, job.active_at - time) / _PACE_SECONDS)
        job.recent_seeds = job.recent_seeds * fading + seeds
        job.recent_seconds = job.recent_seconds * fading + time - job.active_at
        tally.outcomes = tally.outcomes | {
            outcome: tally.outcomes.get(outcome, 0) + count - job.outcomes.get(outcome, 0)
            for outcome, count in progress.outcomes.items()
        }
        tally.recent = self._recent.stored()
        save_curve(tally, self._curve.points, self._admission.game_row.epoch, job.signature)
        if self.ending and self.ending.is_dry:
            mark_dry(tally, job.dry_floor / job.dry_window)
        # The job may have had no worker for most of the elapsed time, so cap it at the ranges' own time.
        extend_timeline(tally, time, max(0, min(time - job.active_at, self._wall_seconds)))
        job.active_at = time
        tally.cpu_seconds += cpu_seconds
        progress.save(job)
