"""Claims ranges, renews their leases, stages their results and deletes them.

A worker's every change names its lease, so a late or repeated change matches no row.
"""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import BindParameter, ColumnElement, and_, bindparam, delete, tuple_, update
from sqlmodel import Session, col, select

from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.sql import Now
from puzzlefarm_storage.tables import Range, RangeKind, RangeState, WorkerRow

TAKEN_BACK = {"state": RangeState.WAITING, "worker": None, "lease": None}
TAKES_WORK = and_(col(WorkerRow.order).is_(None), ~col(WorkerRow.leaving))
"""The condition for a worker that is not drained, blocked or shutting down."""


@dataclass(frozen=True)
class Lease:
    """A worker's right to change a range. The token is new with every claim."""

    range_id: int
    token: int


class ClaimedRange(NamedTuple):
    """A leased range: its seeds or puzzle numbers, and the seconds after which it should be handed in."""

    lease: Lease
    span: range
    time_limit: float


_CLAIM = (
    update(Range)
    .where(
        col(Range.id) == bindparam("range_id"),
        col(Range.state) == RangeState.SENT,
        col(Range.worker) == bindparam("claimant"),
        select(WorkerRow.name).where(WorkerRow.name == bindparam("claimant"), TAKES_WORK).exists(),
    )
    .values(state=RangeState.LEASED, lease=bindparam("token"), deadline=Now() + bindparam("seconds"))
    .returning(col(Range.first), col(Range.last), col(Range.time_limit))
)


def claim(bank: Bank, range_id: int, worker: str, seconds: float) -> ClaimedRange | None:
    """Lease a range, or return None if this worker may no longer have it."""
    lease = Lease(range_id, secrets.randbits(63))
    values = {"range_id": range_id, "claimant": worker, "token": lease.token, "seconds": seconds}
    with bank.writing() as session:
        row = session.connection().execute(_CLAIM, values).first()
    return None if row is None else ClaimedRange(lease, range(row.first, row.last + 1), row.time_limit)


def _held(lease: Lease) -> ColumnElement[bool]:
    return and_(col(Range.id) == lease.range_id, col(Range.lease) == lease.token)


def renew(session: Session, leases: Sequence[Lease], seconds: float) -> None:
    if leases:
        pairs = [(lease.range_id, lease.token) for lease in leases]
        held = unlocked_ranges(tuple_(col(Range.id), col(Range.lease)).in_(pairs))
        session.connection().execute(update(Range).where(held).values(deadline=Now() + seconds))


_STAGE = (
    update(Range)
    .where(col(Range.id) == bindparam("range_id"), col(Range.lease) == bindparam("token"))
    .values(state=RangeState.STAGED, lease=None, last=bindparam("reached"), staged=bindparam("packed"))
    .returning(col(Range.owner), col(Range.worker))
)


def stage(
    bank: Bank, claim: ClaimedRange, seeds: int, packed: bytes, audit: tuple[range, str] | None = None
) -> bool:
    """Store the packed results of a range's first `seeds` for admission. Return False if the lease was lost.

    The rest of its seeds become a new range. `audit` has seeds for another worker to make again, and the
    digest that it should get.
    """
    lease, span, _ = claim
    values = {"range_id": lease.range_id, "token": lease.token, "reached": span[seeds - 1], "packed": packed}
    with bank.writing() as session:
        row = session.connection().execute(_STAGE, values).first()
        if row is None:
            return False
        if rest := span[seeds:]:
            session.add(Range(owner=row.owner, first=rest[0], last=rest[-1]))
        if audit:
            audited, expected = audit
            again = Range(kind=RangeKind.AUDIT, owner=row.owner, first=audited[0], last=audited[-1])
            again.author, again.expected = row.worker, expected
            session.add(again)
    return True


def held_range(session: Session, lease: Lease) -> Range | None:
    """Lock and return the range, or return None if the lease was lost."""
    return session.exec(select(Range).where(_held(lease)).with_for_update()).first()


def has_strike(bank: Bank, lease: Lease) -> bool:
    """Return whether the leased range has failed before (see `Range.strikes`)."""
    with bank.reading() as session:
        return bool(session.exec(select(Range.strikes).where(_held(lease))).first())


def unlocked_ranges(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """Return a condition that selects the matching ranges, but skips locked ones.

    A locked range is being handed in, perhaps by a frozen worker, and nobody should wait for that.
    """
    return col(Range.id).in_(select(Range.id).where(*conditions).with_for_update(skip_locked=True))


def ranges_of(job_id: int | BindParameter[int]) -> ColumnElement[bool]:
    """Return the condition for a job's generate ranges. Its audits are not included, as they outlast it."""
    return and_(col(Range.kind) == RangeKind.GENERATE, col(Range.owner) == job_id)


def drop_ranges(session: Session, unwanted: ColumnElement[bool]) -> None:
    """Delete the unwanted ranges that are not locked. The scheduler drops the others later."""
    session.connection().execute(delete(Range).where(unlocked_ranges(unwanted)))


def clear_ranges(session: Session, job_id: int) -> None:
    """Delete all of a job's generate ranges, including the remainder of one that is staged meanwhile."""
    while session.connection().execute(delete(Range).where(ranges_of(job_id))).rowcount:
        pass


def has_lease(session: Session, job_id: int) -> bool:
    """Return whether a worker holds an unexpired lease on one of the job's ranges."""
    leased = select(Range.id).where(
        ranges_of(job_id), Range.state == RangeState.LEASED, Now() < Range.deadline
    )
    return session.exec(leased).first() is not None
