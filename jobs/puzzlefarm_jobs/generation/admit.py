"""Admission: moves the results that workers have staged into the bank, in seed order.

Being alike is not transitive, so the order decides which puzzles stay. A fixed order gives the same bank on
any number of workers. Each transaction holds the game's lock and does this:

1. Delete the staged ranges at the front of the job. A range that is not staged yet holds up all later ones.
2. Go through their seeds. `live_set` accepts each puzzle or refuses it as a duplicate or a lookalike, and
   `stop_rules` counts the seed and says whether the job ends there. Seeds after the end are dropped.
3. Save the job's counts and the recipe's tally, and mark the counted seeds done.
4. Stop the job if a stop rule applied.

Nothing else adds to a job's counts or marks seeds done, so a seed counts exactly once.
"""

from collections.abc import Sequence
from itertools import takewhile
from math import exp

from sqlalchemy import Row as Values
from sqlalchemy import bindparam, delete, select
from sqlmodel import Session, col

from puzzlefarm.engine.dedupe import Candidate
from puzzlefarm.engine.filters import Miss
from puzzlefarm.engine.outcomes import ACCEPTED, DUPLICATE
from puzzlefarm_jobs.generation.lifecycle import stop_job
from puzzlefarm_jobs.generation.live_set import AdmissionBatch, LiveSet
from puzzlefarm_jobs.generation.stop_rules import Ending, JobProgress
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.curves import CurveKeeper, drop_stale_curve, mark_dry, save_curve
from puzzlefarm_storage.queries.done_seeds import mark_done
from puzzlefarm_storage.queries.ranges import ranges_of
from puzzlefarm_storage.queries.staging import Staged, seeds_in
from puzzlefarm_storage.queries.tallies import Recent, count_range, extend_timeline, tally_of
from puzzlefarm_storage.sql import now
from puzzlefarm_storage.tables import Job, JobState, Range, RangeState, Tally

_SEEDS_PER_TRANSACTION = 4000
_AVERAGING_SEEDS = 1000
"""In a job's moving averages, its history weighs at most as much as this many seeds."""
_PACE_SECONDS = 10
"""The time constant with which a job's recent seeds and seconds decay."""

_Span = Values[int, str, int, int]
_IN_SEED_ORDER = (
    select(col(Range.id), col(Range.state), col(Range.first), col(Range.last))
    .where(ranges_of(bindparam("job")))
    .order_by(col(Range.first))
)
_THESE = col(Range.id).in_(bindparam("ids", expanding=True))
_TAKE = delete(Range).where(_THESE).returning(col(Range.first), col(Range.worker), col(Range.staged))


def admit_staged(bank: Bank, live_set: LiveSet, job_id: int) -> None:
    """Admit every staged range of the job that has no unfinished range before it."""
    with bank.reading() as session:
        more = bool(_ready(session, job_id))
    while more:
        with live_set.admission() as admission:
            more = _admit_some(admission, job_id)


def _ready(session: Session, job_id: int) -> list[_Span]:
    """Return the staged ranges at the front of the job, in seed order."""
    rows = session.connection().execute(_IN_SEED_ORDER, {"job": job_id}).all()
    return list(takewhile(lambda row: row.state == RangeState.STAGED, rows))


def _admit_some(admission: AdmissionBatch, job_id: int) -> bool:
    """Admit as many ranges as fit in one transaction. Return True if more are ready."""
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
    """Collects the changes that one transaction makes to a job and its tally."""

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
        """The recipe's live puzzles, including those that the tally gets only when the admission is saved."""
        return self._progress.live

    def admit(self, first: int, worker: str | None, staged: Staged) -> None:
        """Admit and count one range's results, stopping at the seed that ends the job."""
        admission, progress = self._admission, self._progress
        candidates = [Candidate._make(result[1]) if result[1] else None for result in staged.results]
        admission.expect([candidate.duplicate_key for candidate in candidates if candidate])
        origin = (staged.fingerprint, self._job.id, worker)
        cpu_seconds = staged.cpu_seconds / seeds_in(staged.results)
        seed = first - 1
        for result, candidate in zip(staged.results, candidates, strict=True):
            seed += 1
            outcome = admission.admit(candidate, origin) if candidate else None
            tries = progress.count(seed, result[0], outcome, cpu_seconds)
            if len(result) > 2:
                seed += result[2] - 1
                progress.count_misses(result[2], Miss(*result[3]), cpu_seconds)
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
        """Write the counts, moving averages, curve and timeline to the job and its tally."""
        job, tally, progress = self._job, self._tally, self._progress
        seeds, cpu_seconds = progress.seeds - job.seeds, progress.cpu_seconds - job.cpu_seconds
        if not seeds:
            return
        weight = seeds / (seeds + min(job.seeds, _AVERAGING_SEEDS))
        job.gain += weight * ((progress.live - tally.live - job.stock) / seeds - job.gain)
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
