"""Worker reports, for `status` and the metrics."""

from dataclasses import dataclass
from enum import StrEnum

from sqlmodel import col, select

from puzzlefarm.models import Json
from puzzlefarm_jobs.generation.lifecycle import ACTIVE
from puzzlefarm_jobs.worker_registry import proofs_for, running_schedulers
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.sql import in_iso, now
from puzzlefarm_storage.tables import Job, Order, Proof, WorkerRow


class WorkerState(StrEnum):
    WORKING = "working"
    DRAINING = "draining"
    MISMATCHED = "mismatched"
    UNREACHABLE = "unreachable"
    BLOCKED = "blocked"
    GONE = "gone"


@dataclass(frozen=True)
class WorkerReport:
    """A worker's row as it was at `time`, and the state that follows from it."""

    row: WorkerRow
    time: float
    mismatches: dict[str, str]
    """Why the worker cannot reproduce a signature, for each such signature of unfinished work."""
    pinged_since: float | None
    """When a scheduler began pinging the workers. None if none is pinging."""

    @property
    def is_present(self) -> bool:
        return self.time <= self.row.deadline

    @property
    def misses_pings(self) -> bool:
        """Whether the worker has received nothing for three quarters of a lease, which is three pings."""
        row = self.row
        if self.pinged_since is None or row.local or not self.is_present:
            return False
        lease_seconds = row.deadline - row.seen_at
        return min(row.silent_seconds, row.seen_at - self.pinged_since) > 0.75 * lease_seconds

    @property
    def has_broker_fault(self) -> bool:
        return self.row.fault is not None and self.row.fault["kind"].startswith("broker")

    @property
    def state(self) -> WorkerState:
        if self.row.order == Order.BLOCK:
            return WorkerState.BLOCKED
        if not self.is_present:
            return WorkerState.GONE
        if self.row.order == Order.DRAIN or self.row.leaving:
            return WorkerState.DRAINING
        if self.misses_pings or self.has_broker_fault:
            return WorkerState.UNREACHABLE
        return WorkerState.MISMATCHED if self.mismatches else WorkerState.WORKING

    @property
    def takes_work(self) -> bool:
        return self.state in (WorkerState.WORKING, WorkerState.MISMATCHED)

    @property
    def speed(self) -> float:
        return self.row.speed if self.is_present else 0.0

    @property
    def seconds_unseen(self) -> float:
        return max(0, self.time - self.row.seen_at)

    @property
    def cause(self) -> str | None:
        if self.state == WorkerState.UNREACHABLE:
            return str((self.row.fault or {}).get("cause", "The scheduler's messages do not reach it."))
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
        failed = select(Proof).where(proofs_for(col(Job.state).in_(ACTIVE)), ~col(Proof.matches))
        mismatches: dict[str, dict[str, str]] = {}
        for proof in session.exec(failed):
            mismatches.setdefault(proof.worker, {})[proof.signature] = proof.cause or ""
        sending = [one.sending_since for one in running_schedulers(session) if one.sending_since]
    pinged_since = min(sending, default=None)
    return [WorkerReport(row, time, mismatches.get(row.name, {}), pinged_since) for row in rows]
