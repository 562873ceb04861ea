"""Screens out duplicates and lookalikes in the process that made them, before they become records.

Within an epoch the live set only grows. So a puzzle that is too like any live puzzle, however old the view of
the bank, would be refused by admission too. Workers can find those in parallel, and admission, which is
serial, is left with the rest. Screening changes no outcome, so it is done only where it pays: in a game with
lookalikes, for cheap puzzles of which many are refused.
"""

from collections.abc import Sequence
from typing import Any

from sqlmodel import select

from puzzlefarm.engine import outcomes
from puzzlefarm.engine.dedupe import keys_of
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Model
from puzzlefarm_jobs.generation.live_index import LiveIndex, traits_after
from puzzlefarm_storage.bank import Bank, BankCaller
from puzzlefarm_storage.tables import GameRow, Job

_LEAST_REFUSED_SHARE = 0.1
_DEAREST_PUZZLE_SECONDS = 0.001
"""Puzzles that cost more than this come slowly enough for admission to judge them all."""
_MOST_PUZZLES = 50_000
"""Every child keeps an index, so it stops growing here. Part of the live set is still a sound screen."""


class Screening:
    """One child's view of a game's live puzzles. It reads at most one more page of them for each range."""

    def __init__(self, bank: BankCaller, game: AnyGame) -> None:
        self._bank = bank
        self._game = game
        self._index: LiveIndex | None = None

    def prepare(self, job_id: int, fingerprint: str) -> int | None:
        """Get ready for a range that will be checked under `fingerprint`.

        Returns the epoch in which `refused_key` holds, or None if the range should not be screened.
        """
        if not self._game.lookalikes():
            return None
        row, counts, cpu_seconds = self._bank.call(_game_and_counts, job_id)
        made = outcomes.made(counts)
        refused = made - counts.get(outcomes.ACCEPTED, 0)
        if refused <= _LEAST_REFUSED_SHARE * made or cpu_seconds > _DEAREST_PUZZLE_SECONDS * made:
            return None
        if self._index is None or self._index.epoch != row.epoch:
            self._index = LiveIndex(self._game, row)
        index = self._index
        # The epoch was read first. If it has changed since, admission sees that and discards the range.
        if len(index.seed_of) < _MOST_PUZZLES:
            index.add(self._bank.call(_traits_after, row.name, index.fingerprint, index.indexed_to))
        return index.epoch if index.fingerprint == fingerprint else None

    def refused_key(self, puzzle: Model, solution: Model) -> str | None:
        """Return a sound puzzle's duplicate key if it is like a live puzzle, and otherwise None."""
        index, (key, traits) = self._index, keys_of(self._game, puzzle, solution)
        if not (index and index.lookalikes and traits):
            return None
        return key if key in index.seed_of or index.lookalikes.has_alike(bytes.fromhex(traits)) else None


def _game_and_counts(bank: Bank, job_id: int) -> tuple[GameRow, dict[str, int], float]:
    query = select(GameRow, Job.outcomes, Job.cpu_seconds).where(Job.id == job_id, Job.game == GameRow.name)
    with bank.reading() as session:
        row, counts, cpu_seconds = session.exec(query).one()
    return row, dict(counts), cpu_seconds


def _traits_after(bank: Bank, game: str, fingerprint: str, number: int) -> Sequence[Any]:
    with bank.reading() as session:
        return traits_after(session, game, fingerprint, number)
