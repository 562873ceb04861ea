"""A process's lookalike index of one game's live puzzles, which it fills from the bank a page at a time."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import case, select
from sqlmodel import Session

from puzzlefarm.engine.dedupe import empty_index, traits_from_json
from puzzlefarm.engine.maker import rules_fingerprint
from puzzlefarm.game import AnyGame
from puzzlefarm_storage.engines import plain_rows
from puzzlefarm_storage.queries.games import rules_of
from puzzlefarm_storage.queries.puzzles import IS_LIVE, PAGE, puzzles
from puzzlefarm_storage.queries.watermark import last_checked_under
from puzzlefarm_storage.tables import GameRow

_PAGE = 2 * PAGE


class LiveIndex:
    """The index for one epoch of the game, in which puzzles are only added to the live set."""

    def __init__(self, game: AnyGame, row: GameRow, checked_to: int = 0) -> None:
        """The traits of the puzzles up to the number `checked_to` are known to be current."""
        self._game, self._checked_to = game, checked_to
        self.epoch = row.epoch
        self.rules = rules_of(game, row)
        self.fingerprint = rules_fingerprint(game, self.rules)
        self.lookalikes = empty_index(game, self.rules)
        """None in a game without lookalikes."""
        self.indexed_to = 0
        """It holds all the live puzzles up to this number."""
        self.seed_of: dict[str, int | None] = {}
        """By duplicate key. Too many puzzles are screened out to look each one up in the bank."""

    def add(self, page: Sequence[Any]) -> bool:
        """Index what `traits_after` returned. Return True if that was the last page."""
        for number, duplicate_key, seed, stored, puzzle, solution in page:
            traits = stored if puzzle is None else traits_from_json(self._game, puzzle, solution)
            if traits and self.lookalikes:
                self.lookalikes.add(bytes.fromhex(traits))
            self.seed_of[duplicate_key] = seed
            self.indexed_to = number
        return len(page) < _PAGE

    def add_next_page(self, session: Session) -> bool:
        """Read and index a page. Return True if the index is now up to date."""
        if not self.lookalikes:
            return True
        name = self._game.about.name
        return self.add(traits_after(session, name, self.fingerprint, self.indexed_to, self._checked_to))


def traits_after(
    session: Session, game: str, fingerprint: str, number: int, checked_to: int = 0
) -> Sequence[Any]:
    """Return the traits of the next page of live puzzles."""
    # Traits written under another fingerprint may have another format, so they are computed again.
    foreign = (last_checked_under(game) != fingerprint) & (puzzles.c.number > checked_to)
    texts = (case((foreign, puzzles.c[name])) for name in ("puzzle", "solution"))
    query = select(*puzzles.c["number", "duplicate_key", "seed", "traits"], *texts).where(
        puzzles.c.number > number, puzzles.c.game == game, IS_LIVE
    )
    return plain_rows(session.connection(), query.order_by(puzzles.c.number).limit(_PAGE))
