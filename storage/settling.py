"""Ends a re-verification whose puzzles have all been checked: sifts, then quarantines and restores.

Each step is a run of short transactions under the range's lease, and can be done again after a crash.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import ColumnElement, bindparam, delete, func, select, update
from sqlmodel import Session, col

from puzzlefarm import outcomes
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Model
from puzzlefarm.rechecking import BROKEN, OK, REGRADED, RESTORED, Recheck
from puzzlefarm.records import json_text
from storage.bank import Bank
from storage.clock import Now, now
from storage.live_set import LiveSet
from storage.puzzles import PAGE, lenient_json, live_duplicate_keys, puzzles
from storage.ranges import Lease, held_range
from storage.rechecks import (
    IS_NEWS,
    NEWLY_BROKEN,
    count_results,
    page_of_rechecks,
    rechecks,
    rechecks_of,
    replace_rechecks,
)
from storage.reverification_reports import results_of
from storage.reverifications import due_puzzles, end_reverification, lock_reverification
from storage.sifting import LIGHT_COLUMNS, Sifter, too_alike
from storage.tables import GameRow, PuzzleState, Reverification, ReverificationState, Tally
from storage.tallies import count_scores, tally_of

log = logging.getLogger(__name__)

_SECONDS_TO_KEEP_REPORTS = 7 * 86_400
_STAMPS_A_TRANSACTION = 5 * PAGE
_UPDATE = update(puzzles).where(puzzles.c.number == bindparam("which"))


class Overtaken(Exception):
    """The lease has run out, or the re-verification was cancelled."""


class Settler:
    def __init__(
        self,
        bank: Bank,
        game: AnyGame,
        rules: Model,
        reverification: Reverification,
        lease: Lease,
        tick: Callable[[], None],
    ) -> None:
        """`tick` is called often, to show that the work goes on."""
        self._bank, self._game, self._rules = bank, game, rules
        self._reverification, self._lease, self._tick = reverification, lease, tick

    def settle(self, warnings: list[str]) -> None:
        if not self._reverification.is_sifted and not self._sift_and_decide(warnings):
            return
        self._apply(rechecks.c.result == BROKEN, self._quarantine)
        self._apply(rechecks.c.result.in_([OK, REGRADED]), self._amend)
        self._restore()
        self._stamp()
        self._finish()

    def _fence(self, session: Session) -> Reverification:
        self._tick()
        reverification = lock_reverification(session, self._reverification.id)
        if reverification.state != ReverificationState.RUNNING or held_range(session, self._lease) is None:
            raise Overtaken
        return reverification

    @contextmanager
    def _fenced(self) -> Iterator[tuple[Session, Reverification]]:
        with self._bank.writing() as session:
            yield session, self._fence(session)

    def _sift_and_decide(self, warnings: list[str]) -> bool:
        """False if it is held back."""
        undue = self._sift() if self._reverification.checked else 0
        with self._fenced() as (session, reverification):
            reverification.checked += undue
            reverification.is_sifted, reverification.warnings = True, warnings
            reverification.results = count_results(session, reverification.id)
            total = select(func.sum(Tally.live)).where(col(Tally.game) == reverification.game)
            live, broken = (
                int(session.connection().execute(total).scalar() or 0),
                reverification.results[NEWLY_BROKEN],
            )
            if reverification.hold_back_share is None or broken <= reverification.hold_back_share * live:
                return True
            reason = (
                f"It would quarantine {broken:,} of {live:,} live puzzles, which looks like a bad deploy, "
                "so it changed nothing. If they really are broken, "
                f"run `puzzlefarm reverify {reverification.game}`."
            )
            end_reverification(session, reverification, ReverificationState.HELD, reason)
        log.error("The re-verification of %s is held back. %s", reverification.game, reason)
        return False

    def _sift(self) -> int:
        def found_by_workers(page: Sequence[Any]) -> dict[int, Recheck]:
            span = rechecks.c.number.between(page[0].number, page[-1].number)
            return {one.number: one for one in rechecks_of(self._bank, self._reverification.id, span)}

        undue = 0
        for sifted in Sifter(self._bank, self._game, self._rules, self._reverification).sift(
            LIGHT_COLUMNS, found_by_workers
        ):
            self._tick()
            undue += sifted.undue_but_broken
            if sifted.amended:
                with self._fenced() as (session, reverification):
                    replace_rechecks(session, reverification.id, sifted.amended)
        return undue

    def _unapplied(self, session: Session, after: int, kind: ColumnElement[bool]) -> list[Recheck]:
        return page_of_rechecks(
            session, self._reverification.id, after, kind, rechecks.c.applied_at.is_(None)
        )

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
        these = (
            rechecks.c.reverification == self._reverification.id,
            rechecks.c.number.in_([one.number for one in page]),
        )
        session.connection().execute(update(rechecks).where(*these).values(applied_at=Now()))
        return page[-1].number

    def _quarantine(self, session: Session, page: list[Recheck]) -> None:
        self._update(
            session,
            page,
            lambda one: {
                "state": PuzzleState.QUARANTINED.value,
                "problems": one.problems,
                "evidence": json_text(
                    {"message": one.message, "rival": one.rival and lenient_json(one.rival)}
                ),
            },
        )
        self._move(session, [one for one in page if one.is_newly_broken], live=-1)

    def _amend(self, session: Session, page: list[Recheck]) -> None:
        """Give live puzzles today's grade and keys."""
        numbers = select(puzzles.c.number, puzzles.c.duplicate_key, puzzles.c.traits)
        stored = session.connection().execute(
            numbers.where(puzzles.c.number.in_([one.number for one in page]))
        )
        old = {number: (key, traits) for number, key, traits in stored}
        # A puzzle with such a key may have been admitted since the sifting.
        new_keys = [str(one.duplicate_key) for one in page if one.duplicate_key != old[one.number][0]]
        taken = live_duplicate_keys(session, new_keys)
        clashing = {
            one.number
            for one in page
            if one.duplicate_key in taken and one.duplicate_key != old[one.number][0]
        }
        self._refuse(session, [too_alike(one, outcomes.DUPLICATE) for one in page if one.number in clashing])
        self._update(session, [one for one in page if one.number not in clashing], _as_live)
        if any((one.duplicate_key, one.traits) != old[one.number] for one in page):
            session.get_one(GameRow, self._game.about.name).epoch += 1

    def _restore(self) -> None:
        """A restored puzzle is admitted again, so it is compared with all that is live at that moment."""
        live_set, after, kind = LiveSet(self._bank, self._game, self._tick), 0, rechecks.c.result == RESTORED
        while True:
            with self._bank.reading() as session:
                page = self._unapplied(session, after, kind)
            if not page:
                return
            with live_set.intake() as intake:
                self._fence(intake.session)
                intake.expect([str(one.duplicate_key) for one in page])
                judged = [(one, intake.judge(str(one.duplicate_key), one.traits)) for one in page]
                back = [one for one, outcome in judged if outcome == outcomes.ACCEPTED]
                self._refuse(
                    intake.session, [too_alike(*pair) for pair in judged if pair[1] != outcomes.ACCEPTED]
                )
                self._update(intake.session, back, _as_live)
                self._move(intake.session, back, live=+1)
                after = self._mark_applied(intake.session, page)

    def _refuse(self, session: Session, refused: list[Recheck]) -> None:
        replace_rechecks(session, self._reverification.id, refused)
        self._quarantine(session, refused)

    def _update(
        self, session: Session, page: list[Recheck], values_of: Callable[[Recheck], dict[str, Any]]
    ) -> None:
        fingerprint = self._reverification.fingerprint
        if rows := [{"which": one.number, "fingerprint": fingerprint, **values_of(one)} for one in page]:
            session.connection().execute(_UPDATE, rows)

    def _move(self, session: Session, moved: list[Recheck], live: int) -> None:
        for recipe, count in Counter(one.recipe for one in moved).items():
            tally = tally_of(session, self._game.about.name, recipe)
            tally.live += live * count
            tally.quarantined -= live * count
        if moved:
            session.get_one(GameRow, self._game.about.name).epoch += 1

    def _stamp(self) -> None:
        """Last of all, so that whatever cuts the rest short leaves the puzzles due."""
        reverification = self._reverification
        stale = due_puzzles(reverification), puzzles.c.fingerprint != reverification.fingerprint
        with self._bank.reading() as session:
            first = session.connection().execute(select(func.min(puzzles.c.number)).where(*stale)).scalar()
        for start in range(first or reverification.last + 1, reverification.last + 1, _STAMPS_A_TRANSACTION):
            span = puzzles.c.number.between(start, start + _STAMPS_A_TRANSACTION - 1)
            with self._fenced() as (session, _):
                session.connection().execute(
                    update(puzzles).where(*stale, span).values(fingerprint=reverification.fingerprint)
                )

    def _finish(self) -> None:
        with self._fenced() as (session, reverification):
            game, connection = session.get_one(GameRow, reverification.game), session.connection()
            reverification.results = count_results(session, reverification.id)
            game.results = dict(Counter(game.results) + Counter(results_of(reverification)))
            if reverification.checked:
                _recount(session, game)
            if reverification.suspect is None:
                game.reverified_at = now(session)
            end_reverification(session, reverification, ReverificationState.DONE)
            old = select(col(Reverification.id)).where(
                col(Reverification.ended_at) < Now() - _SECONDS_TO_KEEP_REPORTS
            )
            no_history = rechecks.c.applied_at.is_(None) | ~IS_NEWS
            connection.execute(delete(rechecks).where(rechecks.c.reverification.in_(old), no_history))


def _recount(session: Session, game: GameRow) -> None:
    """The tallies that a re-verification changes in too many ways to follow."""
    columns = puzzles.c["recipe", "state", "score", "fingerprint"]
    groups = session.connection().execute(
        select(*columns, func.count().label("size")).where(puzzles.c.game == game.name).group_by(*columns)
    )
    fingerprints: Counter[str] = Counter()
    scores: dict[str, list[tuple[float, int]]] = defaultdict(list)
    for group in groups:
        fingerprints[group.fingerprint] += group.size
        scores[group.recipe] += [(group.score, group.size)] * (group.state == PuzzleState.LIVE)
    game.checked_under = dict(fingerprints)
    for recipe, counts in scores.items():
        tally_of(session, game.name, recipe).scores = count_scores({}, counts)


def _as_live(one: Recheck) -> dict[str, Any]:
    values = {name: getattr(one, name) for name in ("grade", "score", "duplicate_key", "traits")}
    return values | {"state": PuzzleState.LIVE.value, "problems": None, "evidence": None}
