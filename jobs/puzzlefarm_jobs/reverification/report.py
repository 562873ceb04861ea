"""Reports what a re-verification found, for `reverify`, `status` and the metrics."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from sqlmodel import Session, col, func, or_, select

from puzzlefarm.catalog import load_game
from puzzlefarm.engine.maker import rules_fingerprint
from puzzlefarm.engine.recheck import OK, RESULTS, VETOED, Recheck
from puzzlefarm.errors import BadInput
from puzzlefarm.models import Json
from puzzlefarm_jobs.reverification.collections import SlotResult
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import (
    CollectionOutline,
    SlotSummary,
    read_game_collections,
    use_of,
)
from puzzlefarm_storage.queries.games import rules_of
from puzzlefarm_storage.queries.reverifications import (
    IS_HELD_WORKER_CHECK,
    IS_UNDER_WAY,
    NEWLY_BROKEN,
    rechecks,
    rechecks_of,
)
from puzzlefarm_storage.sql import in_iso
from puzzlefarm_storage.tables import GameRow, Reverification, ReverificationState


def counts_by_result(reverification: Reverification) -> dict[str, int]:
    """Return how many puzzles had each result. The counts add up to `checked`."""
    others = {result: reverification.results.get(result, 0) for result in RESULTS if result != OK}
    return {OK: reverification.checked - sum(others.values()), **others}


@dataclass(frozen=True)
class ReverificationReport:
    """A re-verification's counts, and optionally the puzzles that it affected."""

    row: Reverification
    affected: Iterable[Recheck] = ()
    """The puzzles that are not simply ok, in order of admission. This may be a one-shot iterator."""
    held_up: str | None = None
    """Why the re-verification cannot make progress, if it cannot."""
    uses: Mapping[str, list[Json]] = field(default_factory=dict)
    """For each puzzle id, the levels and dates that use it."""

    @property
    def slots(self) -> list[SlotResult]:
        return [SlotResult(**one) for one in self.row.slots or ()]

    def puzzles(self) -> Iterator[Json]:
        """Yield an entry for each puzzle that is not simply ok: first the slots, then the banked puzzles."""
        for slot in self.slots:
            yield self._puzzle(slot, slot.problems, [slot.use]) | {"collection": slot.use["collection"]}
        for one in self.affected:
            problems = one.problems.split(",") if one.problems else []
            yield self._puzzle(one, problems, self.uses.get(one.id, []))

    def _puzzle(self, one: Recheck | SlotResult, problems: list[str], used_in: list[Json]) -> Json:
        return {
            "id": one.id,
            "game": self.row.game,
            "recipe": one.recipe,
            "result": one.result,
            "problems": problems,
            "message": one.message,
            "used_in": used_in,
        }

    @property
    def reason(self) -> str | None:
        return self.row.reason or self.held_up

    @property
    def counts(self) -> dict[str, int]:
        newly_broken = self.row.results.get(NEWLY_BROKEN, 0)
        return {"checked": self.row.checked, **counts_by_result(self.row), NEWLY_BROKEN: newly_broken}

    @property
    def in_figures(self) -> str:
        """The progress or the final counts, as a line of text."""
        row, counts = self.row, self.counts
        if row.state not in (ReverificationState.DONE, ReverificationState.HELD):
            return f"{row.checked:,} of {row.due:,} checked"
        return f"{row.checked:,} checked: " + ", ".join(f"{counts[result]:,} {result}" for result in RESULTS)

    def to_dict(self) -> Json:
        row = self.row
        return {
            "game": row.game,
            "state": row.state,
            "reason": self.reason,
            "suspect": row.suspect,
            "due": row.due,
            **self.counts,
            "warnings": row.warnings,
            "ended": row.ended_at and in_iso(row.ended_at),
        }


def full_report(bank: Bank, row: Reverification) -> ReverificationReport:
    """Return a report that includes the affected puzzles and where they are used."""
    affected = rechecks_of(bank, row.id, rechecks.c.result != OK)
    return ReverificationReport(row, affected, uses=uses_of(bank, row.game))


def uses_of(bank: Bank, game: str) -> dict[str, list[Json]]:
    """Return the levels and dates that use each puzzle id."""
    uses: dict[str, list[Json]] = {}
    for slot in read_game_collections(bank, game).slots:
        uses.setdefault(slot.id, []).append(use_of(slot))
    return uses


def totals_of(reports: Sequence[ReverificationReport]) -> dict[str, int]:
    return {key: sum(report.counts[key] for report in reports) for key in ("checked", *RESULTS, NEWLY_BROKEN)}


def latest_reverifications(bank: Bank) -> Sequence[Reverification]:
    """Return the re-verifications that `status` shows.

    They are those under way, the held-back checks of blocked workers, and each game's last whole result.
    """
    ended = select(func.max(Reverification.id)).where(~IS_UNDER_WAY, col(Reverification.suspect).is_(None))
    last_ended = col(Reverification.id).in_(ended.group_by(Reverification.game))
    wanted = or_(IS_UNDER_WAY, IS_HELD_WORKER_CHECK, last_ended)
    with bank.reading() as session:
        rows = session.exec(select(Reverification).where(wanted).order_by(col(Reverification.id))).all()
        return [_last_result(session, row) for row in rows]


def _last_result(session: Session, row: Reverification) -> Reverification:
    """Return `row`, or if it succeeded with nothing to check, the last success that did check something.

    That earlier result gets a note about the later run. The note is not stored.
    """
    if row.state != ReverificationState.DONE or row.checked or row.ended_at is None:
        return row
    earlier = select(Reverification).where(
        Reverification.game == row.game,
        Reverification.state == ReverificationState.DONE,
        Reverification.checked > 0,
        col(Reverification.suspect).is_(None),
    )
    result = session.exec(earlier.order_by(col(Reverification.id).desc()).limit(1)).first()
    if result is None:
        return row
    session.expunge(result)
    result.reason = f"A later run, at {in_iso(row.ended_at)}, found nothing more to check."
    result.warnings = row.warnings
    return result


def awaiting_a_check(row: GameRow, outlines: Iterable[CollectionOutline[SlotSummary]]) -> int | None:
    """Count a game's puzzles and slots that were not checked under this process's rules fingerprint.

    Return None if this process cannot load the game or its rule settings.
    """
    try:
        game = load_game(row.name)
        todays = rules_fingerprint(game, rules_of(game, row))
    except BadInput:
        return None
    banked = sum(count for fingerprint, count in row.checked_under.items() if fingerprint != todays)
    entries = (entry for outline in outlines if outline.row.game == row.name for entry in outline.slots)
    # A vetoed puzzle is never checked again.
    return banked + sum(entry.fingerprint != todays and entry.problems != VETOED for entry in entries)
