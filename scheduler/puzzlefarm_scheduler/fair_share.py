"""Shares the workers' free places: by priority, then fairly."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from puzzlefarm_jobs.scheduling import RangeInfo
from puzzlefarm_storage.tables import RangeState, WorkerRow


@dataclass
class Demand:
    """Work that wants workers."""

    key: Hashable
    priority: float
    ranges: Sequence[RangeInfo]
    """The ranges that it has already."""
    able: Sequence[WorkerRow]
    next_range: Callable[[], RangeInfo | None]


class Sharer:
    def __init__(self, ranges_per_core: int) -> None:
        self._ranges_per_core = ranges_per_core
        self._served_at: dict[Hashable, int] = {}
        self._servings = 0

    def share(self, demands: Sequence[Demand], ranges: Sequence[RangeInfo]) -> list[RangeInfo]:
        """The ranges to send now, each with its worker set."""
        held = Counter(range_info.worker for range_info in ranges if _is_out(range_info))
        given = {demand.key: sum(map(_is_out, demand.ranges)) for demand in demands}
        self._served_at = {demand.key: self._served_at.get(demand.key, 0) for demand in demands}
        wanting, sent = [demand for demand in demands if demand.able], []
        while wanting:
            demand = min(wanting, key=lambda one: (-one.priority, given[one.key], self._served_at[one.key]))
            worker = min(demand.able, key=lambda worker: held[worker.name] / worker.cores)
            range_info = (
                demand.next_range() if held[worker.name] < worker.cores * self._ranges_per_core else None
            )
            if range_info is None:
                wanting.remove(demand)
                continue
            range_info.worker = worker.name
            held[worker.name] += 1
            given[demand.key] += 1
            self._servings += 1
            self._served_at[demand.key] = self._servings
            sent.append(range_info)
        return sent


def _is_out(range_info: RangeInfo) -> bool:
    return range_info.state in (RangeState.SENT, RangeState.LEASED)
