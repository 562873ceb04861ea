"""Screens out duplicates and lookalikes in the process that made them, before they are staged.

Within an epoch the live set only grows. So a puzzle that is too like any live puzzle, however old the view of
the bank, would be refused by admission too. Workers can find those in parallel, and admission, which is
serial, is left with the rest. Screening changes no outcome, so it is done only where it pays: in a game with
lookalikes, for cheap puzzles of which many are refused.
"""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from sqlmodel import select

from puzzlefarm.engine import outcomes
from puzzlefarm.engine.dedupe import Candidate
from puzzlefarm.game import AnyGame
from puzzlefarm_jobs.generation.live_index import LiveIndex, traits_after
from puzzlefarm_storage.bank import Bank, BankCaller
from puzzlefarm_storage.queries.staging import SeedResult
from puzzlefarm_storage.tables import GameRow, Job

_KEYS = itemgetter(*map(Candidate._fields.index, ("duplicate_key", "traits")))
_LEAST_REFUSED_SHARE = 0.1
_DEAREST_PUZZLE_SECONDS = 0.001
"""Puzzles that cost more than this come slowly enough for admission to judge them all."""
_MOST_PUZZLES = 50_000
"""Every child keeps an index, so it stops growing here. Part of the live set is still a sound screen."""


class Screen:
    """One child's view of a game's live puzzles. It reads at most one more page of them for each range."""

    def __init__(self, bank: BankCaller, game: AnyGame) -> None:
        self._bank = bank
        self._game = game
        self._index: LiveIndex | None = None

    def lookalikes_among(
        self, job_id: int, results: Sequence[SeedResult], fingerprint: str, seconds: float
    ) -> tuple[set[int], int | None]:
        """Return the places of the results that are like a live puzzle, and the epoch in which that holds.

        `fingerprint` is that of the rules that checked them, and `seconds` is what they cost to make.
        """
        if not self._game.lookalikes():
            return set(), None
        made = {place: _KEYS(result[1]) for place, result in enumerate(results) if result[1]}
        index = self._renewed_index(job_id) if seconds < len(made) * _DEAREST_PUZZLE_SECONDS else None
        if not (index and index.lookalikes and index.fingerprint == fingerprint):
            return set(), None
        alike = {
            place
            for place, (duplicate_key, traits) in made.items()
            if duplicate_key in index.seed_of or index.lookalikes.has_alike(bytes.fromhex(traits))
        }
        return alike, index.epoch if alike else None

    def _renewed_index(self, job_id: int) -> LiveIndex | None:
        """Return the index with a page more in it, or None if too few of the job's puzzles are refused."""
        row, counts = self._bank.call(_game_and_outcomes, job_id)
        made = outcomes.made(counts)
        if made - counts.get(outcomes.ACCEPTED, 0) <= _LEAST_REFUSED_SHARE * made:
            return None
        if self._index is None or self._index.epoch != row.epoch:
            self._index = LiveIndex(self._game, row)
        index = self._index
        # The epoch was read first. If it has changed since, admission sees that and discards the range.
        if len(index.seed_of) < _MOST_PUZZLES:
            index.add(self._bank.call(_traits_after, row.name, index.fingerprint, index.indexed_to))
        return index


def _game_and_outcomes(bank: Bank, job_id: int) -> tuple[GameRow, dict[str, int]]:
    query = select(GameRow, Job.outcomes).where(Job.id == job_id, Job.game == GameRow.name)
    with bank.reading() as session:
        row, counts = session.exec(query).one()
    return row, dict(counts)


def _traits_after(bank: Bank, game: str, fingerprint: str, number: int) -> Sequence[Any]:
    with bank.reading() as session:
        return traits_after(session, game, fingerprint, number)
