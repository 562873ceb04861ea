"""The scheduler's transaction: what stands on the farm's floor, and the changes that it may make."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import bindparam, func, insert, or_, update
from sqlmodel import Session, col, select

from storage import done_seeds
from storage.bank import Bank
from storage.clock import Now
from storage.jobs import ACTIVE, start_job
from storage.ranges import drop_ranges, taking_back
from storage.reports import WITH_LIVE_COUNT, Report
from storage.tables import Job, Proof, Range, RangeState, WorkerRow

_SCHEDULER_LOCK = 0x70667A02

_PRESENT = Now() < col(WorkerRow.deadline)
_TAKE_BACK_LOST = taking_back(
    or_(Now() > col(Range.deadline), col(Range.worker).not_in(select(WorkerRow.name).where(_PRESENT)))
)
_WORKERS = select(WorkerRow).where(_PRESENT).order_by(col(WorkerRow.name))
_JOBS = WITH_LIVE_COUNT.where(col(Job.state).in_(ACTIVE))
_PROOFS = select(Proof.worker, Proof.signature, Proof.matches).where(
    col(Proof.signature).in_(select(Job.signature).where(col(Job.state).in_(ACTIVE)))
)
_RANGES = select(Range.id, Range.job, Range.first, Range.last).add_columns(
    col(Range.state), col(Range.worker)
)
_SENT = {"state": RangeState.SENT, "deadline": Now() + bindparam("seconds")}
_SEND_AGAIN = (
    update(Range).where(col(Range.id) == bindparam("range_id")).values(worker=bindparam("to"), **_SENT)
)
_SEND_NEW = (
    insert(Range).values(strikes=0, **_SENT).returning(col(Range.id), col(Range.job), col(Range.worker))
)


@dataclass(slots=True)
class Piece:
    """A range without its staged results. One that has just been cut has no id yet."""

    id: int | None
    job: int
    first: int
    last: int
    state: str = RangeState.WAITING
    worker: str | None = None


class Floor:
    def __init__(self, session: Session) -> None:
        self._session = session
        connection = session.connection()
        connection.execute(_TAKE_BACK_LOST)
        self.workers = session.exec(_WORKERS).all()
        # Ranges before jobs: a range that is admitted in between is then counted twice, not missed.
        self.pieces = sorted(
            (Piece(*row) for row in connection.execute(_RANGES)), key=lambda piece: piece.first
        )
        self.reports = [Report(job, live) for job, live in session.exec(_JOBS)]
        self.proofs = {
            (worker, signature): matches for worker, signature, matches in connection.execute(_PROOFS)
        }

    def undone(self, job: Job, first: int) -> list[range]:
        return done_seeds.undone(self._session, job.signature, first, job.last) if first <= job.last else []

    def drop(self, pieces: Sequence[Piece]) -> None:
        if pieces:
            drop_ranges(self._session, col(Range.id).in_([piece.id for piece in pieces]))

    def send(self, pieces: Sequence[Piece], seconds: float) -> list[tuple[int, int, str]]:
        """Mark each as sent to its worker, who has `seconds` to claim it. Returns (range, job, worker)."""
        connection = self._session.connection()
        sent = [(piece.id, piece.job, str(piece.worker)) for piece in pieces if piece.id is not None]
        if sent:
            again = [{"range_id": id_, "to": worker, "seconds": seconds} for id_, _, worker in sent]
            connection.execute(_SEND_AGAIN, again)
        new = [
            {
                "job": piece.job,
                "first": piece.first,
                "last": piece.last,
                "worker": piece.worker,
                "seconds": seconds,
            }
            for piece in pieces
            if piece.id is None
        ]
        if new:
            sent += sorted((id_, job, str(worker)) for id_, job, worker in connection.execute(_SEND_NEW, new))
        return sent


_TRY_LOCK = select(func.pg_try_advisory_xact_lock(_SCHEDULER_LOCK))


@contextmanager
def _scheduling(bank: Bank) -> Iterator[Session | None]:
    """Schedulers take turns, transaction by transaction, so none has to be the leader."""
    with bank.writing() as session:
        yield session if bank.file or session.connection().execute(_TRY_LOCK).scalar() else None


@contextmanager
def floor_of(bank: Bank) -> Iterator[Floor | None]:
    """The floor, with lost ranges taken back. None while another scheduler has it."""
    with _scheduling(bank) as session:
        yield None if session is None else Floor(session)


def give_turn(bank: Bank, job_id: int, patience: float) -> bool:
    with _scheduling(bank) as session:
        return session is not None and start_job(session, job_id, patience)
