"""A worker's side of a range: claim it, keep its lease and hand it in.

Every change names the lease that it was made under, so a late or doubled one finds no row.
"""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import BindParameter, ColumnElement, and_, bindparam, delete, or_, update
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from puzzlefarm.engine.signatures import digest_of
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.staging import Staged, comparable
from puzzlefarm_storage.sql import Now
from puzzlefarm_storage.tables import Range, RangeKind, RangeState, WorkerRow

TAKES_WORK = and_(col(WorkerRow.order).is_(None), ~col(WorkerRow.leaving))


@dataclass(frozen=True)
class Lease:
    range_id: int
    token: int


@dataclass(frozen=True)
class Receipt:
    more_coming: bool
    """Another range of the job is on its way to a worker, who will admit after it."""


_CLAIM = (
    update(Range)
    .where(
        col(Range.id) == bindparam("range_id"),
        col(Range.state) == RangeState.SENT,
        col(Range.worker) == bindparam("claimant"),
        select(WorkerRow.name).where(WorkerRow.name == bindparam("claimant"), TAKES_WORK).exists(),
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


_other = aliased(Range)
_STAGE = (
    update(Range)
    .where(col(Range.id) == bindparam("range_id"), col(Range.lease) == bindparam("token"))
    .values(state=RangeState.STAGED, lease=None, last=bindparam("reached"), staged=bindparam("packed"))
    .returning(
        col(Range.worker),
        select(_other.id)
        .where(
            _other.kind == RangeKind.GENERATE,
            _other.owner == bindparam("job"),
            _other.state == RangeState.SENT,
        )
        .exists()
        .label("more_coming"),
    )
)


def stage(
    bank: Bank, lease: Lease, job: int, seeds: range, staged: Staged, audited: range | None = None
) -> Receipt | None:
    """Hand in the results of the first seeds. Any that were not reached become a range of their own."""
    reached = seeds[len(staged.results) - 1]
    values: dict[str, object] = {"range_id": lease.range_id, "token": lease.token}
    values |= {"job": job, "reached": reached, "packed": staged.packed()}
    with bank.writing() as session:
        row = session.connection().execute(_STAGE, values).first()
        if row is None:
            return None
        if reached < seeds[-1]:
            session.add(Range(owner=job, first=reached + 1, last=seeds[-1]))
        if audited:
            audit = Range(kind=RangeKind.AUDIT, owner=job, first=audited[0], last=audited[-1])
            offset = audited.start - seeds.start
            results = staged.results[offset : offset + len(audited)]
            audit.author, audit.expected = row.worker, digest_of(map(comparable, results))
            session.add(audit)
    return Receipt(row.more_coming)


def held_range(session: Session, lease: Lease) -> Range | None:
    """The range, locked, if the lease still holds."""
    return session.exec(select(Range).where(_held(lease)).with_for_update()).first()


def has_strike(bank: Bank, lease: Lease) -> bool:
    with bank.reading() as session:
        return bool(session.exec(select(Range.strikes).where(_held(lease))).first())


def unlocked_ranges(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """A locked row is being handed in, perhaps by a frozen worker, and nobody should wait for that."""
    return col(Range.id).in_(select(Range.id).where(*conditions).with_for_update(skip_locked=True))


def ranges_of(job_id: int | BindParameter[int]) -> ColumnElement[bool]:
    """Those that generate a job's seeds. Its audits are apart, and outlast it."""
    return and_(col(Range.kind) == RangeKind.GENERATE, col(Range.owner) == job_id)


def drop_ranges(session: Session, unwanted: ColumnElement[bool]) -> None:
    """The scheduler drops any that this passes over."""
    session.connection().execute(delete(Range).where(unlocked_ranges(unwanted)))


def clear_ranges(session: Session, job_id: int) -> None:
    """Leave none, not even the remainder of one that is handed in meanwhile."""
    while session.connection().execute(delete(Range).where(ranges_of(job_id))).rowcount:
        pass


def has_lease(session: Session, job_id: int) -> bool:
    leased = select(Range.id).where(
        ranges_of(job_id), Range.state == RangeState.LEASED, Now() < Range.deadline
    )
    return session.exec(leased).first() is not None
