"""The workers that the bank knows: joining, being heard from, proving signatures and leaving."""

import socket
from collections.abc import Callable, Iterable

from sqlalchemy import delete, or_, update
from sqlmodel import Session, col, select

from storage.bank import Bank
from storage.bulk import insert_unless_there
from storage.clock import Now, now
from storage.jobs import stop_if_active
from storage.progress import Ending
from storage.ranges import Lease, renew, taking_back
from storage.tables import Disagreement, JobState, Proof, Range, SchedulerRow, WorkerRow

_SECONDS_TO_FORGET = 7 * 86_400


def join(bank: Bank, worker: WorkerRow, seconds: float, is_dead: Callable[[WorkerRow, float], bool]) -> bool:
    """Enter under `worker.name`, unless its holder is still there. `is_dead` gets that one, and the time."""
    with bank.writing() as session:
        time = now(session)
        worker.seen_at, worker.deadline = time, time + seconds
        insert_unless_there(session, worker)
        holder = session.get_one(WorkerRow, worker.name, with_for_update=True)
        if holder.queue != worker.queue and not is_dead(holder, time):
            return False
        holder.sqlmodel_update(worker.model_dump(exclude={"order"}))
        _release(session, worker.name)
        return True


def heartbeat(bank: Bank, worker: WorkerRow, speed: float, leases: Iterable[Lease], seconds: float) -> bool:
    """Keep the worker and its leases alive. False if the bank no longer knows it."""
    this = update(WorkerRow).where(col(WorkerRow.queue) == worker.queue)
    with bank.writing() as session:
        beat = this.values(speed=speed, leaving=worker.leaving, seen_at=Now(), deadline=Now() + seconds)
        known = bool(session.connection().execute(beat).rowcount)
        renew(session, leases, seconds)
        return known


def leave(bank: Bank, worker: WorkerRow) -> None:
    """A standing worker stays on the roster, as gone."""
    with bank.writing() as session:
        row = session.get(WorkerRow, worker.name, with_for_update=True)
        if row is not None and row.queue == worker.queue:
            _release(session, row.name)
            row.deadline = row.speed = 0
            if row.local:
                session.delete(row)


def _release(session: Session, name: str) -> None:
    session.connection().execute(taking_back(col(Range.worker) == name))
    session.connection().execute(delete(Proof).where(col(Proof.worker) == name))


def void_local_workers(bank: Bank) -> None:
    """For the holder of an SQLite bank's file lock, who knows that every earlier `run` is dead."""
    with bank.reading() as session:
        dead = session.exec(select(WorkerRow).where(col(WorkerRow.local))).all()
    for worker in dead:
        if worker.job is not None:
            stop_if_active(bank, worker.job, Ending(JobState.PAUSED))
        leave(bank, worker)


def record_proof(bank: Bank, worker: str, signature: str, cause: str | None) -> None:
    """`cause` says why the worker cannot reproduce the signature, and is None if it can."""
    with bank.writing() as session:
        insert_unless_there(
            session, Proof(worker=worker, signature=signature, matches=cause is None, cause=cause)
        )


def read_proof(bank: Bank, worker: str, signature: str) -> Proof | None:
    with bank.reading() as session:
        return session.get(Proof, (worker, signature))


def scheduler_heartbeat(bank: Bank, seconds: float) -> None:
    """Note that a scheduler runs on this host, and forget processes that are long gone."""
    host = socket.gethostname()
    in_dispute = select(Disagreement.id).where(
        col(Disagreement.is_open),
        or_(col(Disagreement.author) == WorkerRow.name, col(Disagreement.auditor) == WorkerRow.name),
    )
    with bank.writing() as session:
        insert_unless_there(session, SchedulerRow(host=host, deadline=0))
        session.exec(
            update(SchedulerRow).where(col(SchedulerRow.host) == host).values(deadline=Now() + seconds)
        )
        session.exec(delete(SchedulerRow).where(col(SchedulerRow.deadline) < Now() - _SECONDS_TO_FORGET))
        long_gone = col(WorkerRow.seen_at) < Now() - _SECONDS_TO_FORGET
        session.exec(delete(WorkerRow).where(long_gone, col(WorkerRow.order).is_(None), ~in_dispute.exists()))
        session.exec(delete(Proof).where(col(Proof.worker).not_in(select(WorkerRow.name))))


def scheduler_hosts(bank: Bank) -> list[str]:
    with bank.reading() as session:
        return list(session.exec(select(SchedulerRow.host).where(Now() < SchedulerRow.deadline)))


def worker_hosts(bank: Bank) -> list[str]:
    with bank.reading() as session:
        return list(session.exec(select(WorkerRow.host).where(Now() < WorkerRow.deadline)))
