"""Decides which work gets the workers' free capacity: first by priority, then in equal shares."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from puzzlefarm_jobs.scheduling import RangeInfo
from puzzlefarm_storage.tables import RangeState, WorkerRow


@dataclass
class Demand:
    """A job, an audit or a re-verification that needs workers."""

    key: Hashable
    priority: float
    ranges: Sequence[RangeInfo]
    """The ranges that it already has."""
    eligible: Sequence[WorkerRow]
    """The workers that may do its ranges."""
    next_range: Callable[[], RangeInfo | None]


class FairShare:
    """Assigns ranges to workers, and remembers between rounds which demand was served last."""

    def __init__(self) -> None:
        self._last_turn: dict[Hashable, int] = {}
        self._turn = 0

    def share(
        self, demands: Sequence[Demand], ranges: Sequence[RangeInfo], per_core: float
    ) -> list[RangeInfo]:
        """Return the ranges to send now, each with its worker set. A worker holds up to `per_core` a core.

        Each range goes to the demand of highest priority. Ties go to the one with the fewest ranges in
        flight, and then to the one that has waited longest. Its least loaded eligible worker gets the range.
        """
        held = Counter(one.worker for one in ranges if _is_in_flight(one))
        given = {demand.key: sum(map(_is_in_flight, demand.ranges)) for demand in demands}
        self._last_turn = {demand.key: self._last_turn.get(demand.key, 0) for demand in demands}
        pending, sent = [demand for demand in demands if demand.eligible], []
        while pending:
            demand = min(pending, key=lambda one: (-one.priority, given[one.key], self._last_turn[one.key]))
            worker = min(demand.eligible, key=lambda worker: held[worker.name] / worker.cores)
            has_room = held[worker.name] < worker.cores * per_core
            range_ = demand.next_range() if has_room else None
            if range_ is None and held[worker.name] < worker.cores:
                range_ = _take_from_a_queue(demand, held)
            if range_ is None:
                pending.remove(demand)
                continue
            range_.worker = worker.name
            held[worker.name] += 1
            given[demand.key] += 1
            self._turn += 1
            self._last_turn[demand.key] = self._turn
            sent.append(range_)
        return sent


def _take_from_a_queue(demand: Demand, held: Counter[str | None]) -> RangeInfo | None:
    """Take back a range that is queued behind others, for an idle core that has nothing else to do.

    Otherwise a job would end only when its slowest machine had worked through its queue.
    """
    crowded = {worker.name for worker in demand.eligible if held[worker.name] > worker.cores}
    queued = (
        one for one in reversed(demand.ranges) if one.state == RangeState.SENT and one.worker in crowded
    )
    if range_ := next(queued, None):
        held[range_.worker] -= 1
    return range_


def _is_in_flight(range_: RangeInfo) -> bool:
    return range_.state in (RangeState.SENT, RangeState.LEASED)
