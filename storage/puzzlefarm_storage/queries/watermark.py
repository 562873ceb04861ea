"""Tracks the rules fingerprint under which each banked puzzle was last checked.

A row stores the fingerprint that admitted it. A game's watermark overrides that for all rows up to some
number. A re-verification advances the watermark, and so need not rewrite the rows that it found unchanged.
"""

from sqlalchemy import ColumnElement, case, select
from sqlmodel import col

from puzzlefarm_storage.tables import GameRow, Puzzle

UNCHECKED = ""
"""A row with this fingerprint is due for a check, whatever the watermark and the rules are."""


def last_checked_under(game: str) -> ColumnElement[str]:
    """Return the SQL expression for the fingerprint under which a puzzle was last checked."""
    verified_to, verified_under = (
        select(col(column)).where(col(GameRow.name) == game).scalar_subquery()
        for column in (GameRow.verified_to, GameRow.verified_under)
    )
    own = col(Puzzle.fingerprint)
    return case(((own != UNCHECKED) & (col(Puzzle.number) <= verified_to), verified_under), else_=own)


def advance_watermark(game: GameRow, number: int, fingerprint: str) -> None:
    """Record that the puzzles up to `number`, and all under the old watermark, have been checked."""
    game.verified_to, game.verified_under = max(game.verified_to, number), fingerprint
