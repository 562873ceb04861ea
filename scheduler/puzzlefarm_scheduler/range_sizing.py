"""Cuts jobs and re-verifications into ranges, by the time that a seed takes and the size of the farm."""

from collections.abc import Callable
from math import ceil

from puzzlefarm.seeds import SEED_LIMIT
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.reports.jobs import JobReport
from puzzlefarm_jobs.scheduling import RangeInfo
from puzzlefarm_storage.tables import RangeKind, RangeState, Reverification

LATE_FACTOR = 2
"""A range that has taken this many times as long as planned is handed in as far as it got."""
_CORES_AT_FULL_RATE = 128
"""A farm with more cores gets longer ranges and not more of them, as each one costs the database the same."""
_LONGEST_FACTOR = 8
"""Longer ranges would fill the staging area, and delay a worker that is told to leave."""
_MIN_RANGE_SHARE = 0.03
"""The shortest range, as a share of `range_seconds`. Delivering a shorter one costs more than it saves."""
_PEAK_RATE_FACTOR = 3
"""At the end of a job, a large farm may get this many times as many ranges a second as usual."""
_MIN_CHECKS = 16
_BACKLOG_FACTOR = 4
"""A job may have this many times as many ranges as its workers can hold, and more for a lost worker."""
_MOST_PUZZLES_UNDER_WAY = 1_000_000
"""This bounds what is staged in the database when workers make puzzles faster than admission takes them."""


def planned_seconds(cores: int, settings: Settings) -> float:
    """Return how long a full range should take on a farm of this size."""
    return settings.range_seconds * min(max(1, cores / _CORES_AT_FULL_RATE), _LONGEST_FACTOR)


class _Waiting:
    """The ranges that were lost or handed back. A long one goes out in pieces, so that cores can share it."""

    def __init__(self, ranges: list[RangeInfo]) -> None:
        self._ranges = [one for one in reversed(ranges) if one.state == RangeState.WAITING]
        self.size = sum(one.size for one in self._ranges)

    def take(self, size: int) -> RangeInfo | None:
        """Return the lowest range, or split its first `size` items off."""
        if not self._ranges:
            return None
        lowest = self._ranges[-1]
        if lowest.size <= size:
            return self._ranges.pop()
        lowest.first += size
        return RangeInfo(lowest.kind, lowest.owner, lowest.first - size, lowest.first - 1)


class JobCutter:
    """Supplies one job's ranges during a round, lowest seeds first: waiting ranges, then new ones."""

    def __init__(
        self,
        report: JobReport,
        ranges: list[RangeInfo],
        undone_from: Callable[[int], list[range]],
        cores: int,
        settings: Settings,
    ) -> None:
        self._job = job = report.job
        self._undone_from = undone_from
        self._cores = cores
        self._waiting = _Waiting(ranges)
        self._first_uncut = ranges[-1].last + 1 if ranges else job.first
        self._gaps: list[range] | None = None

        seconds = planned_seconds(cores, settings)
        self._seed_seconds, self._shortest_limit = max(job.seed_wall_seconds, 1e-7), settings.range_seconds
        # Limits on puzzles become limits on seeds. A search stages only its matches.
        seeds_each = max(1, job.seeds // (report.made + 1)) if job.search else 1
        self._max_size = max(1, min(settings.range_seeds * seeds_each, round(seconds / self._seed_seconds)))
        shortest = max(_MIN_RANGE_SHARE, cores / (_PEAK_RATE_FACTOR * _CORES_AT_FULL_RATE))
        self._min_size = ceil(shortest * settings.range_seconds / self._seed_seconds)

        # Ranges are admitted in order, so they pile up behind one that is slow or lost. There is room for the
        # other workers to go on until a lost range has been taken back and made again.
        backlog = _BACKLOG_FACTOR * settings.ranges_per_core + 2 * settings.lease_seconds / seconds
        self._room = round(cores * backlog) - len(ranges)
        under_way = sum(one.size for one in ranges)
        self._wanted = max(1, ceil(report.seeds_left)) - under_way
        # Admission cannot stop in the middle of a search's misses, so no range may cross the budget.
        budget = (job.max_seeds or SEED_LIMIT) - job.seeds
        self._allowed = min(budget, _MOST_PUZZLES_UNDER_WAY * seeds_each) - under_way

    @property
    def wants_more(self) -> bool:
        """Whether it would cut new ranges before any more are admitted."""
        return min(self._room, self._wanted, self._allowed) > 0

    def next_range(self) -> RangeInfo | None:
        """Return the next range to send, or None if the job needs no more for now."""
        # Ranges shrink towards the end, so that all cores finish together.
        left = max(0, self._wanted) + self._waiting.size
        size = min(self._max_size, max(self._min_size, -(-left // self._cores)))
        if found := self._waiting.take(size) or self._cut(size):
            found.time_limit = LATE_FACTOR * max(found.size * self._seed_seconds, self._shortest_limit)
        return found

    def _cut(self, size: int) -> RangeInfo | None:
        if not self.wants_more:
            return None
        if self._gaps is None:
            self._gaps = self._undone_from(self._first_uncut)[::-1]
        if not self._gaps:
            return None
        gap, size = self._gaps.pop(), min(size, self._allowed)
        seeds = gap[:size]
        if rest := gap[size:]:
            self._gaps.append(rest)
        self._room -= 1
        self._wanted -= len(seeds)
        self._allowed -= len(seeds)
        return RangeInfo(RangeKind.GENERATE, self._job.id, seeds[0], seeds[-1])


class CheckCutter:
    """Supplies a re-verification's ranges: spans of puzzle numbers, and at last the one that finalizes.

    Checks need no order, so a range that turns out too long holds nothing up. Its rest is shared out again.
    """

    def __init__(self, row: Reverification, ranges: list[RangeInfo], cores: int, settings: Settings) -> None:
        self._row = row
        self._waiting = _Waiting(ranges)
        self._has_ranges = bool(ranges)
        share = -(-(row.last - row.cut_to + self._waiting.size) // cores)
        self._size = min(settings.range_seeds, max(_MIN_CHECKS, share))
        self._time_limit = LATE_FACTOR * planned_seconds(cores, settings)

    def next_range(self) -> RangeInfo | None:
        """Return the next range to send, or None. Finalizing waits until no other range is left."""
        had_ranges, self._has_ranges = self._has_ranges, True
        if found := self._waiting.take(self._size) or self._cut():
            found.time_limit = self._time_limit
        return found if found or had_ranges else RangeInfo(RangeKind.SETTLE, self._row.id, 0, 0)

    def _cut(self) -> RangeInfo | None:
        row = self._row
        if row.cut_to >= row.last:
            return None
        # The scheduler's transaction saves `cut_to` together with the new range.
        first, row.cut_to = row.cut_to + 1, min(row.cut_to + self._size, row.last)
        return RangeInfo(RangeKind.CHECK, row.id, first, row.cut_to)
