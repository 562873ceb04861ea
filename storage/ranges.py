"""A worker's side of a range: claim it, keep its lease, hand it in or give it back.

Every change names the lease that it was made under, so a late or doubled one finds no row.
"""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Update, and_, bindparam, delete, or_, update
from sqlmodel import Session, col, select

from puzzlefarm.outcomes import CRASHED
from storage.bank import Bank
from storage.clock import Now
from storage.staging import Staged
from storage.tables import Range, RangeState

STRIKES_TO_CRASH = 2

TAKEN_BACK = {"state": RangeState.WAITING, "worker": None, "lease": None}


@dataclass(frozen=True)
class Lease:
    range_id: int
    token: int


_CLAIM = (
    update(Range)
    .where(
        col(Range.id) == bindparam("range_id"),
        col(Range.state) == RangeState.SENT,
        col(Range.worker) == bindparam("claimant"),
    )
    .values(state=RangeState.LEASED, lease=bindparam("token"), deadline=Now() + bindparam("seconds"))
    .returning(col(Range.first), col(Range.last))
)


def claim(bank: Bank, range_id: int, worker: str, seconds: float) -> tuple[Lease, range] | None:
    """The lease and the seeds of a range, if it is still this worker's to do."""
    lease = Lease(range_id, secrets.randbits(63))
    values = {"range_id": range_id, "claimant": worker, "token": lease.token, "seconds": seconds}
    with bank.writing() as session:
        row = session.connection().execute(_CLAIM, values).first()
    return None if row is None else (lease, range(row.first, row.last + 1))


def _held(lease: Lease) -> ColumnElement[bool]:
    return and_(col(Range.id) == lease.range_id, col(Range.lease) == lease.token)


def renew(session: Session, leases: Iterable[Lease], seconds: float) -> None:
    if held := [_held(lease) for lease in leases]:
        session.connection().execute(update(Range).where(or_(*held)).values(deadline=Now() + seconds))


_STAGE = (
    update(Range)
    .where(col(Range.id) == bindparam("range_id"), col(Range.lease) == bindparam("token"))
    .values(state=RangeState.STAGED, lease=None, last=bindparam("reached"), staged=bindparam("packed"))
    .returning(col(Range.job))
)


def stage(bank: Bank, lease: Lease, seeds: range, staged: Staged) -> bool:
    """Hand in the results of the first seeds. Any that were not reached become a range of their own."""
    reached = seeds[len(staged.results) - 1]
    values = {"range_id": lease.range_id, "token": lease.token, "reached": reached, "packed": staged.packed()}
    with bank.writing() as session:
        job = session.connection().execute(_STAGE, values).scalar()
        if job is not None and reached < seeds[-1]:
            session.add(Range(job=job, first=reached + 1, last=seeds[-1]))
    return job is not None


def give_back(bank: Bank, lease: Lease, culprit: int | None) -> bool:
    """Return a range whose child died, at the seed `culprit` if any. True if that seed is now crashed."""
    with bank.writing() as session:
        row = session.exec(select(Range).where(_held(lease)).with_for_update()).first()
        if row is None:
            return False
        if culprit is not None and row.first == row.last:
            row.strikes += 1
            if row.strikes >= STRIKES_TO_CRASH:
                row.state, row.lease = RangeState.STAGED, None
                row.staged = Staged([({CRASHED: 1}, None)]).packed()
                return True
        elif culprit is not None:
            others = [(row.first, culprit - 1), (culprit + 1, row.last)]
            session.add_all(
                Range(job=row.job, first=first, last=last) for first, last in others if first <= last
            )
            row.first = row.last = culprit
        row.sqlmodel_update(TAKEN_BACK)
        return False


def _unlocked(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """A locked row is being handed in, perhaps by a frozen worker, and nobody should wait for that."""
    return col(Range.id).in_(select(Range.id).where(*conditions).with_for_update(skip_locked=True))


def taking_back(lost: ColumnElement[bool]) -> Update:
    """The statement that makes unfinished ranges wait for a worker again. No seed is blamed."""
    out = or_(col(Range.state) == RangeState.SENT, col(Range.state) == RangeState.LEASED)
    return update(Range).where(_unlocked(out, lost)).values(TAKEN_BACK)


def drop_ranges(session: Session, unwanted: ColumnElement[bool]) -> None:
    """The scheduler drops any that this passes over."""
    session.connection().execute(delete(Range).where(_unlocked(unwanted)))


def clear_ranges(session: Session, job_id: int) -> None:
    """Leave none, not even the remainder of one that is handed in meanwhile."""
    while session.connection().execute(delete(Range).where(col(Range.job) == job_id)).rowcount:
        pass


def has_lease(session: Session, job_id: int) -> bool:
    leased = select(Range.id).where(
        Range.job == job_id, Range.state == RangeState.LEASED, Now() < Range.deadline
    )
    return session.exec(leased).first() is not None
