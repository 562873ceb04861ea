"""Takes unfinished ranges back from workers, so that the scheduler can send them again.

No seed is blamed here. `crashes` handles a range whose own work may have killed its process.
"""

from sqlalchemy import ColumnElement, Update, and_, delete, or_, update
from sqlmodel import Session, col, select

from puzzlefarm_storage.queries.ranges import TAKEN_BACK, TAKES_WORK, unlocked_ranges
from puzzlefarm_storage.sql import Now
from puzzlefarm_storage.tables import Proof, Range, RangeState, WorkerRow

IS_PRESENT = Now() < col(WorkerRow.deadline)
_OVERDUE = Now() > col(Range.deadline)
_UNCLAIMED = col(Range.state) == RangeState.SENT


def _reclaim_statement(lost: ColumnElement[bool]) -> Update:
    unfinished = or_(_UNCLAIMED, col(Range.state) == RangeState.LEASED)
    return update(Range).where(unlocked_ranges(unfinished, lost)).values(TAKEN_BACK)


_DELETE_PROOFS_OF_SILENT_WORKERS = delete(Proof).where(
    col(Proof.matches), col(Proof.worker).in_(select(Range.worker).where(_UNCLAIMED, _OVERDUE))
)
_RECLAIM_LOST = _reclaim_statement(
    or_(
        _OVERDUE,
        col(Range.worker).not_in(select(WorkerRow.name).where(IS_PRESENT)),
        and_(_UNCLAIMED, col(Range.worker).not_in(select(WorkerRow.name).where(TAKES_WORK))),
    )
)


def reclaim_lost_ranges(session: Session) -> None:
    """Take back ranges that are overdue, whose worker is gone, or whose worker may no longer claim them.

    A worker that left a range unclaimed until its deadline also loses its proofs. It then gets no more
    ranges until it has answered a message.
    """
    session.connection().execute(_DELETE_PROOFS_OF_SILENT_WORKERS)
    session.connection().execute(_RECLAIM_LOST)


def reclaim_from_worker(session: Session, name: str) -> None:
    """Take back a worker's unfinished ranges and delete its proofs, because its process has ended."""
    session.connection().execute(_reclaim_statement(col(Range.worker) == name))
    session.connection().execute(delete(Proof).where(col(Proof.worker) == name))
