"""The workers that the bank knows: joining, being heard from, proving signatures and leaving."""

from collections.abc import Iterable

from sqlalchemy import delete, update
from sqlmodel import Session, col, select

from storage.bank import Bank
from storage.clock import Now, now
from storage.jobs import stop_if_active
from storage.progress import Ending
from storage.ranges import Lease, renew, taking_back
from storage.tables import JobState, Proof, Range, WorkerRow


def join(bank: Bank, worker: WorkerRow, seconds: float) -> None:
    with bank.writing() as session:
        time = now(session)
        _release(session, worker.name)
        worker.seen_at, worker.deadline = time, time + seconds
        session.merge(worker)


def heartbeat(bank: Bank, worker: WorkerRow, speed: float, leases: Iterable[Lease], seconds: float) -> bool:
    """Keep the worker and its leases alive. False if the bank no longer knows it."""
    this = update(WorkerRow).where(col(WorkerRow.queue) == worker.queue)
    with bank.writing() as session:
        renew(session, leases, seconds)
        beat = this.values(speed=speed, seen_at=Now(), deadline=Now() + seconds)
        return bool(session.connection().execute(beat).rowcount)


def leave(bank: Bank, worker: WorkerRow) -> None:
    with bank.writing() as session:
        row = session.get(WorkerRow, worker.name)
        if row is not None and row.queue == worker.queue:
            forget(session, row)


def forget(session: Session, worker: WorkerRow) -> None:
    _release(session, worker.name)
    session.delete(worker)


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
        session.merge(Proof(worker=worker, signature=signature, matches=cause is None, cause=cause))


def read_proof(bank: Bank, worker: str, signature: str) -> Proof | None:
    with bank.reading() as session:
        return session.get(Proof, (worker, signature))
