"""Counts a job's seeds one by one, and decides when the job ends.

Admission calls `JobProgress.count` and then `JobProgress.ending` for each seed. The first rule that applies
ends the job:

1. The recipe has as many live puzzles as the quota asks for: done.
2. `MOST_CRASHES` seeds in a row crashed: failed.
3. No puzzle was made in the first `barren_tries` tries, not even an unwanted one: exhausted.
4. No seed is left: done if the job was for a span of seeds, and exhausted if it was for a count.
5. The recipe is dry, which means that the last `dry_window` seeds brought fewer than `dry_floor` gains:
   exhausted. A gain is an accepted puzzle or a replay (see `JobProgress.note_replay`). A search, which is a
   job with a filter, counts its matches here in place of its seeds.
6. The budget of seeds or of CPU time is spent: exhausted.

Every rule but the CPU budget counts seeds and tries, so a job ends on the same seed on any farm.
"""

from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

from puzzlefarm.engine import outcomes
from puzzlefarm.engine.filters import Miss
from puzzlefarm_storage.tables import Job, JobState

MOST_CRASHES = 20
_REPLAY_REACH = 200
"""A job counts as replaying for this many seeds after a replay."""


class Ending(NamedTuple):
    """The state in which a job stops, with the reason that users see."""

    state: JobState
    reason: str | None = None
    is_dry: bool = False


class JobProgress:
    """A job's counts as plain values, because a table row's attributes are too slow to set for each seed."""

    def __init__(self, job: Job, live: int) -> None:
        self.live = live + job.stock
        self._is_search = job.search is not None
        self._nearest = Miss(*job.nearest) if job.nearest else None
        self.seeds = job.seeds
        self.cpu_seconds = job.cpu_seconds
        self.outcomes = dict(job.outcomes)
        self._tries = sum(job.outcomes.values())
        self._made = outcomes.made(job.outcomes)
        self._gains = deque(job.last_gains, maxlen=job.dry_floor)
        self._crashed_seeds = list(job.crashed_seeds)
        self._replayed_at = job.replayed_at
        self._crash_streak = job.crash_streak
        self._count, self._seeds_due = job.count, job.seeds_due
        self._max_seeds, self._max_cpu = job.max_seeds, job.max_cpu
        self._dry_window, self._dry_floor = job.dry_window, job.dry_floor
        self._barren_tries = job.barren_tries

    def count(self, seed: int, rejections: Mapping[str, int], outcome: str | None, cpu_seconds: float) -> int:
        """Count one seed and return its number of tries. `outcome` is None if it made no puzzle."""
        self.seeds += 1
        self.cpu_seconds += cpu_seconds
        outcomes.add(self.outcomes, rejections)
        tries = sum(rejections.values())
        if outcome is not None:
            tries += 1
            self._made += 1
            self.outcomes[outcome] = self.outcomes.get(outcome, 0) + 1
            if outcome == outcomes.ACCEPTED:
                self.live += 1
                self._gains.append(self._position)
        elif outcomes.CRASHED in rejections:
            self._crashed_seeds = [*self._crashed_seeds, seed][-MOST_CRASHES:]
        self._crash_streak = self._crash_streak + 1 if outcomes.CRASHED in rejections else 0
        self._tries += tries
        return tries

    def count_misses(self, seeds: int, nearest: Miss, cpu_seconds: float) -> None:
        """Note that the result which was just counted stands for this many seeds, which all missed."""
        self.seeds += seeds - 1
        self.cpu_seconds += (seeds - 1) * cpu_seconds
        if nearest.is_nearer_than(self._nearest):
            self._nearest = nearest

    @property
    def _position(self) -> int:
        """How far the job is, in the unit in which it runs dry: matches for a search, and otherwise seeds."""
        return self._made if self._is_search else self.seeds

    def note_replay(self) -> None:
        """Record that the last seed remade a puzzle that it had banked before.

        The puzzle is a duplicate, but no sign that the recipe is running dry, so it counts as a gain.
        """
        self._gains.append(self._position)
        self._replayed_at = self._position

    @property
    def is_replaying(self) -> bool:
        """Whether a replay was recent. Nearby seeds were judged before, so they would bias the forecast."""
        return self._replayed_at is not None and self._position - self._replayed_at < _REPLAY_REACH

    def ending(self) -> Ending | None:
        """Return how the job ends at this seed, or None if it goes on."""
        if self._count is not None and self.live >= self._count:
            return Ending(JobState.DONE)
        if self._crash_streak >= MOST_CRASHES:
            return Ending(JobState.FAILED, f"{MOST_CRASHES} seeds in a row crashed. See the workers' logs.")
        if not self._made and self._tries >= self._barren_tries and outcomes.UNWANTED not in self.outcomes:
            return self._exhausted(f"Nothing was made in {self._tries:,} tries", "Loosen the recipe.")
        if self.seeds >= self._seeds_due:
            return Ending(JobState.DONE) if self._count is None else self._exhausted("No seed is left", "")
        if self._is_search and self._is_dry():
            return Ending(
                JobState.EXHAUSTED,
                f"The search has run dry: the last {self._dry_window:,} matches were all like puzzles that "
                "the bank holds. Loosen the filter, or choose a larger board.",
                is_dry=True,
            )
        if self._is_dry():
            gains = sum(gain > self.seeds - self._dry_window for gain in self._gains)
            return Ending(
                JobState.EXHAUSTED,
                f"The recipe has run dry: {gains} of the last {self._dry_window:,} seeds brought a new "
                "puzzle. A larger board or another recipe holds more.",
                is_dry=True,
            )
        if self._max_seeds is not None and self.seeds >= self._max_seeds:
            return self._exhausted(f"The budget of {self._max_seeds:,} seeds is spent", "Raise --max-seeds.")
        if self._max_cpu is not None and self.cpu_seconds >= self._max_cpu:
            return self._exhausted(f"The budget of {self._max_cpu:g} s of CPU is spent", "Raise --max-cpu.")
        return None

    def _is_dry(self) -> bool:
        if not self._dry_floor or self._position < self._dry_window:
            return False
        if len(self._gains) < self._dry_floor:
            # If more were accepted than are listed, `dry_floor` was raised and the list is too short to tell.
            return self.outcomes.get(outcomes.ACCEPTED, 0) <= len(self._gains)
        return self._gains[0] <= self._position - self._dry_window

    def _exhausted(self, cause: str, remedy: str) -> Ending:
        commonest = (
            None
            if self._made or outcomes.UNWANTED in self.outcomes
            else outcomes.commonest_rejection(self.outcomes)
        )
        rejection = f"; the commonest rejection was {commonest}" if commonest else ""
        return Ending(JobState.EXHAUSTED, f"{cause}{rejection}. {remedy}".strip())

    def save(self, job: Job) -> None:
        """Copy the counts back to the job's row."""
        job.seeds, job.cpu_seconds, job.outcomes = self.seeds, self.cpu_seconds, dict(self.outcomes)
        job.last_gains, job.crashed_seeds = list(self._gains), self._crashed_seeds
        job.nearest = list(self._nearest) if self._nearest else None
        job.crash_streak, job.replayed_at = self._crash_streak, self._replayed_at
