"""What becomes of a range whose child died, hung or raised an error."""

import logging

from sqlmodel import Session

from puzzlefarm.outcomes import CRASHED
from storage.audits import conclude_audit
from storage.bank import Bank
from storage.ranges import TAKEN_BACK, Lease, held_range
from storage.rechecks import conclude_crashed_check
from storage.reverifications import end_reverification, lock_reverification
from storage.staging import Staged
from storage.tables import Range, RangeKind, RangeState, ReverificationState

log = logging.getLogger(__name__)

STRIKES_TO_CRASH = 2


def give_back(bank: Bank, lease: Lease, culprit: int | None) -> bool:
    """Return a range, blaming the seed `culprit` if the child was on one. True if that is now crashed."""
    with bank.writing() as session:
        row = held_range(session, lease)
        if row is None:
            return False
        if culprit is not None and (row.first == row.last or row.kind == RangeKind.AUDIT):
            row.strikes += 1
            if row.strikes >= STRIKES_TO_CRASH:
                log.error("%s has failed twice by itself, and counts as crashed.", _in_words(row, culprit))
                _give_up(session, row)
                return True
        elif culprit is not None:
            for first, last in ((row.first, culprit - 1), (culprit + 1, row.last)):
                if first <= last:
                    session.add(Range(kind=row.kind, owner=row.owner, first=first, last=last))
            row.first = row.last = culprit
        log.warning("%s did not finish, and is sent again.", _in_words(row, culprit))
        row.sqlmodel_update(TAKEN_BACK)
        return False


def _give_up(session: Session, row: Range) -> None:
    match row.kind:
        case RangeKind.GENERATE:
            row.state, row.lease = RangeState.STAGED, None
            row.staged = Staged([({CRASHED: 1}, None)]).packed()
        case RangeKind.AUDIT:
            conclude_audit(session, row, digest=CRASHED)
        case RangeKind.CHECK:
            conclude_crashed_check(session, row)
        case RangeKind.SETTLE:
            reason = "Its last step twice killed, hung or failed a process. See the workers' logs."
            end_reverification(
                session, lock_reverification(session, row.owner), ReverificationState.FAILED, reason
            )


def _in_words(row: Range, culprit: int | None) -> str:
    if culprit is None or row.kind == RangeKind.SETTLE:
        return f"Range {row.id}"
    return f"Puzzle number {culprit}" if row.kind == RangeKind.CHECK else f"Seed {culprit} of job {row.owner}"
