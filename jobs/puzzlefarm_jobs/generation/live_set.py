"""Decides whether a puzzle may join a game's live puzzles, and writes those that may.

Jobs, imports and restored puzzles all go through `LiveSet.admission`, which does this:

1. Lock the game. If its epoch has changed, live puzzles were removed or altered, so release the lock, build
   a new lookalike index, and start again.
2. Add to the index the puzzles that were admitted since it was last used. If they fill a page, release the
   lock, catch up, and start again.
3. Yield an `AdmissionBatch`. It finds duplicates by a query and lookalikes by the index, and adds each
   accepted puzzle to the index at once.
4. Insert the accepted puzzles, update the tallies and commit. After a rollback the index holds puzzles that
   the bank does not, so the next admission rebuilds it.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from sqlalchemy import func, select
from sqlmodel import Session

from puzzlefarm.engine.dedupe import Candidate, admit, traits_from_json, warm_up
from puzzlefarm.engine.outcomes import ACCEPTED
from puzzlefarm.game import AnyGame
from puzzlefarm.share_codes import without_check
from puzzlefarm_jobs.generation.live_index import LiveIndex
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.games import lock_game, read_game
from puzzlefarm_storage.queries.puzzles import (
    Origin,
    encode_puzzles,
    insert_puzzles,
    live_duplicate_keys,
    puzzles,
)
from puzzlefarm_storage.queries.staging import Screened
from puzzlefarm_storage.queries.tallies import count_scores, tally_of
from puzzlefarm_storage.tables import GameRow


class Prepared(NamedTuple):
    """The work on a batch that needs no lock. Its lookups hold unless the live set has changed since."""

    version: object
    keys: Sequence[str]
    held: dict[str, Sequence[Any]]
    rows: dict[int | None, Any]
    """Each candidate's encoded row, by its seed."""


def _version_of(game: GameRow) -> object:
    """Return what changes with the live set. Admission adds to the counts, and all else to the epoch."""
    return game.epoch, game.checked_under


class LiveSet:
    """Keeps this process's lookalike index of one game in step with the bank. The index is only a cache."""

    def __init__(
        self, bank: Bank, game: AnyGame, tick: Callable[[], None] = lambda: None, checked_to: int = 0
    ) -> None:
        """`tick` is called often while a large index is built, to show that the process is not hung.

        A re-verification passes `checked_to`, as its puzzles' traits are current before its watermark moves.
        """
        self._checked_to = checked_to
        self.game = game
        self._tick = tick
        self._bank = bank
        self._index: LiveIndex | None = None
        self._is_warm = False

    def warm_up(self, candidate: Candidate | None, fingerprint: str) -> None:
        """Load the code that admission needs, so that this does not happen while the game is locked."""
        if self._index is None and (row := read_game(self._bank, self.game.about.name)):
            self._index = LiveIndex(self.game, row, self._checked_to)
        if candidate and not self._is_warm and self._index and fingerprint == self._index.fingerprint:
            warm_up(self.game, self._index.rules, candidate)
            self._catch_up(self._index)
            self._is_warm = True

    def prepare(self, found: Sequence[tuple[Candidate, Origin]]) -> Prepared:
        """Look up and encode one job's candidates, for `AdmissionBatch.expect_prepared`."""
        name, keys = self.game.about.name, [candidate.duplicate_key for candidate, _ in found]
        with self._bank.reading() as session:
            version = _version_of(session.get_one(GameRow, name))
            held, rows = live_duplicate_keys(session, keys), encode_puzzles(session, name, found)
        return Prepared(version, keys, held, dict(zip((one.seed for one, _ in found), rows, strict=True)))

    @contextmanager
    def admission(self, judges: bool = True) -> Iterator["AdmissionBatch"]:
        """Open a transaction that holds the game's lock, with the index up to date if it `judges` puzzles."""
        while True:
            with self._bank.writing() as session:
                row = lock_game(session, self.game.about.name)
                locked_at = time.perf_counter()
                index = self._index
                if index is None or index.epoch != row.epoch:
                    index = LiveIndex(self.game, row, self._checked_to)
                if not judges or (index is self._index and index.add_next_page(session)):
                    # The index now gets ahead of the bank. Unless this commits, it must be rebuilt.
                    self._index = None
                    admission = AdmissionBatch(self.game, index, session, row, locked_at)
                    yield admission
                    admission.save()
                    break
            self._catch_up(index)
        # The transaction itself may have begun a new epoch, as one that restores puzzles does.
        self._index, index.epoch = index, row.epoch

    def _catch_up(self, index: LiveIndex) -> None:
        """Fill the index with no lock held. If the epoch changes meanwhile, `admission` starts again."""
        self._index, caught_up = index, False
        while not caught_up:
            self._tick()
            with self._bank.reading() as session:
                caught_up = index.add_next_page(session)


