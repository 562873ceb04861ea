"""Admission: moves the results that workers have staged into the bank, in seed order.

Being alike is not transitive, so the order decides which puzzles stay. A fixed order gives the same bank on
any number of workers. The staged ranges at the front of the job are read and prepared with no lock held. A
range that is not staged yet holds up all later ones. Then one transaction locks the game, and does this:

1. Check that those ranges are still as they were read, and delete them.
2. Go through their seeds. `live_set` accepts each puzzle or refuses it as a duplicate or a lookalike, and
   `stop_rules` counts the seeds and says at which one the job ends. Seeds after the end are dropped.
3. Save the job's counts and the recipe's tally, and mark the counted seeds done.
4. Stop the job if a stop rule applied.

Nothing else adds to a job's counts or marks seeds done, so a seed counts exactly once.
"""

import time
from collections.abc import Iterator
from itertools import accumulate, chain, islice, takewhile
from math import exp
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select, update
from sqlmodel import col

from puzzlefarm.engine import outcomes
from puzzlefarm.engine.dedupe import Candidate
from puzzlefarm_jobs.generation.lifecycle import stop_job
from puzzlefarm_jobs.generation.live_set import AdmissionBatch, LiveSet
from puzzlefarm_jobs.generation.stop_rules import Ending, JobProgress
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries import fates
from puzzlefarm_storage.queries.curves import CurveKeeper, drop_stale_curve, mark_dry, save_curve
from puzzlefarm_storage.queries.done_seeds import mark_done
from puzzlefarm_storage.queries.puzzles import Origin
from puzzlefarm_storage.queries.ranges import TAKEN_BACK, ranges_of
from puzzlefarm_storage.queries.staging import Screened, Staged
from puzzlefarm_storage.queries.tallies import OF_ITS_RECIPE, Recent, count_range, extend_timeline
from puzzlefarm_storage.sql import Now
from puzzlefarm_storage.tables import Job, JobState, Range, RangeState, Tally

_MOST_RANGES, _MOST_BYTES = 500, 4_000_000
"""One transaction takes no more than this, so that others do not wait long for the game's lock."""
_AVERAGING_SEEDS = 1000
"""In a job's moving averages, its history weighs at most as much as this many seeds."""
_PACE_SECONDS = 10
"""The time constant with which a job's recent seeds and seconds decay."""
_FATES = {outcomes.ACCEPTED: fates.BANKED, outcomes.LOOKALIKE: fates.LOOKALIKE}

_JOB = select(Job, Tally, Now()).join(Tally, OF_ITS_RECIPE).where(col(Job.id) == bindparam("job"))
_IN_SEED_ORDER = (
    select(col(Range.id), col(Range.state), func.length(Range.staged).label("size"))
    .where(ranges_of(bindparam("job")))
    .order_by(col(Range.first))
    .limit(_MOST_RANGES + 1)
)
_THESE = col(Range.id).in_(bindparam("ids", expanding=True))
_STAGED = select(col(Range.id), col(Range.first), col(Range.last), col(Range.worker)).where(
    _THESE, col(Range.state) == RangeState.STAGED
)
_WITH_RESULTS = _STAGED.add_columns(col(Range.staged))
_DELETE = delete(Range).where(_THESE)


class _Ready(NamedTuple):
    """A staged range, unpacked."""

    id: int
    first: int
    last: int
    worker: str | None
    staged: Staged
    candidates: list[Candidate]
    origin: Origin


