"""Cuts jobs and re-verifications into ranges. A job's ranges are sized by the measured cost of a seed."""

from collections.abc import Callable
from math import ceil

from puzzlefarm.seeds import SEED_LIMIT
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.reports.jobs import JobReport
from puzzlefarm_jobs.scheduling import RangeInfo
from puzzlefarm_storage.tables import RangeKind, RangeState, Reverification

_MIN_RANGE_SHARE = 0.03
"""The shortest range, as a share of `range_seconds`.

Delivering a shorter one would cost more than the seeds that it saves.
"""
_BACKLOG_FACTOR = 4
"""A job may have this many times as many ranges, staged ones included, as its workers can hold."""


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
        self._waiting = [one for one in reversed(ranges) if one.state == RangeState.WAITING]
        self._first_uncut = ranges[-1].last + 1 if ranges else job.first
        self._gaps: list[range] | None = None
        # Ranges are admitted in order, so without a limit they would pile up behind a slow one.
        self._room = _BACKLOG_FACTOR * cores * settings.ranges_per_core - len(ranges)

        seed_seconds = max(job.seed_seconds, 1e-7)
        # `range_seeds` limits the puzzles that a range stages, and a search stages only its matches.
        most_seeds = settings.range_seeds * (max(1, job.seeds // (report.made + 1)) if job.search else 1)
        self._max_size = max(1, min(most_seeds, round(settings.range_seconds / seed_seconds)))
        self._min_size = ceil(_MIN_RANGE_SHARE * settings.range_seconds / seed_seconds)
        under_way = sum(one.last - one.first + 1 for one in ranges)
        self._wanted = max(1, ceil(report.seeds_left)) - under_way
        # Admission cannot stop in the middle of a search's misses, so no range may cross the budget.
        self._budget = (job.max_seeds or SEED_LIMIT) - job.seeds - under_way

    def next_range(self) -> RangeInfo | None:
        """Return the next range to send, or None if the job needs no more for now."""
        if self._waiting:
            return self._waiting.pop()
        if min(self._room, self._wanted, self._budget) <= 0:
            return None
        if self._gaps is None:
            self._gaps = self._undone_from(self._first_uncut)[::-1]
        if not self._gaps:
            return None
        # Ranges shrink towards the end, so that all cores finish together.
        size = min(self._max_size, self._budget, max(self._min_size, -(-self._wanted // self._cores)))
        gap = self._gaps.pop()
        seeds = gap[:size]
        if rest := gap[size:]:
            self._gaps.append(rest)
        self._room -= 1
        self._wanted -= len(seeds)
        self._budget -= len(seeds)
        return RangeInfo(RangeKind.GENERATE, self._job.id, seeds[0], seeds[-1])


class CheckCutter:
    """Supplies a re-verification's ranges: spans of puzzle numbers, and at last the one that finalizes."""

    def __init__(self, reverification: Reverification, ranges: list[RangeInfo], settings: Settings) -> None:
        self._row = reverification
        self._size = settings.range_seeds
        self._waiting = [one for one in reversed(ranges) if one.state == RangeState.WAITING]
        self._has_ranges = bool(ranges)

    def next_range(self) -> RangeInfo | None:
        """Return the next range to send, or None. Finalizing waits until no other range is left."""
        row, had_ranges, self._has_ranges = self._row, self._has_ranges, True
        if self._waiting:
            return self._waiting.pop()
        if row.cut_to < row.last:
            # The scheduler's transaction saves `cut_to` together with the new range.
            first, row.cut_to = row.cut_to + 1, min(row.cut_to + self._size, row.last)
            return RangeInfo(RangeKind.CHECK, row.id, first, row.cut_to)
        return None if had_ranges else RangeInfo(RangeKind.SETTLE, row.id, 0, 0)
