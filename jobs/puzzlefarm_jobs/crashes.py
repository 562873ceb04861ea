"""Handles a range whose child process died, hung or raised an error.

If the child was working on one seed or puzzle, that item gets a range to itself. A failure that splitting
cannot narrow down is a strike, and a range is given up after `STRIKES_TO_CRASH` strikes.
"""

import json
import logging
from collections import Counter

from sqlmodel import Session, select

from puzzlefarm.engine.outcomes import CRASHED
from puzzlefarm.engine.recheck import crashed
from puzzlefarm_jobs.generation.audits import conclude_audit
from puzzlefarm_jobs.generation.lifecycle import lock_job, stop_job
from puzzlefarm_jobs.generation.stop_rules import Ending
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.puzzles import page_of, puzzles
from puzzlefarm_storage.queries.ranges import TAKEN_BACK, Lease, held_range
from puzzlefarm_storage.queries.reverifications import (
    KINDS,
    STORED_COLUMNS,
    end_reverification,
    lock_reverification,
    record_checks,
)
from puzzlefarm_storage.queries.staging import Staged
from puzzlefarm_storage.tables import (
    Job,
    JobState,
    Range,
    RangeKind,
    RangeState,
    Reverification,
    ReverificationState,
)

log = logging.getLogger(__name__)

STRIKES_TO_CRASH = 2


def release_crashed_range(bank: Bank, lease: Lease, culprit: int | None, raised: bool = False) -> bool:
    """Put a failed range back to be sent again, or give it up. Return True if it was given up.

    `culprit` is the seed, puzzle number or slot that the child was working on. Without one, a death is not
    held against the range. An error that was `raised` is, because it would recur for ever.
    """
    with bank.writing() as session:
        owner = _lock_owner(session, lease)
        row = held_range(session, lease)
        if row is None or owner is None:
            return False
        if row.kind == RangeKind.SETTLE and culprit:
            # A finalize range cannot be split, so it records the slots on which it has crashed.
            log.warning("The check of slot %d did not finish, and is tried again.", culprit)
            row.sqlmodel_update(TAKEN_BACK | {"staged": json.dumps([*_crashed_slots(row), culprit]).encode()})
            return False
        alone = row.first == row.last or row.kind == RangeKind.AUDIT
        row.strikes += raised if culprit is None else alone
        if row.strikes >= STRIKES_TO_CRASH:
            log.error("%s has failed twice by itself, and is given up.", _in_words(row, culprit))
            session.flush()
            _give_up(session, row, owner, is_one_item=culprit is not None and alone)
            return True
        log.warning("%s did not finish, and is sent again.", _in_words(row, culprit))
        if culprit is not None and not alone:
            for first, last in ((row.first, culprit - 1), (culprit + 1, row.last)):
                if first <= last:
                    session.add(Range(kind=row.kind, owner=row.owner, first=first, last=last))
            row.first, row.last, row.strikes = culprit, culprit, 0
        row.sqlmodel_update(TAKEN_BACK)
        return False


def crashing_slots(bank: Bank, lease: Lease) -> set[int]:
    """Return the numbers of the slots whose check has crashed this finalize range too often."""
    with bank.writing() as session:
        row = held_range(session, lease)
        crashes = Counter(_crashed_slots(row) if row else ())
    return {number for number, count in crashes.items() if count >= STRIKES_TO_CRASH}


def _crashed_slots(row: Range) -> list[int]:
    numbers: list[int] = json.loads(row.staged or b"[]")
    return numbers


def _lock_owner(session: Session, lease: Lease) -> Job | Reverification | None:
    """Lock and return the range's job or re-verification. The game is always locked before the range."""
    found = session.exec(select(Range.kind, Range.owner).where(Range.id == lease.range_id)).first()
    if found is None:
        return None
    kind, owner = found
    return lock_reverification(session, owner) if kind in KINDS else lock_job(session, owner)


def _give_up(session: Session, row: Range, owner: Job | Reverification, is_one_item: bool) -> None:
    """Record one seed, puzzle or audit as crashed. If no single item is to blame, fail the range's owner."""
    reason = "One of its steps failed twice. See the workers' logs."
    if row.kind == RangeKind.AUDIT:
        conclude_audit(session, row, digest=CRASHED)
    elif row.kind == RangeKind.GENERATE and is_one_item:
        row.state, row.lease = RangeState.STAGED, None
        row.staged = Staged.of([({CRASHED: 1}, None)]).packed()
    elif row.kind == RangeKind.CHECK and is_one_item:
        stored = page_of(session, STORED_COLUMNS, row.first - 1, puzzles.c.number == row.first)
        record_checks(session, row, row.last, len(stored), list(map(crashed, stored)))
    elif isinstance(owner, Job):
        stop_job(session, owner, Ending(JobState.FAILED, reason))
    else:
        end_reverification(session, owner, ReverificationState.FAILED, reason)


def _in_words(row: Range, culprit: int | None) -> str:
    if culprit is None or row.kind == RangeKind.SETTLE:
        return f"Range {row.id}"
    return f"Puzzle number {culprit}" if row.kind == RangeKind.CHECK else f"Seed {culprit} of job {row.owner}"
