"""Shares the workers' free places among jobs: by priority, then fairly."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from storage.floor import Piece
from storage.tables import RangeState, WorkerRow


@dataclass
class Demand:
    """A job that wants workers."""

    job: int
    priority: int
    able: Sequence[WorkerRow]
    next_piece: Callable[[], Piece | None]


class Sharer:
    def __init__(self, ranges_per_core: int) -> None:
        self._ranges_per_core = ranges_per_core
        self._served_at: dict[int, int] = {}
        self._servings = 0

    def share(self, demands: Sequence[Demand], pieces: Sequence[Piece]) -> list[Piece]:
        """The ranges to send now, each with its worker set."""
        out = [piece for piece in pieces if piece.state in (RangeState.SENT, RangeState.LEASED)]
        held, given = Counter(piece.worker for piece in out), Counter(piece.job for piece in out)
        self._served_at = {demand.job: self._served_at.get(demand.job, 0) for demand in demands}
        wanting, sent = list(demands), []
        while wanting:
            demand = min(wanting, key=lambda one: (-one.priority, given[one.job], self._served_at[one.job]))
            worker = min(demand.able, key=lambda worker: held[worker.name] / worker.cores)
            piece = demand.next_piece() if held[worker.name] < worker.cores * self._ranges_per_core else None
            if piece is None:
                wanting.remove(demand)
                continue
            piece.worker = worker.name
            held[worker.name] += 1
            given[demand.job] += 1
            self._servings += 1
            self._served_at[demand.job] = self._servings
            sent.append(piece)
        return sent