def admit_staged(bank: Bank, live_set: LiveSet, job_id: int) -> bool:
    """Admit as many ranges from the front of the job as fit in one transaction. Return True if more wait."""
    started = time.perf_counter()
    ready, has_more = _read_ready(bank, job_id)
    if not ready:
        return False
    unpacking, sample = time.perf_counter() - started, max(ready, key=lambda one: len(one.candidates))
    # A process warms up only once, so that is no part of what admission costs.
    live_set.warm_up(next(iter(sample.candidates), None), sample.staged.fingerprint)
    started = time.perf_counter()
    prepared = live_set.prepare([(candidate, one.origin) for one in ready for candidate in one.candidates])
    preparing = unpacking + time.perf_counter() - started
    judges = any(one.candidates or one.staged.screened for one in ready)
    with live_set.admission(judges) as admission, admission.session.no_autoflush:
        job, tally, db_time = admission.session.execute(_JOB, {"job": job_id}).one()
        if job.state != JobState.RUNNING:
            return False
        admission.expect_prepared(prepared, chain.from_iterable(one.staged.screened for one in ready))
        _admit(admission, job, tally, _take(admission, ready), db_time)
    _add_seconds(bank, job_id, time.perf_counter() - admission.locked_at, preparing)
    return has_more and job.state == JobState.RUNNING


def _read_ready(bank: Bank, job_id: int) -> tuple[list[_Ready], bool]:
    """Return the next staged ranges in seed order, and whether more are ready after them."""
    with bank.reading() as session:
        connection = session.connection()
        front = connection.execute(_IN_SEED_ORDER, {"job": job_id}).all()
        front = list(takewhile(lambda row: row.state == RangeState.STAGED, front))
        bytes_before = accumulate((row.size for row in front[: _MOST_RANGES - 1]), initial=0)
        ids = [row.id for row, size in zip(front, bytes_before, strict=False) if size < _MOST_BYTES]
        rows = {row.id: row for row in connection.execute(_WITH_RESULTS, {"ids": ids})} if ids else {}
    ready = []
    # A range may have been taken back between the two queries, and then it holds up the later ones.
    for range_id in takewhile(lambda one: one in rows, ids):
        _, first, last, worker, packed = rows[range_id]
        staged = Staged.unpack(packed)
        candidates = list(map(Candidate._make, staged.candidates))
        origin = (staged.fingerprint, job_id, worker)
        ready.append(_Ready(range_id, first, last, worker, staged, candidates, origin))
    return ready, len(ready) < len(front)


def _take(admission: AdmissionBatch, ready: list[_Ready]) -> list[_Ready]:
    """Delete and return the ranges up to the first that has changed, or whose screening no longer holds."""
    connection, epochs = admission.session.connection(), (None, admission.game_row.epoch)
    now_staged = set(map(tuple, connection.execute(_STAGED, {"ids": [one.id for one in ready]})))
    unchanged = list(takewhile(lambda one: (one.id, one.first, one.last, one.worker) in now_staged, ready))
    # A puzzle that was screened out may be like one that is no longer live, so its range is made again.
    if outdated := [one.id for one in unchanged if one.staged.epoch not in epochs]:
        connection.execute(update(Range).where(_THESE).values(staged=None, **TAKEN_BACK), {"ids": outdated})
    taken = list(takewhile(lambda one: one.staged.epoch in epochs, unchanged))
    connection.execute(_DELETE, {"ids": [one.id for one in taken]})
    return taken


def _admit(admission: AdmissionBatch, job: Job, tally: Tally, taken: list[_Ready], db_time: float) -> None:
    drop_stale_curve(tally, admission.game_row.epoch, job.signature)
    counts = _JobCounts(admission, job, tally)
    for one in taken:
        if not counts.ending:
            counts.admit(one)
    counts.save(db_time)
    for first, last in counts.spans:
        mark_done(admission.session, job.signature, first, last)
    if counts.ending:
        stop_job(admission.session, job, counts.ending, counts.live)


