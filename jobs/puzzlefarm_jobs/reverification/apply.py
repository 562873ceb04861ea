"""Writes a re-verification's findings to the banked puzzles, one page at a time.

`finalize` applies them in this order, so that puzzles leave the live set before others return to it:

1. `quarantine` takes broken puzzles out of the live set, and stores why.
2. `amend` gives puzzles that stay live their new grade, duplicate key and traits.
3. `restore` admits quarantined puzzles that are sound again.

Admission goes on between pages, so steps 2 and 3 can still meet a clash. That puzzle is quarantined and its
recheck is corrected. A change to which puzzles are live, or to their keys or traits, raises the game's epoch.
Every process then rebuilds its lookalike index.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any

from sqlalchemy import Text, bindparam, case, cast, exists, select, update
from sqlmodel import Session

from puzzlefarm.engine.outcomes import ACCEPTED, DUPLICATE
from puzzlefarm.engine.recheck import Recheck
from puzzlefarm.records import json_text
from puzzlefarm_jobs.generation.live_set import AdmissionBatch
from puzzlefarm_jobs.reverification.dedupe import too_alike
from puzzlefarm_storage.queries.puzzles import IS_LIVE, lenient_json, live_duplicate_keys, puzzles
from puzzlefarm_storage.queries.reverifications import rechecks, replace_rechecks
from puzzlefarm_storage.queries.tallies import tally_of
from puzzlefarm_storage.queries.watermark import UNCHECKED, last_checked_under
from puzzlefarm_storage.tables import GameRow, PuzzleState, Reverification


class Applier:
    """Applies pages of one re-verification's rechecks. The caller must hold the game's lock."""

    def __init__(self, reverification: Reverification) -> None:
        self._id, self._game = reverification.id, reverification.game
        # A changed row becomes UNCHECKED unless it was checked under the new fingerprint already. It thus
        # stays due until `Finalizer` advances the watermark.
        is_current = last_checked_under(self._game) == reverification.fingerprint
        fingerprint = case((is_current, puzzles.c.fingerprint), else_=UNCHECKED)
        one_puzzle = update(puzzles).where(puzzles.c.number == bindparam("which"))
        self._statement = one_puzzle.values(fingerprint=fingerprint)

    def quarantine(self, session: Session, page: list[Recheck]) -> None:
        """Quarantine broken puzzles. Those that already were get their new problems."""
        self._update(session, page, _as_quarantined)
        self._adjust_tallies(session, [one for one in page if one.is_newly_broken], live=-1)

    def amend(self, session: Session, page: list[Recheck]) -> None:
        """Store the new grade and keys of live puzzles. Quarantine any whose new duplicate key is taken."""
        query = select(*puzzles.c["number", "duplicate_key", "traits"])
        rows = session.connection().execute(query.where(puzzles.c.number.in_([one.number for one in page])))
        old = {number: (key, traits) for number, key, traits in rows}
        rekeyed = [one for one in page if one.duplicate_key != old[one.number][0]]
        new_keys = [str(one.duplicate_key) for one in rekeyed]
        self._release(session, list(live_duplicate_keys(session, new_keys)))
        # A puzzle with one of the new keys may have been admitted since the dedupe pass.
        taken = live_duplicate_keys(session, new_keys)
        clashing = {one for one in rekeyed if one.duplicate_key in taken}
        self._refuse(session, [too_alike(one, DUPLICATE) for one in clashing])
        self._update(session, [one for one in page if one not in clashing], _as_live)
        if any((one.duplicate_key, one.traits) != old[one.number] for one in page):
            session.get_one(GameRow, self._game).epoch += 1

    def restore(self, admission: AdmissionBatch, page: list[Recheck]) -> None:
        """Admit quarantined puzzles again, comparing each with all that is live now."""
        admission.expect([str(one.duplicate_key) for one in page])
        judged = [(one, admission.judge(str(one.duplicate_key), one.traits)) for one in page]
        restored = [one for one, outcome in judged if outcome == ACCEPTED]
        refused = [too_alike(one, outcome) for one, outcome in judged if outcome != ACCEPTED]
        self._refuse(admission.session, refused)
        self._update(admission.session, restored, _as_live)
        self._adjust_tallies(admission.session, restored, live=+1)

    def _release(self, session: Session, keys: list[str]) -> None:
        """Take these keys from live puzzles that are about to get others, so that two can swap theirs.

        Such a puzzle has a placeholder meanwhile, and is due, so an interruption cannot leave it that way.
        """
        if not keys:
            return
        gets_another = exists().where(
            rechecks.c.reverification == self._id,
            rechecks.c.number == puzzles.c.number,
            rechecks.c.duplicate_key != puzzles.c.duplicate_key,
        )
        holders = update(puzzles).where(IS_LIVE, puzzles.c.duplicate_key.in_(keys), gets_another)
        placeholder = "released-" + cast(puzzles.c.number, Text)
        session.connection().execute(holders.values(duplicate_key=placeholder, fingerprint=UNCHECKED))

    def _refuse(self, session: Session, refused: list[Recheck]) -> None:
        replace_rechecks(session, self._id, refused)
        self.quarantine(session, refused)

    def _update(
        self, session: Session, page: list[Recheck], values_of: Callable[[Recheck], dict[str, Any]]
    ) -> None:
        if page:
            rows = [{"which": one.number, **values_of(one)} for one in page]
            session.connection().execute(self._statement, rows)

    def _adjust_tallies(self, session: Session, moved: list[Recheck], live: int) -> None:
        """Count puzzles as moved into the live set (`live` is +1) or out of it (-1)."""
        for recipe, count in Counter(one.recipe for one in moved).items():
            tally = tally_of(session, self._game, recipe)
            tally.live += live * count
            tally.quarantined -= live * count
        if moved:
            session.get_one(GameRow, self._game).epoch += 1


def evidence_of(message: str | None, rival: str | None = None) -> str:
    """Build the JSON for a quarantined row's `evidence` column. `rival` is a second solution."""
    return json_text({"message": message, "rival": rival and lenient_json(rival)})


def _as_quarantined(one: Recheck) -> dict[str, Any]:
    evidence = evidence_of(one.message, one.rival)
    return {"state": PuzzleState.QUARANTINED.value, "problems": one.problems, "evidence": evidence}


def _as_live(one: Recheck) -> dict[str, Any]:
    values = {name: getattr(one, name) for name in ("grade", "score", "duplicate_key", "traits")}
    return values | {"state": PuzzleState.LIVE.value, "problems": None, "evidence": None}
