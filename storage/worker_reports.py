"""What `status` and the metrics say of each worker."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from sqlmodel import col, select

from puzzlefarm.models import Json
from storage.bank import Bank
from storage.clock import in_iso, now
from storage.floor import proofs_for
from storage.jobs import ACTIVE
from storage.tables import Job, Order, Proof, WorkerRow


class WorkerState(StrEnum):
    WORKING = "working"
    DRAINING = "draining"
    MISMATCHED = "mismatched"
    BLOCKED = "blocked"
    GONE = "gone"


@dataclass(frozen=True)
class WorkerReport:
    row: WorkerRow
    time: float
    mismatches: dict[str, str]
    """For each signature of unfinished work that it cannot reproduce, the cause."""

    @property
    def state(self) -> WorkerState:
        if self.row.order == Order.BLOCK:
            return WorkerState.BLOCKED
        if self.time > self.row.deadline:
            return WorkerState.GONE
        if self.row.order == Order.DRAIN or self.row.leaving:
            return WorkerState.DRAINING
        return WorkerState.MISMATCHED if self.mismatches else WorkerState.WORKING

    @property
    def takes_work(self) -> bool:
        return self.state in (WorkerState.WORKING, WorkerState.MISMATCHED)

    @property
    def speed(self) -> float:
        return self.row.speed if self.time <= self.row.deadline else 0.0

    @property
    def seconds_unseen(self) -> float:
        return max(0, self.time - self.row.seen_at)

    @property
    def cause(self) -> str | None:
        return next(iter(self.mismatches.values())) if self.state == WorkerState.MISMATCHED else None

    def to_dict(self) -> Json:
        row = self.row
        return {
            "name": row.name,
            "host": row.host,
            "cores": row.cores,
            "version": row.version,
            "speed": round(self.speed, 1),
            "last_seen": in_iso(row.seen_at),
            "state": self.state,
            "reason": self.cause,
        }


def read_workers(bank: Bank) -> list[WorkerReport]:
    with bank.reading() as session:
        rows, time = session.exec(select(WorkerRow).order_by(col(WorkerRow.name))).all(), now(session)
        failed = session.exec(
            select(Proof).where(proofs_for(col(Job.state).in_(ACTIVE)), ~col(Proof.matches))
        ).all()
    return [
        WorkerReport(row, time, {one.signature: one.cause or "" for one in failed if one.worker == row.name})
        for row in rows
    ]


def why_unserved(workers: Sequence[WorkerReport], signature: str, job: int | None = None) -> str | None:
    """Why no worker can take up work with this signature, if none can."""
    free = [one for one in workers if one.takes_work and (not one.row.local or one.row.job == job)]
    if not free:
        return "No worker can serve it: none is taking work. Start one with `puzzlefarm worker`."
    if all(signature in one.mismatches for one in free):
        return (
            f"No worker can serve it: every one is mismatched. {free[0].row.name}: "
            f"{free[0].mismatches[signature]} Give the workers the release that it came from, "
            "or submit it again from theirs."
        )
    return None
