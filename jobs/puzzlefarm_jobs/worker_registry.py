"""Keeps the bank's record of workers and schedulers: joining, heartbeats, proofs and leaving."""

import socket
from collections.abc import Callable, Sequence

from sqlalchemy import ColumnElement, case, delete, exists, func, or_, update
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from puzzlefarm.models import Json
from puzzlefarm.settings import IN_MEMORY_BROKER, Settings
from puzzlefarm_jobs.generation.lifecycle import stop_if_active
from puzzlefarm_jobs.generation.stop_rules import Ending
from puzzlefarm_jobs.reclaim import IS_PRESENT, reclaim_from_worker
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.ranges import TAKES_WORK, Lease, renew
from puzzlefarm_storage.queries.reverifications import IS_UNDER_WAY
from puzzlefarm_storage.sql import Now, insert_unless_there, now
from puzzlefarm_storage.tables import (
    Disagreement,
    Job,
    JobState,
    Proof,
    Range,
    RangeState,
    Reverification,
    SchedulerRow,
    WorkerRow,
)

_SECONDS_TO_FORGET = 7 * 86_400
_REPORTED = ("speed", "busy_share", "database_share", "leaving", "silent_seconds", "fault")


def join(bank: Bank, worker: WorkerRow, seconds: float, is_dead: Callable[[WorkerRow, float], bool]) -> bool:
    """Register a worker. Return False if a live process already has its name.

    `is_dead` is called with the row that holds the name, and the database's time.
    """
    with bank.writing() as session:
        time = now(session)
        worker.seen_at, worker.deadline = time, time + seconds
        insert_unless_there(session, worker)
        holder = session.get_one(WorkerRow, worker.name, with_for_update=True)
        if holder.queue != worker.queue and not is_dead(holder, time):
            return False
        holder.sqlmodel_update(worker.model_dump(exclude={"order"}))
        reclaim_from_worker(session, worker.name)
        return True


def heartbeat(bank: Bank, worker: WorkerRow, leases: Sequence[Lease], seconds: float) -> bool:
    """Store the worker's state and renew its leases. Return False if the bank no longer knows it."""
    state = {key: getattr(worker, key) for key in _REPORTED}
    this = update(WorkerRow).where(col(WorkerRow.queue) == worker.queue)
    with bank.writing() as session:
        beat = this.values(**state, seen_at=Now(), deadline=Now() + seconds)
        known = bool(session.connection().execute(beat).rowcount)
        renew(session, leases, seconds)
        return known


def leave(bank: Bank, worker: WorkerRow) -> None:
    """Take back a worker's ranges. A local worker's row is deleted, and any other stays listed as gone."""
    with bank.writing() as session:
        row = session.get(WorkerRow, worker.name, with_for_update=True)
        if row is not None and row.queue == worker.queue:
            reclaim_from_worker(session, row.name)
            row.deadline = row.speed = 0
            if row.local:
                session.delete(row)


def left_to_admit(bank: Bank, worker: WorkerRow) -> Sequence[int]:
    """Return the jobs whose first range this worker has staged, unless another worker can admit them."""
    earlier = aliased(Range)
    is_first = ~exists().where(
        col(earlier.kind) == Range.kind, col(earlier.owner) == Range.owner, col(earlier.first) < Range.first
    )
    others = exists().where(IS_PRESENT, TAKES_WORK, col(WorkerRow.name) != worker.name, ~col(WorkerRow.local))
    staged = select(Range.owner).where(Range.state == RangeState.STAGED, Range.worker == worker.name)
    with bank.reading() as session:
        return [] if session.exec(select(others)).one() else session.exec(staged.where(is_first)).all()


def remove_local_workers(bank: Bank) -> None:
    """Remove the workers of earlier `run` commands, and pause their jobs.

    The caller must hold an SQLite bank's file lock, which proves that those commands are dead.
    """
    with bank.reading() as session:
        dead = session.exec(select(WorkerRow).where(col(WorkerRow.local))).all()
    for worker in dead:
        if worker.job is not None:
            stop_if_active(bank, worker.job, Ending(JobState.PAUSED))
        leave(bank, worker)


def record_proof(bank: Bank, worker: str, signature: str, cause: str | None) -> None:
    """Record whether a worker reproduces a signature. `cause` says why not, and is None if it does."""
    with bank.writing() as session:
        proof = Proof(worker=worker, signature=signature, matches=cause is None, cause=cause)
        insert_unless_there(session, proof)


def read_proof(bank: Bank, worker: str, signature: str) -> Proof | None:
    with bank.reading() as session:
        return session.get(Proof, (worker, signature))


def scheduler_heartbeat(bank: Bank, seconds: float, broker: str = "", fault: Json | None = None) -> None:
    """Record the state of this host's scheduler, and delete processes that have been gone for a week."""
    host = socket.gethostname()
    unbroken_since = case((Now() < col(SchedulerRow.deadline), col(SchedulerRow.sending_since)))
    can_send = fault is None or not fault["kind"].startswith("broker")
    state = {
        "broker": broker,
        "fault": fault,
        "sending_since": func.coalesce(unbroken_since, Now()) if can_send else None,
    }
    in_dispute = select(Disagreement.id).where(
        col(Disagreement.is_open),
        or_(col(Disagreement.author) == WorkerRow.name, col(Disagreement.auditor) == WorkerRow.name),
    )
    with bank.writing() as session:
        insert_unless_there(session, SchedulerRow(host=host, deadline=0))
        this = update(SchedulerRow).where(col(SchedulerRow.host) == host)
        session.exec(this.values(**state, deadline=Now() + seconds))
        session.exec(delete(SchedulerRow).where(col(SchedulerRow.deadline) < Now() - _SECONDS_TO_FORGET))
        long_gone = col(WorkerRow.seen_at) < Now() - _SECONDS_TO_FORGET
        session.exec(delete(WorkerRow).where(long_gone, col(WorkerRow.order).is_(None), ~in_dispute.exists()))
        session.exec(delete(Proof).where(col(Proof.worker).not_in(select(WorkerRow.name))))


def running_schedulers(session: Session) -> Sequence[SchedulerRow]:
    running = select(SchedulerRow).where(Now() < SchedulerRow.deadline)
    return session.exec(running.order_by(SchedulerRow.host)).all()


def has_standing_farm(bank: Bank, settings: Settings) -> bool:
    """Return whether a broker is set, or a scheduler or a `worker` has used the bank in the last week."""
    if settings.broker != IN_MEMORY_BROKER:
        return True
    since = Now() - _SECONDS_TO_FORGET
    scheduler = select(SchedulerRow.host).where(since < SchedulerRow.deadline)
    worker = select(WorkerRow.name).where(since < WorkerRow.seen_at, ~col(WorkerRow.local))
    with bank.reading() as session:
        return bool(session.exec(select(scheduler.exists() | worker.exists())).one())


def scheduler_hosts(bank: Bank) -> list[str]:
    with bank.reading() as session:
        return [one.host for one in running_schedulers(session)]


def worker_hosts(bank: Bank) -> list[str]:
    with bank.reading() as session:
        return list(session.exec(select(WorkerRow.host).where(IS_PRESENT)))


def proofs_for(jobs: ColumnElement[bool]) -> ColumnElement[bool]:
    """Return the condition for the proofs that these jobs and the re-verifications under way need."""
    return or_(
        col(Proof.signature).in_(select(Job.signature).where(jobs)),
        col(Proof.signature).in_(select(Reverification.fingerprint).where(IS_UNDER_WAY)),
    )
