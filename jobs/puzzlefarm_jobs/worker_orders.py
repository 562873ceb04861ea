"""An operator's orders to a worker: drain, block and release."""

from sqlalchemy import delete, or_, update
from sqlmodel import Session, col, select

from puzzlefarm.errors import AnswerIsNo, unknown
from puzzlefarm_jobs.reverification.request import suspect_worker
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.games import lock_game
from puzzlefarm_storage.queries.ranges import TAKEN_BACK
from puzzlefarm_storage.tables import Disagreement, GameRow, Order, Range, WorkerRow


def drain_worker(bank: Bank, name: str) -> None:
    """Let a worker finish the ranges that it has claimed, and give it no more."""
    with bank.writing() as session:
        worker = _named(session, name)
        if worker.order == Order.BLOCK:
            raise AnswerIsNo(f"{name} is blocked, and draining it would lift that. Release it first.")
        worker.order = Order.DRAIN


def block_worker(bank: Bank, name: str) -> None:
    """Stop trusting a worker. Its staged ranges are generated again, and its puzzles are checked again."""
    with bank.writing() as session:
        # With every game locked, nothing of this worker's can be admitted meanwhile.
        games = session.exec(select(GameRow.name).order_by(GameRow.name)).all()
        for game in games:
            lock_game(session, game)
        _named(session, name).order = Order.BLOCK
        session.exec(update(Range).where(col(Range.worker) == name).values(staged=None, **TAKEN_BACK))
        session.exec(delete(Range).where(col(Range.author) == name))
        for game in games:
            suspect_worker(session, game, name)
        _close_disagreements(session, name)


def release_worker(bank: Bank, name: str) -> None:
    """Lift an order, and dismiss the disagreements that name the worker."""
    with bank.writing() as session:
        _named(session, name).order = None
        _close_disagreements(session, name)


def _named(session: Session, name: str) -> WorkerRow:
    worker = session.get(WorkerRow, name)
    if worker is None:
        raise unknown("worker", name, session.exec(select(WorkerRow.name)))
    return worker


def _close_disagreements(session: Session, name: str) -> None:
    named = or_(col(Disagreement.author) == name, col(Disagreement.auditor) == name)
    session.exec(update(Disagreement).where(named).values(is_open=False))
