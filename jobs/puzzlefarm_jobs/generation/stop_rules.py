"""A job's counts, seed by seed, and the rules that end it.

All but the CPU budget are counted in seeds and tries, so a job ends on the same seed on any farm.
"""

from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

from puzzlefarm.engine import outcomes
from puzzlefarm_storage.tables import Job, JobState

MOST_CRASHES = 20
_REPLAY_REACH = 200


class Ending(NamedTuple):
    state: JobState
    reason: str | None = None
    is_dry: bool = False


class JobProgress:
    """Works on plain values, since attributes of a table's row are too slow to set for each seed."""

    def __init__(self, job: Job, live: int) -> None:
        self.live = live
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
        """Count one seed, whose puzzle had `outcome` if it made one. Returns its number of tries."""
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
                self._gains.append(self.seeds)
        elif outcomes.CRASHED in rejections:
            self._crashed_seeds = [*self._crashed_seeds, seed][-MOST_CRASHES:]
        self._crash_streak = self._crash_streak + 1 if outcomes.CRASHED in rejections else 0
        self._tries += tries
        return tries

    def note_replay(self) -> None:
        """The last seed made a puzzle that it had banked before. That is no sign of running dry."""
        self._gains.append(self.seeds)
        self._replayed_at = self.seeds

    @property
    def is_replaying(self) -> bool:
        """Seeds among replays were judged before, so they are no fair sample of what is left."""
        return self._replayed_at is not None and self.seeds - self._replayed_at < _REPLAY_REACH

    def ending(self) -> Ending | None:
        if self._count is not None and self.live >= self._count:
            return Ending(JobState.DONE)
        if self._crash_streak >= MOST_CRASHES:
            return Ending(JobState.FAILED, f"{MOST_CRASHES} seeds in a row crashed. See the workers' logs.")
        if not self._made and self._tries >= self._barren_tries:
            return self._exhausted(f"Nothing was made in {self._tries:,} tries", "Loosen the recipe.")
        if self.seeds >= self._seeds_due:
            return Ending(JobState.DONE) if self._count is None else self._exhausted("No seed is left", "")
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
        if not self._dry_floor or self.seeds < self._dry_window:
            return False
        if len(self._gains) < self._dry_floor:
            # If more were accepted than are listed, `dry_floor` was raised and the list is too short to tell.
            return self.outcomes.get(outcomes.ACCEPTED, 0) <= len(self._gains)
        return self._gains[0] <= self.seeds - self._dry_window

    def _exhausted(self, cause: str, remedy: str) -> Ending:
        commonest = None if self._made else outcomes.commonest_rejection(self.outcomes)
        rejection = f"; the commonest rejection was {commonest}" if commonest else ""
        return Ending(JobState.EXHAUSTED, f"{cause}{rejection}. {remedy}".strip())

    def save(self, job: Job) -> None:
        job.seeds, job.cpu_seconds, job.outcomes = self.seeds, self.cpu_seconds, dict(self.outcomes)
        job.last_gains, job.crashed_seeds = list(self._gains), self._crashed_seeds
        job.crash_streak, job.replayed_at = self._crash_streak, self._replayed_at
