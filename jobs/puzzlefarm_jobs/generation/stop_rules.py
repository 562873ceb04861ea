"""Counts a job's seeds, and decides when the job ends.

Admission asks `JobProgress.safe_entries` how far it can go before a rule could apply, counts that far at
once, and then asks `JobProgress.ending`. The first rule that applies ends the job:

1. The recipe has as many live puzzles as the quota asks for: done.
2. `MOST_CRASHES` seeds in a row crashed: failed.
3. No puzzle was made in the first `barren_tries` tries, not even an unwanted one: exhausted.
4. No seed is left: done if the job was for a span of seeds, and exhausted if it was for a count.
5. The recipe is dry, which means that the last `dry_window` seeds brought fewer than `dry_floor` gains:
   exhausted. A gain is an accepted puzzle or a replay, in which a seed remakes what it had banked before. A
   search, which is a job with a filter, counts its matches here in place of its seeds.
6. The budget of seeds or of CPU time is spent: exhausted.

Every rule but the CPU budget counts seeds and tries, so a job ends on the same seed on any farm.
"""

import re
from collections import deque
from math import ceil
from typing import NamedTuple

from puzzlefarm.engine import outcomes
from puzzlefarm.engine.filters import Miss
from puzzlefarm_storage.queries import fates
from puzzlefarm_storage.queries.staging import Staged
from puzzlefarm_storage.tables import Job, JobState

MOST_CRASHES = 20
_REPLAY_REACH = 200
"""Seeds this near after a replay were judged before, so they would bias the forecast and are left out."""
_GAIN = re.compile(f"[{fates.BANKED}{fates.REPLAY}{fates.FOUND_BY_SEARCH}]")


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

    def safe_entries(self, staged: Staged) -> int:
        """Return how many of a range's entries can be counted at once, so that only the last can end the job.

        An entry is one seed, or a run of a search's misses, and it brings one puzzle at most.
        """
        if outcomes.CRASHED in staged.rejections or self._is_barren_so_far:
            return 1
        limits = [self._seeds_due - self.seeds]
        if self._count is not None:
            limits.append(self._count - self.live)
        if self._dry_floor:
            oldest_gain = self._gains[0] if len(self._gains) == self._dry_floor else 0
            limits.append(oldest_gain + self._dry_window - self._position)
        if self._max_seeds is not None:
            limits.append(self._max_seeds - self.seeds)
        if self._max_cpu is not None and staged.cpu_seconds:
            ranges_left = min(1, (self._max_cpu - self.cpu_seconds) / staged.cpu_seconds)
            limits.append(ceil(ranges_left * len(staged.fates)))
        return max(1, min(limits))

    def count(self, staged: Staged, entries: slice, judged: str, first_seed: int, seed_seconds: float) -> str:
        """Count some entries, whose fates are `judged`. Return the fates that the forecast should see."""
        sound = judged.replace(fates.NO_PUZZLE, "")
        fresh = self._count_gains(sound if self._is_search else judged)
        seeds, banked = sum(staged.seeds[entries]), sound.count(fates.BANKED)
        counts = {outcome: sum(column[entries]) for outcome, column in staged.rejections.items()}
        counts |= {outcomes.ACCEPTED: banked, outcomes.LOOKALIKE: sound.count(fates.LOOKALIKE)}
        counts[outcomes.DUPLICATE] = len(sound) - banked - counts[outcomes.LOOKALIKE]
        outcomes.add(self.outcomes, {outcome: count for outcome, count in counts.items() if count})
        self.seeds += seeds
        self.cpu_seconds += seeds * seed_seconds
        self.live += banked
        self._made += len(sound)
        self._tries += sum(counts.values())
        if counts.get(outcomes.CRASHED):
            self._crashed_seeds = [*self._crashed_seeds, first_seed][-MOST_CRASHES:]
        self._crash_streak = self._crash_streak + 1 if counts.get(outcomes.CRASHED) else 0
        for miss in map(Miss._make, filter(None, staged.misses[entries])):
            if miss.is_nearer_than(self._nearest):
                self._nearest = miss
        return fresh

    def _count_gains(self, steps: str) -> str:
        """Note the gains among the fates of the next positions, and return those far from any replay."""
        start = self._position
        self._gains.extend(start + gain.end() for gain in _GAIN.finditer(steps))
        near = 0 if self._replayed_at is None else max(0, self._replayed_at + _REPLAY_REACH - 1 - start)
        before, *after_replays = steps.split(fates.REPLAY)
        if after_replays:
            self._replayed_at = start + steps.rindex(fates.REPLAY) + 1
        far = before[near:] + "".join(stretch[_REPLAY_REACH - 1 :] for stretch in after_replays)
        return far.replace(fates.NO_PUZZLE, "").replace(fates.FOUND_BY_SEARCH, "")

    @property
    def _position(self) -> int:
        """How far the job is, in the unit in which it runs dry: matches for a search, and otherwise seeds."""
        return self._made if self._is_search else self.seeds

    @property
    def _is_barren_so_far(self) -> bool:
        return not self._made and outcomes.UNWANTED not in self.outcomes

    def ending(self) -> Ending | None:
        """Return how the job ends at this seed, or None if it goes on."""
        if self._count is not None and self.live >= self._count:
            return Ending(JobState.DONE)
        if self._crash_streak >= MOST_CRASHES:
            return Ending(JobState.FAILED, f"{MOST_CRASHES} seeds in a row crashed. See the workers' logs.")
        if self._is_barren_so_far and self._tries >= self._barren_tries:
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
        commonest = outcomes.commonest_rejection(self.outcomes) if self._is_barren_so_far else None
        rejection = f"; the commonest rejection was {commonest}" if commonest else ""
        return Ending(JobState.EXHAUSTED, f"{cause}{rejection}. {remedy}".strip())

    def save(self, job: Job) -> None:
        """Copy the counts back to the job's row."""
        job.seeds, job.cpu_seconds, job.outcomes = self.seeds, self.cpu_seconds, dict(self.outcomes)
        job.last_gains, job.crashed_seeds = list(self._gains), self._crashed_seeds
        job.nearest = list(self._nearest) if self._nearest else None
        job.crash_streak, job.replayed_at = self._crash_streak, self._replayed_at
