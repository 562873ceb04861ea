"""Ends a re-verification once workers have checked all its puzzles.

Up to here no puzzle has changed. One worker, which holds the lease of the `settle` range, now does this:

1. Find the puzzles that have become duplicates or lookalikes (`dedupe`).
2. Hold back an unattended run that would quarantine too many live puzzles, since that suggests a bad deploy.
   It then ends without changing any.
3. Quarantine, amend and restore puzzles (`apply`).
4. Advance the game's watermark. A check of a blocked worker skips this, as it covers only some puzzles.
5. Recount the tallies, store the collections' slots, and end the re-verification.

The work is split into short transactions, each of which first checks the lease. After a crash another worker
can take over: `is_sifted` records that steps 1 and 2 are done, and `applied_at` which rechecks are. The
watermark moves only after every change, so an interruption leaves the puzzles due.
"""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import ColumnElement, delete, func, select, update
from sqlmodel import Session, col

from puzzlefarm.engine.recheck import BROKEN, OK, REGRADED, RESTORED, WRONG_SEED, Recheck
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Model
from puzzlefarm_jobs.generation.live_set import LiveSet
from puzzlefarm_jobs.reverification.apply import Applier
from puzzlefarm_jobs.reverification.collections import Review
from puzzlefarm_jobs.reverification.dedupe import LIGHT_COLUMNS, DedupePass
from puzzlefarm_jobs.reverification.report import counts_by_result
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.puzzles import pages_of, puzzles
from puzzlefarm_storage.queries.ranges import Lease, held_range
from puzzlefarm_storage.queries.reverifications import (
    IS_CHANGE,
    NEWLY_BROKEN,
    count_results,
    due_puzzles,
    end_reverification,
    lock_reverification,
    page_of_rechecks,
    possible_duplicates,
    rechecks,
    rechecks_of,
    replace_rechecks,
    rows_of,
)
from puzzlefarm_storage.queries.tallies import recount
from puzzlefarm_storage.queries.watermark import UNCHECKED, advance_watermark
from puzzlefarm_storage.sql import Now, now
from puzzlefarm_storage.tables import GameRow, Reverification, ReverificationState, Tally

log = logging.getLogger(__name__)

_SECONDS_TO_KEEP_REPORTS = 7 * 86_400
_UNAPPLIED = rechecks.c.applied_at.is_(None)


class LeaseLost(Exception):
    """The lease has expired, or the re-verification was cancelled."""