def _add_seconds(bank: Bank, job_id: int, locked: float, preparing: float) -> None:
    """Store an admission's time. That includes its commit, so it takes a transaction of its own."""
    added = (
        update(Job)
        .where(col(Job.id) == job_id)
        .values(
            admission_seconds=Job.admission_seconds + locked,
            admitter_seconds=Job.admitter_seconds + locked + preparing,
        )
    )
    with bank.writing() as session:
        session.connection().execute(added)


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

    def admit(self, ready: _Ready) -> None:
        """Admit and count one range's results, stopping at the seed that ends the job."""
        progress, staged, first = self._progress, ready.staged, ready.first
        verdicts = self._judge(ready)
        size, before, start = ready.last - first + 1, progress.seeds, 0
        while start < len(staged.fates) and not self.ending:
            entries = slice(start, min(start + progress.safe_entries(staged), len(staged.fates)))
            judged = "".join(islice(verdicts, entries.stop - start))
            seed = first + progress.seeds - before
            self._curve.count(progress.count(staged, entries, judged, seed, staged.cpu_seconds / size))
            self._recent.count(staged.tries[entries], judged)
            self.ending, start = progress.ending(), entries.stop
        seeds = progress.seeds - before
        if self.spans and self.spans[-1][1] == first - 1:
            first = self.spans.pop()[0]
        self.spans.append((first, ready.first + seeds - 1))
        count_range(self._admission.game_row, staged.wall_seconds)
        self._wall_seconds += staged.wall_seconds * seeds / size

    def _judge(self, ready: _Ready) -> Iterator[str]:
        """Yield each entry's final fate. A candidate is judged only when its fate is asked for."""
        admit, seed_of, held = self._admission.admit, self._admission.seed_of, self._admission.held
        candidates, screened = iter(ready.candidates), iter(ready.staged.screened)
        for fate in ready.staged.fates:
            if fate == fates.CANDIDATE:
                candidate = next(candidates)
                yield _FATES.get(admit(candidate, ready.origin)) or self._fate_of_duplicate(candidate)
            elif fate == fates.SCREENED:
                values = next(screened)
                if values[0] in held:
                    yield self._fate_of_duplicate(Screened._make(values))
                else:
                    yield fates.DUPLICATE if values[0] in seed_of else fates.LOOKALIKE
            else:
                yield fate

    def _fate_of_duplicate(self, puzzle: Candidate | Screened) -> str:
        recipe = self._admission.banked_before_as(puzzle, self._job.recipe)
        if recipe is None:
            return fates.DUPLICATE
        return fates.REPLAY if self._job.search or recipe == self._job.recipe else fates.FOUND_BY_SEARCH

    def save(self, db_time: float) -> None:
        """Write the counts, moving averages, curve and timeline to the job and its tally."""
        job, tally, progress = self._job, self._tally, self._progress
        seeds, cpu_seconds = progress.seeds - job.seeds, progress.cpu_seconds - job.cpu_seconds
        if not seeds:
            return
        weight = seeds / (seeds + min(job.seeds, _AVERAGING_SEEDS))
        job.gain += weight * ((progress.live - tally.live - job.stock) / seeds - job.gain)
        if cpu_seconds:
            job.seed_seconds += weight * (cpu_seconds / seeds - job.seed_seconds)
            job.seed_wall_seconds += weight * (self._wall_seconds / seeds - job.seed_wall_seconds)
        job.wall_seconds += self._wall_seconds
        fading = exp(min(0, job.active_at - db_time) / _PACE_SECONDS)
        job.recent_seeds = job.recent_seeds * fading + seeds
        job.recent_seconds = job.recent_seconds * fading + db_time - job.active_at
        tally.outcomes = tally.outcomes | {
            outcome: tally.outcomes.get(outcome, 0) + count - job.outcomes.get(outcome, 0)
            for outcome, count in progress.outcomes.items()
        }
        tally.recent = self._recent.stored()
        save_curve(tally, self._curve.points, self._admission.game_row.epoch, job.signature)
        if self.ending and self.ending.is_dry:
            mark_dry(tally, job.dry_floor / job.dry_window)
        # The job may have had no worker for most of the elapsed time, so cap it at the ranges' own time.
        extend_timeline(tally, db_time, max(0, min(db_time - job.active_at, self._wall_seconds)))
        job.active_at = db_time
        tally.cpu_seconds += cpu_seconds
        progress.save(job)
