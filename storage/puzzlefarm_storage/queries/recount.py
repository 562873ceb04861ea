"""Counts a game's puzzles afresh, after changes that its tallies cannot follow one by one."""

from collections import Counter

from sqlalchemy import func, select
from sqlmodel import Session, col

from puzzlefarm_storage.queries.puzzles import IS_LIVE, puzzles
from puzzlefarm_storage.queries.tallies import count_scores, tally_of
from puzzlefarm_storage.queries.watermark import last_checked_under
from puzzlefarm_storage.tables import GameRow, Tally


def recount(session: Session, game: GameRow) -> None:
    """The game's lock must be held."""
    for tally in session.scalars(select(Tally).where(col(Tally.game) == game.name)).all():
        tally.live, tally.quarantined, tally.scores = 0, 0, {}
    checked_under = last_checked_under(game.name).label("fingerprint")
    facts = select(*puzzles.c["recipe", "score"], IS_LIVE.label("is_live"), checked_under)
    columns = facts.where(puzzles.c.game == game.name).subquery().c
    groups = select(*columns, func.count().label("size")).group_by(*columns)
    fingerprints: Counter[str] = Counter()
    scores: dict[str, list[tuple[float, int]]] = {}
    for group in session.connection().execute(groups).all():
        fingerprints[group.fingerprint] += group.size
        if group.is_live:
            scores.setdefault(group.recipe, []).append((group.score, group.size))
        else:
            tally_of(session, game.name, group.recipe).quarantined += group.size
    game.checked_under = dict(fingerprints)
    for recipe, counts in scores.items():
        tally = tally_of(session, game.name, recipe)
        tally.live, tally.scores = sum(size for _, size in counts), count_scores({}, counts)
