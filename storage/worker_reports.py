"""What `status` and the metrics say of each worker."""

from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum

from sqlmodel import col, select

from puzzlefarm.models import Json
from storage.bank import Bank
from storage.clock import now
from storage.tables import WorkerRow


class WorkerState(StrEnum):
    WORKING = "working"
    GONE = "gone"


@dataclass(frozen=True)
class WorkerReport:
    row: WorkerRow
    state: WorkerState
    seconds_unseen: float

    def to_dict(self) -> Json:
        row = self.row
        return {
            "name": row.name,
            "host": row.host,
            "cores": row.cores,
            "version": row.version,
            "speed": round(row.speed, 1),
            "last_seen": datetime.fromtimestamp(row.seen_at, UTC).isoformat(timespec="seconds"),
            "state": self.state,
        }


def read_workers(bank: Bank) -> list[WorkerReport]:
    with bank.reading() as session:
        rows, time = session.exec(select(WorkerRow).order_by(col(WorkerRow.name))).all(), now(session)
    return [
        WorkerReport(
            row, WorkerState.WORKING if time < row.deadline else WorkerState.GONE, time - row.seen_at
        )
        for row in rows
    ]
