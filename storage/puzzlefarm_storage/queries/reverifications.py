"""A re-verification's life: what it covers, its start and its end."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, func
from sqlmodel import Session, col, select

from puzzlefarm.recipes import Definition
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.clock import now
from puzzlefarm_storage.queries.games import lock_game
from puzzlefarm_storage.queries.ranges import drop_ranges
from puzzlefarm_storage.queries.watermark import last_checked_under
from puzzlefarm_storage.tables import Puzzle, Range, RangeKind, Reverification, ReverificationState, Tally

UNDER_WAY = (ReverificationState.QUEUED, ReverificationState.RUNNING)
IS_HELD_SUSPICION = and_(
    col(Reverification.state) == ReverificationState.HELD, col(Reverification.suspect).is_not(None)
)
KINDS = (RangeKind.CHECK, RangeKind.SETTLE)


def due_puzzles(reverification: Reverification, up_to: int | None = None) -> ColumnElement[bool]:
    """The puzzles that it checks. Cut them short with `up_to`: of two bounds, SQLite may use the looser."""
    last = reverification.last if up_to is None else min(up_to, reverification.last)
    conditions = [col(Puzzle.game) == reverification.game, col(Puzzle.number) <= last]
    if reverification.suspect is not None:
        conditions.append(col(Puzzle.worker) == reverification.suspect)
    elif not reverification.everything:
        conditions.append(last_checked_under(reverification.game) != reverification.fingerprint)
    return and_(*conditions)


def held_definitions(session: Session, game: str) -> dict[str, Definition]:
    tallies = session.exec(select(Tally).where(Tally.game == game))
    return {
        tally.recipe: Definition(tally.recipe, **tally.definition) for tally in tallies if tally.definition
    }


def under_way_in(session: Session, game: str) -> Sequence[Reverification]:
    query = select(Reverification).where(
        Reverification.game == game, col(Reverification.state).in_(UNDER_WAY)
    )
    return session.exec(query.order_by(col(Reverification.id))).all()


def start_reverification(session: Session, reverification_id: int) -> bool:
    """A game's re-verifications run one at a time. This one covers what is banked by now."""
    reverification = lock_reverification(session, reverification_id)
    others = under_way_in(session, reverification.game)
    if reverification.state != ReverificationState.QUEUED or any(
        one.state == ReverificationState.RUNNING for one in others
    ):
        return False
    measure(session, reverification)
    reverification.state = ReverificationState.RUNNING
    return True


def measure(session: Session, reverification: Reverification) -> None:
    """Set the span and the number of the puzzles that are due now."""
    reverification.last = session.exec(select(func.max(Puzzle.number))).one() or 0
    extent = select(func.count(), func.min(Puzzle.number), func.max(Puzzle.number))
    count, lowest, highest = session.exec(extent.where(due_puzzles(reverification))).one()
    reverification.due, reverification.cut_to, reverification.last = count, (lowest or 1) - 1, highest or 0


def read_definitions(bank: Bank, game: str) -> dict[str, Definition]:
    with bank.reading() as session:
        return held_definitions(session, game)


def lock_reverification(session: Session, reverification_id: int) -> Reverification:
    lock_game(
        session, session.exec(select(Reverification.game).where(Reverification.id == reverification_id)).one()
    )
    return session.get_one(Reverification, reverification_id, populate_existing=True)


def end_reverification(
    session: Session, reverification: Reverification, state: ReverificationState, reason: str | None = None
) -> None:
    reverification.state, reverification.reason, reverification.ended_at = state, reason, now(session)
    drop_ranges(session, and_(col(Range.kind).in_(KINDS), col(Range.owner) == reverification.id))


def read_reverification(bank: Bank, reverification_id: int) -> Reverification:
    with bank.reading() as session:
        return session.get_one(Reverification, reverification_id)


def reverifications_under_way(bank: Bank, games: Sequence[str]) -> list[Reverification]:
    with bank.reading() as session:
        return [one for game in games for one in under_way_in(session, game)]


class ReverificationTimes(NamedTuple):
    """Each is by game."""

    first_requested: dict[str, float]
    last_quarantined: dict[str, float]
    """When a re-verification that put live puzzles in quarantine last ended."""


def reverification_times(bank: Bank) -> ReverificationTimes:
    first = select(Reverification.game, func.min(Reverification.created_at))
    last = select(Reverification.game, func.max(Reverification.ended_at)).where(
        Reverification.state == ReverificationState.DONE,
        col(Reverification.results)["newly_broken"].as_integer() > 0,
    )
    with bank.reading() as session:
        rows = (session.connection().execute(query.group_by(Reverification.game)) for query in (first, last))
        return ReverificationTimes(*({game: time or 0.0 for game, time in found} for found in rows))
