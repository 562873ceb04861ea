"""The scheduler's transactions: reclaim lost ranges, load the farm's state, then send and drop ranges."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import bindparam, func, insert, or_, text, update
from sqlmodel import Session, col, select

from puzzlefarm_jobs.generation.lifecycle import ACTIVE, start_job
from puzzlefarm_jobs.reclaim import IS_PRESENT, reclaim_lost_ranges
from puzzlefarm_jobs.reports.jobs import JobReport
from puzzlefarm_jobs.reverification.request import start_reverification
from puzzlefarm_jobs.worker_registry import proofs_for
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.engines import plain_rows
from puzzlefarm_storage.queries import done_seeds
from puzzlefarm_storage.queries.ranges import TAKES_WORK, drop_ranges
from puzzlefarm_storage.queries.reverifications import IS_UNDER_WAY
from puzzlefarm_storage.queries.tallies import OF_ITS_RECIPE
from puzzlefarm_storage.sql import Now, now
from puzzlefarm_storage.tables import (
    BankModel,
    Job,
    Proof,
    Range,
    RangeKind,
    RangeState,
    Reverification,
    Tally,
    WorkerRow,
)

_SCHEDULER_LOCK = 0x70667A02

_ranges = BankModel.metadata.tables["ranges"]

_UNFINISHED = or_(
    col(Job.state).in_(ACTIVE), col(Job.id).in_(select(Range.owner).where(Range.kind == RangeKind.AUDIT))
)


_WORKERS = select(WorkerRow).where(IS_PRESENT, TAKES_WORK).order_by(col(WorkerRow.name))
_JOBS = select(Job, Tally.live).join(Tally, OF_ITS_RECIPE).where(_UNFINISHED).order_by(col(Job.id))
_REVERIFICATIONS = select(Reverification).where(IS_UNDER_WAY).order_by(col(Reverification.id))
_PROOFS = select(Proof.worker, Proof.signature, Proof.matches).where(proofs_for(_UNFINISHED))
_RANGES = (
    _ranges.select()
    .with_only_columns(*_ranges.c["kind", "owner", "first", "last", "id", "state", "worker", "author"])
    .add_columns(_ranges.c.time_limit, func.coalesce(func.length(_ranges.c.staged), 0))
    .order_by(_ranges.c.first)
)
_SENT = {"state": RangeState.SENT, "deadline": Now() + bindparam("seconds")}
_SHORTEN = update(Range).where(col(Range.id) == bindparam("range_id")).values(first=bindparam("start"))
_IS_UNCLAIMED = or_(col(Range.state) == RangeState.WAITING, col(Range.state) == RangeState.SENT)
_SEND_AGAIN = (
    update(Range)
    .where(col(Range.id) == bindparam("range_id"), _IS_UNCLAIMED)
    .values(worker=bindparam("to"), time_limit=bindparam("limit"), **_SENT)
)
_SEND_NEW = insert(Range).values(strikes=0, **_SENT).returning(*_ranges.c["id", "kind", "owner", "worker"])


@dataclass(slots=True)
class RangeInfo:
    """A range without its results. A range that the scheduler has just cut has no id yet."""

    kind: str
    owner: int
    first: int
    last: int
    id: int | None = None
    state: str = RangeState.WAITING
    worker: str | None = None
    author: str | None = None
    time_limit: float = 0.0
    staged_bytes: int = 0

    @property
    def size(self) -> int:
        return self.last - self.first + 1


class SentRange(NamedTuple):
    """A range that is recorded as sent, and whose message must now go to its worker."""

    id: int
    kind: str
    owner: int
    worker: str


class SchedulingSnapshot:
    """The workers, ranges, jobs, re-verifications and proofs that one round of scheduling works with.

    The constructor only reads. The methods use the same transaction, which holds the scheduler's lock.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        connection = session.connection()
        self.workers = session.exec(_WORKERS).all()
        # Read ranges before jobs, so that a range admitted in between is counted twice and not missed.
        self.ranges = [RangeInfo(*row) for row in plain_rows(connection, _RANGES)]
        self._waiting = [(one, one.first) for one in self.ranges if one.state == RangeState.WAITING]
        self.time = now(session)
        self.reports = [JobReport(job, live + job.stock) for job, live in session.exec(_JOBS)]
        self.reverifications = session.exec(_REVERIFICATIONS).all()
        self.proofs = {
            (worker, signature): matches for worker, signature, matches in connection.execute(_PROOFS)
        }

    def undone(self, job: Job, first: int) -> list[range]:
        """Return the spans of the job's seeds, from `first` on, that are not done."""
        return done_seeds.undone(self._session, job.signature, first, job.last) if first <= job.last else []

    def drop(self, ranges: Sequence[RangeInfo]) -> None:
        if ranges:
            drop_ranges(self._session, col(Range.id).in_([range_info.id for range_info in ranges]))

    def send(self, ranges: Sequence[RangeInfo], seconds: float) -> list[SentRange]:
        """Record each range as sent to its worker, which has `seconds` to claim it.

        A new range may have been split off the start of a waiting one, whose `first` is then saved too.
        """
        connection = self._session.connection()
        split = [{"range_id": one.id, "start": one.first} for one, was in self._waiting if one.first > was]
        if split:
            connection.execute(_SHORTEN, split)
        sent = [
            SentRange(one.id, one.kind, one.owner, str(one.worker)) for one in ranges if one.id is not None
        ]
        if sent:
            again = [
                {"range_id": one.id, "to": one.worker, "limit": one.time_limit, "seconds": seconds}
                for one in ranges
                if one.id is not None
            ]
            connection.execute(_SEND_AGAIN, again)
        new = [
            {key: getattr(one, key) for key in ("kind", "owner", "first", "last", "worker", "time_limit")}
            | {"seconds": seconds}
            for one in ranges
            if one.id is None
        ]
        if new:
            sent += sorted(SentRange(*row) for row in connection.execute(_SEND_NEW, new))
        return sent


# The lock's key includes the table's id, so farms in different schemas of one database do not share it.
_TRY_LOCK = select(func.pg_try_advisory_xact_lock(_SCHEDULER_LOCK, text("'ranges'::regclass::oid::int")))


@contextmanager
def _scheduling(bank: Bank) -> Iterator[Session | None]:
    """Open a transaction with the scheduler's lock, or yield None if another scheduler has it.

    Schedulers take turns, one transaction at a time, so none has to be the leader.
    """
    with bank.writing() as session:
        yield session if bank.file or session.connection().execute(_TRY_LOCK).scalar() else None


@contextmanager
def reclaim_and_load(bank: Bank) -> Iterator[SchedulingSnapshot | None]:
    """Reclaim lost ranges, then yield a snapshot. Yield None if another scheduler has the lock."""
    bank.end_stalled_transactions()
    with _scheduling(bank) as session:
        if session is None:
            yield None
            return
        reclaim_lost_ranges(session)
        yield SchedulingSnapshot(session)


def start_queued_job(bank: Bank, job_id: int, patience: float) -> bool:
    with _scheduling(bank) as session:
        return session is not None and start_job(session, job_id, patience)


def start_queued_reverification(bank: Bank, reverification_id: int) -> bool:
    with _scheduling(bank) as session:
        return session is not None and start_reverification(session, reverification_id)
