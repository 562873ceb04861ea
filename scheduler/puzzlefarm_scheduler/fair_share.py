"""Shares the workers' free places: by priority, then fairly."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from puzzlefarm_jobs.scheduling import Piece
from puzzlefarm_storage.tables import RangeState, WorkerRow


@dataclass
class Demand:
    """Work that wants workers."""

    key: Hashable
    priority: float
    pieces: Sequence[Piece]
    """The ranges that it has already."""
    able: Sequence[WorkerRow]
    next_piece: Callable[[], Piece | None]


class Sharer:
    def __init__(self, ranges_per_core: int) -> None:
        self._ranges_per_core = ranges_per_core
        self._served_at: dict[Hashable, int] = {}
        self._servings = 0

    def share(self, demands: Sequence[Demand], pieces: Sequence[Piece]) -> list[Piece]:
        """The ranges to send now, each with its worker set."""
        held = Counter(piece.worker for piece in pieces if _is_out(piece))
        given = {demand.key: sum(map(_is_out, demand.pieces)) for demand in demands}
        self._served_at = {demand.key: self._served_at.get(demand.key, 0) for demand in demands}
        wanting, sent = [demand for demand in demands if demand.able], []
        while wanting:
            demand = min(wanting, key=lambda one: (-one.priority, given[one.key], self._served_at[one.key]))
            worker = min(demand.able, key=lambda worker: held[worker.name] / worker.cores)
            piece = demand.next_piece() if held[worker.name] < worker.cores * self._ranges_per_core else None
            if piece is None:
                wanting.remove(demand)
                continue
            piece.worker = worker.name
            held[worker.name] += 1
            given[demand.key] += 1
            self._servings += 1
            self._served_at[demand.key] = self._servings
            sent.append(piece)
        return sent


def _is_out(piece: Piece) -> bool:
    return piece.state in (RangeState.SENT, RangeState.LEASED)