class AdmissionBatch:
    """Admits candidates one by one, and writes the accepted ones together."""

    def __init__(
        self, game: AnyGame, index: LiveIndex, session: Session, game_row: GameRow, locked_at: float
    ) -> None:
        self.session = session
        self.game_row = game_row
        self.locked_at = locked_at
        """The `time.perf_counter` at which it got the game's lock."""
        self.admitted: list[tuple[Candidate, Origin]] = []
        self._game = game
        self._index = index
        self._live_keys: set[str] = set()
        self._rows: dict[int | None, Any] | None = None
        self.held: dict[str, Sequence[Any]] = {}
        """The recipe, seed and share code of each expected puzzle that was live before this transaction."""
        self.seed_of = index.seed_of
        """In a game with lookalikes, this has the duplicate keys of all live puzzles."""

    def expect(self, duplicate_keys: Sequence[str]) -> None:
        """Look up in one query which of these keys are live. Call it before judging their puzzles."""
        self.held |= live_duplicate_keys(self.session, duplicate_keys)
        self._live_keys.update(self.held)

    def expect_prepared(self, prepared: Prepared, screened: Iterable[Sequence[Any]]) -> None:
        """Do as `expect` does, for prepared candidates and the values of `Screened` puzzles."""
        # The index tells which screened puzzles are duplicates. Only a possible replay needs the bank.
        seed_of, self._rows = self.seed_of, prepared.rows
        keys = [key for key, seed, _ in screened if seed_of.get(key) == seed]
        if prepared.version == _version_of(self.game_row):
            self.held |= prepared.held
        else:
            keys += prepared.keys
        self.expect(keys)

    def banked_before_as(self, puzzle: Candidate | Screened, recipe: str) -> str | None:
        """Return the recipe under which the same seed banked this puzzle of `recipe` before, if it did.

        That happens under another signature, by import, or in a recipe that differs only by a filter, whose
        puzzles have the same share codes.
        """
        banked_as, seed, share = self.held.get(puzzle.duplicate_key, (None, None, None))
        if seed != puzzle.seed:
            return None
        is_relative = without_check(share or "") == without_check(puzzle.share or "")
        return banked_as if banked_as == recipe or is_relative else None

    def judge(self, duplicate_key: str, traits: str | None) -> str:
        """Return accepted, duplicate or lookalike. The caller must make an accepted puzzle live."""
        return admit(duplicate_key, traits, self._live_keys, self._index.lookalikes)

    def admit(self, candidate: Candidate, origin: Origin) -> str:
        """Judge a candidate and return its outcome. An accepted one is kept for `save`."""
        traits = candidate.traits
        if origin[0] != self._index.fingerprint:
            traits = traits_from_json(self._game, candidate.puzzle, candidate.solution)
        outcome = self.judge(candidate.duplicate_key, traits)
        if outcome == ACCEPTED:
            self.admitted.append((candidate, origin))
            if traits:
                self.seed_of[candidate.duplicate_key] = candidate.seed
        return outcome

    def save(self) -> None:
        """Insert the accepted puzzles, and add them to the game's and the recipes' totals."""
        if self._rows is None:
            insert_puzzles(self.session, encode_puzzles(self.session, self._game.about.name, self.admitted))
        else:
            insert_puzzles(self.session, [self._rows[candidate.seed] for candidate, _ in self.admitted])
        if self._index.lookalikes and self.admitted:
            # This is the highest number of any game. This game is locked, so it cannot add a lower one.
            highest = select(func.max(puzzles.c.number))
            self._index.indexed_to = self.session.connection().execute(highest).scalar_one()
        if added := Counter(origin[0] for _, origin in self.admitted):
            self.game_row.checked_under = dict(added + Counter(self.game_row.checked_under))
        for recipe in {candidate.recipe for candidate, _ in self.admitted}:
            scores = Counter(candidate.score for candidate, _ in self.admitted if candidate.recipe == recipe)
            tally = tally_of(self.session, self._game.about.name, recipe)
            tally.live += scores.total()
            tally.scores = count_scores(tally.scores, scores.items())