class Finalizer:
    """Runs the steps above for one re-verification."""

    def __init__(
        self,
        bank: Bank,
        game: AnyGame,
        rules: Model,
        reverification: Reverification,
        lease: Lease,
        tick: Callable[[], None],
    ) -> None:
        """`tick` is called often, to show that the process is not hung."""
        self._bank, self._game, self._rules = bank, game, rules
        self._reverification, self._lease, self._tick = reverification, lease, tick

    def finalize(self, review: Review, warnings: list[str]) -> None:
        """Run the remaining steps, or raise `LeaseLost`. `review` is the check of the game's collections."""
        if not self._reverification.is_sifted and not self._dedupe_and_decide(review, warnings):
            return
        applier = Applier(self._reverification)
        self._apply(rechecks.c.result == BROKEN, applier.quarantine)
        self._apply(rechecks.c.result.in_([OK, REGRADED]), applier.amend)
        self._restore(applier)
        if self._reverification.suspect is None:
            self._advance_watermark()
        self._finish(review)

    def _fence(self, session: Session) -> Reverification:
        """Lock the game and return the re-verification. Raise `LeaseLost` if this worker may not go on."""
        self._tick()
        reverification = lock_reverification(session, self._reverification.id)
        if reverification.state != ReverificationState.RUNNING or held_range(session, self._lease) is None:
            raise LeaseLost
        return reverification

    @contextmanager
    def _fenced(self) -> Iterator[tuple[Session, Reverification]]:
        with self._bank.writing() as session:
            yield session, self._fence(session)

    def _dedupe_and_decide(self, review: Review, warnings: list[str]) -> bool:
        """Run the dedupe pass and count the results. Return False if the run is held back."""
        undue = self._dedupe() if self._reverification.checked else 0
        with self._fenced() as (session, reverification):
            reverification.checked += undue
            reverification.is_sifted, reverification.warnings = True, warnings
            reverification.results = count_results(session, reverification.id)
            total = select(func.sum(Tally.live)).where(col(Tally.game) == reverification.game)
            live = int(session.connection().execute(total).scalar() or 0) + review.live
            broken = _count_for_hold_back(session, reverification.id) + review.results[NEWLY_BROKEN]
            if reverification.hold_back_share is None or broken <= reverification.hold_back_share * live:
                return True
            reason = (
                f"It would quarantine {broken:,} of {live:,} live puzzles, which looks like a bad deploy, "
                "so it changed nothing. If they really are broken, "
                f"run `puzzlefarm reverify {reverification.game}`."
            )
            review.count_in(reverification)
            end_reverification(session, reverification, ReverificationState.HELD, reason)
        log.error("The re-verification of %s is held back. %s", reverification.game, reason)
        return False

    def _dedupe(self) -> int:
        """Store what the dedupe pass finds. Return how many of the broken puzzles were not due."""

        def found_by_workers(page: Sequence[Any]) -> dict[int, Recheck]:
            within = rechecks.c.number <= page[-1].number
            found = rechecks_of(self._bank, self._reverification.id, within, after=page[0].number - 1)
            numbers = {row.number for row in page}
            return {one.number: one for one in found if one.number in numbers}

        only = [] if self._game.lookalikes() else [possible_duplicates(self._bank, self._reverification.id)]
        undue, dedupe = 0, DedupePass(self._bank, self._game, self._rules, self._reverification)
        for deduped in dedupe.run(LIGHT_COLUMNS, found_by_workers, *only):
            self._tick()
            undue += deduped.undue_but_broken
            if deduped.amended:
                with self._fenced() as (session, reverification):
                    replace_rechecks(session, reverification.id, deduped.amended)
        return undue

    def _unapplied(self, session: Session, after: int, kind: ColumnElement[bool]) -> list[Recheck]:
        return page_of_rechecks(session, self._reverification.id, after, kind, _UNAPPLIED)

    def _apply(self, kind: ColumnElement[bool], change: Callable[[Session, list[Recheck]], None]) -> None:
        after = 0
        while True:
            with self._fenced() as (session, _):
                page = self._unapplied(session, after, kind)
                if not page:
                    return
                change(session, page)
                after = self._mark_applied(session, page)

    def _mark_applied(self, session: Session, page: list[Recheck]) -> int:
        these = rows_of(self._reverification.id, page)
        session.connection().execute(update(rechecks).where(these).values(applied_at=Now()))
        return page[-1].number

    def _restore(self, applier: Applier) -> None:
        checked_to = self._reverification.last if self._reverification.suspect is None else 0
        live_set, after = LiveSet(self._bank, self._game, self._tick, checked_to), 0
        while True:
            with self._bank.reading() as session:
                page = self._unapplied(session, after, rechecks.c.result == RESTORED)
            if not page:
                return
            with live_set.admission() as admission:
                self._fence(admission.session)
                applier.restore(admission, page)
                after = self._mark_applied(admission.session, page)

    def _advance_watermark(self) -> None:
        """Record that the puzzles were checked under the new fingerprint."""
        with self._fenced() as (session, reverification):
            game = session.get_one(GameRow, reverification.game)
            advance_watermark(game, reverification.last, str(reverification.fingerprint))
        # Changed rows get their fingerprint only now. Earlier, the old watermark would have overridden it.
        unchecked = puzzles.c.fingerprint == UNCHECKED
        stamp = update(puzzles).where(unchecked).values(fingerprint=reverification.fingerprint)
        for page in pages_of(self._bank, (), unchecked, due_puzzles(reverification)):
            with self._fenced() as (session, _):
                session.connection().execute(stamp.where(puzzles.c.number.in_([row.number for row in page])))

    def _finish(self, review: Review) -> None:
        """End the re-verification, and delete old rechecks that are not part of a puzzle's history."""
        with self._fenced() as (session, reverification):
            game, connection = session.get_one(GameRow, reverification.game), session.connection()
            reverification.results = count_results(session, reverification.id)
            # Also recount if an earlier run advanced the watermark but stopped before recounting.
            if reverification.checked or game.checked_under.keys() - {reverification.fingerprint}:
                recount(session, game)
            review.store(session)
            review.count_in(reverification)
            game.results = dict(Counter(game.results) + Counter(counts_by_result(reverification)))
            if reverification.suspect is None:
                game.reverified_at = now(session)
            end_reverification(session, reverification, ReverificationState.DONE)
            old = select(col(Reverification.id)).where(
                col(Reverification.ended_at) < Now() - _SECONDS_TO_KEEP_REPORTS
            )
            no_history = _UNAPPLIED | ~IS_CHANGE
            connection.execute(delete(rechecks).where(rechecks.c.reverification.in_(old), no_history))


def _count_for_hold_back(session: Session, reverification: int) -> int:
    """Count the live puzzles that would be quarantined.

    A wrong seed is left out, because it comes from a faulty machine and not from a deploy.
    """
    found = rechecks.c.reverification == reverification, rechecks.c.problems != WRONG_SEED
    query = select(func.count()).where(*found, rechecks.c.old_problems.is_(None))
    return session.connection().execute(query).scalar_one()
