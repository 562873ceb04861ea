"""What becomes of a range whose child died, hung or raised an error."""

from sqlmodel import Session

from puzzlefarm.outcomes import CRASHED
from storage.audits import conclude_audit
from storage.bank import Bank
from storage.ranges import TAKEN_BACK, Lease, held_range
from storage.staging import Staged
from storage.tables import Range, RangeKind, RangeState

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
                _give_up(session, row)
                return True
        elif culprit is not None:
            for first, last in ((row.first, culprit - 1), (culprit + 1, row.last)):
                if first <= last:
                    session.add(Range(kind=row.kind, owner=row.owner, first=first, last=last))
            row.first = row.last = culprit
        row.sqlmodel_update(TAKEN_BACK)
        return False


def _give_up(session: Session, row: Range) -> None:
    match row.kind:
        case RangeKind.GENERATE:
            row.state, row.lease = RangeState.STAGED, None
            row.staged = Staged([({CRASHED: 1}, None)]).packed()
        case RangeKind.AUDIT:
            conclude_audit(session, row, digest=CRASHED)
