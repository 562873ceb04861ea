"""Cuts work into ranges. Those of a job are sized by what its seeds are measured to cost."""

from collections.abc import Callable
from math import ceil

from puzzlefarm.settings import Settings
from puzzlefarm_jobs.reports.jobs import JobReport
from puzzlefarm_jobs.scheduling import RangeInfo
from puzzlefarm_storage.tables import RangeKind, RangeState, Reverification

_SHORTEST_SHARE = 0.03
"""Of `range_seconds`. A shorter range costs more to deliver than its seeds would waste."""
_STAGED_PER_PLACE = 4


class Cutter:
    """Gives one job's next ranges, lowest first: those that wait, then new ones."""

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
        self._waiting = [
            range_info for range_info in reversed(ranges) if range_info.state == RangeState.WAITING
        ]
        self._first_uncut = ranges[-1].last + 1 if ranges else job.first
        self._gaps: list[range] | None = None
        # Ranges are admitted in order, so all that follow a slow one pile up behind it.
        self._room = _STAGED_PER_PLACE * cores * settings.ranges_per_core - len(ranges)

        seed_seconds = max(job.seed_seconds, 1e-7)
        self._longest = max(1, min(settings.range_seeds, round(settings.range_seconds / seed_seconds)))
        self._shortest = ceil(_SHORTEST_SHARE * settings.range_seconds / seed_seconds)
        self._wanted = max(1, ceil(report.seeds_left)) - sum(
            range_info.last - range_info.first + 1 for range_info in ranges
        )

    def next_range(self) -> RangeInfo | None:
        if self._waiting:
            return self._waiting.pop()
        if self._room <= 0 or self._wanted <= 0:
            return None
        if self._gaps is None:
            self._gaps = self._undone_from(self._first_uncut)[::-1]
        if not self._gaps:
            return None
        # Ranges shrink towards the end, so that all cores finish together.
        size = min(self._longest, max(self._shortest, -(-self._wanted // self._cores)))
        gap = self._gaps.pop()
        seeds = gap[:size]
        if rest := gap[size:]:
            self._gaps.append(rest)
        self._room -= 1
        self._wanted -= len(seeds)
        return RangeInfo(RangeKind.GENERATE, self._job.id, seeds[0], seeds[-1])


class CheckCutter:
    """Gives a re-verification's next ranges: spans of puzzle numbers, then its last step."""

    def __init__(self, reverification: Reverification, ranges: list[RangeInfo], settings: Settings) -> None:
        self._row = reverification
        self._size = settings.range_seeds
        self._waiting = [
            range_info for range_info in reversed(ranges) if range_info.state == RangeState.WAITING
        ]
        self._any_out = bool(ranges)

    def next_range(self) -> RangeInfo | None:
        row, any_out, self._any_out = self._row, self._any_out, True
        if self._waiting:
            return self._waiting.pop()
        if row.cut_to < row.last:
            # Saved with the range, in the scheduler's transaction.
            first, row.cut_to = row.cut_to + 1, min(row.cut_to + self._size, row.last)
            return RangeInfo(RangeKind.CHECK, row.id, first, row.cut_to)
        return None if any_out else RangeInfo(RangeKind.SETTLE, row.id, 0, 0)
