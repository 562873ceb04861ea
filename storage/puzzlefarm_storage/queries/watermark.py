"""The rules fingerprint under which each banked puzzle was last checked.

A row holds the one that admitted it. A re-verification that ends moves its game's mark, and so rewrites
none of the rows that it found sound.
"""

from sqlalchemy import ColumnElement, case, select
from sqlmodel import col

from puzzlefarm_storage.tables import GameRow, Puzzle

UNCHECKED = ""
"""In a row, it outranks the mark: that puzzle is due for a check whatever the rules are."""


def last_checked_under(game: str) -> ColumnElement[str]:
    verified_to, verified_under = (
        select(col(column)).where(col(GameRow.name) == game).scalar_subquery()
        for column in (GameRow.verified_to, GameRow.verified_under)
    )
    own = col(Puzzle.fingerprint)
    return case(((own != UNCHECKED) & (col(Puzzle.number) <= verified_to), verified_under), else_=own)


def advance_watermark(game: GameRow, number: int, fingerprint: str) -> None:
    """All of the game's puzzles up to `number` have been checked, and any others that the old mark covers."""
    game.verified_to, game.verified_under = max(game.verified_to, number), fingerprint
