"""Audits: a second worker generates some of a range's seeds again, and the two results are compared."""

import logging
from collections.abc import Sequence

from sqlmodel import Session, col, select

from puzzlefarm.models import Json
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.games import lock_game
from puzzlefarm_storage.queries.ranges import Lease, held_range
from puzzlefarm_storage.sql import now
from puzzlefarm_storage.tables import Disagreement, Job, Range

log = logging.getLogger(__name__)

AGREED, DISAGREED = "agreed", "disagreed"


def hand_in_audit(bank: Bank, lease: Lease, game: str, digest: str) -> None:
    """Conclude an audit with the digest of the auditor's results. Do nothing if its lease was lost."""
    with bank.writing() as session:
        # Every transaction locks the game before the range, which avoids deadlocks.
        lock_game(session, game)
        if row := held_range(session, lease):
            conclude_audit(session, row, digest)


def conclude_audit(session: Session, row: Range, digest: str) -> None:
    """Count the audit, record a disagreement if `digest` is not the expected one, and delete its range."""
    game = lock_game(session, session.get_one(Job, row.owner).game)
    result = AGREED if digest == row.expected else DISAGREED
    game.audits = game.audits | {result: game.audits.get(result, 0) + 1}
    if result == DISAGREED:
        found = Disagreement(
            job=row.owner,
            first=row.first,
            last=row.last,
            author=str(row.author),
            auditor=str(row.worker),
            found_at=now(session),
        )
        session.add(found)
        log.error("%s", disagreement_in_words(found))
    session.delete(row)


def open_disagreements(bank: Bank) -> Sequence[Disagreement]:
    query = select(Disagreement).where(col(Disagreement.is_open)).order_by(col(Disagreement.id))
    with bank.reading() as session:
        return session.exec(query).all()


def disagreement_in_words(found: Disagreement) -> str:
    return (
        f"The workers {found.author} and {found.auditor} disagree on seeds {found.first}:{found.last + 1} of "
        f"job {found.job}. `puzzlefarm block` the one that is wrong."
    )


def disagreement_as_dict(found: Disagreement) -> Json:
    seeds = [found.first, found.last + 1]
    return {"job": found.job, "seeds": seeds, "author": found.author, "auditor": found.auditor}
