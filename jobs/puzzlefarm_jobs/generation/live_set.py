"""Decides whether a puzzle may join a game's live puzzles, and writes those that may.

Jobs, imports and restored puzzles all go through `LiveSet.admission`, which does this:

1. Lock the game. If its epoch has changed, live puzzles were removed or altered, so start an empty lookalike
   index.
2. Add to the index the puzzles that were admitted since it was last used. If they fill a page, release the
   lock, catch up, and go back to step 1.
3. Yield an `AdmissionBatch`. It finds duplicates by a query and lookalikes by the index, and adds each
   accepted puzzle to the index at once.
4. Insert the accepted puzzles, update the tallies and commit. After a rollback the index holds puzzles that
   the bank does not, so the next admission rebuilds it.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import case, func, select
from sqlmodel import Session

from puzzlefarm.engine.dedupe import Candidate, admit, empty_index, traits_from_json
from puzzlefarm.engine.maker import rules_fingerprint
from puzzlefarm.engine.outcomes import ACCEPTED
from puzzlefarm.game import AnyGame
from puzzlefarm.settings import parse_rules
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.games import lock_game, rules_of
from puzzlefarm_storage.queries.puzzles import (
    IS_LIVE,
    PAGE,
    Origin,
    insert_puzzles,
    live_duplicate_keys,
    puzzles,
)
from puzzlefarm_storage.queries.tallies import count_scores, tally_of
from puzzlefarm_storage.queries.watermark import last_checked_under
from puzzlefarm_storage.tables import GameRow


class LiveSet:
    """Keeps this process's lookalike index of one game in step with the bank. The index is only a cache."""

    def __init__(self, bank: Bank, game: AnyGame, tick: Callable[[], None] = lambda: None) -> None:
        """`tick` is called often while a large index is built, to show that the process is not hung."""
        self._tick = tick
        self._bank = bank
        self._game = game
        self._reset(None)

    def _reset(self, row: GameRow | None) -> None:
        """Start an empty index for the game's rules. Without a row, there is no index yet."""
        rules = rules_of(self._game, row) if row else parse_rules(self._game, {})
        self.fingerprint = rules_fingerprint(self._game, rules)
        self.index = empty_index(self._game, rules) if row else None
        self._epoch = row.epoch if row else None
        self._indexed_to = 0

    @contextmanager
    def admission(self) -> Iterator["AdmissionBatch"]:
        """Open a transaction that holds the game's lock, with the index up to date."""
        name = self._game.about.name
        while True:
            with self._bank.writing() as session:
                row = lock_game(session, name)
                if row.epoch != self._epoch:
                    self._reset(row)
                if self._index_a_page(session):
                    admission = AdmissionBatch(self._game, self, session, row)
                    # The index now gets ahead of the bank. Unless this commits, it must be rebuilt.
                    self._epoch = None
                    yield admission
                    admission.save()
                    if self.index and admission.admitted:
                        self._indexed_to = self._highest_number(session)
                    break
            self._catch_up_unlocked()
        self._epoch = row.epoch

    def _catch_up_unlocked(self) -> None:
        caught_up = False
        while not caught_up:
            self._tick()
            with self._bank.reading() as session:
                caught_up = self._index_a_page(session)

    def _index_a_page(self, session: Session) -> bool:
        """Index the next page of live puzzles. Return True if the index is now up to date."""
        if self.index is None:
            return True
        # Traits written under another fingerprint may have another format, so they are computed again.
        foreign = last_checked_under(self._game.about.name) != self.fingerprint
        texts = (case((foreign, puzzles.c[name])) for name in ("puzzle", "solution"))
        query = select(puzzles.c.number, puzzles.c.traits, *texts).where(
            puzzles.c.number > self._indexed_to, puzzles.c.game == self._game.about.name, IS_LIVE
        )
        page = session.connection().execute(query.order_by(puzzles.c.number).limit(2 * PAGE)).all()
        for number, stored, puzzle, solution in page:
            if traits := stored if puzzle is None else traits_from_json(self._game, puzzle, solution):
                self.index.add(bytes.fromhex(traits))
            self._indexed_to = number
        return len(page) < 2 * PAGE

    def _highest_number(self, session: Session) -> int:
        """Return the highest puzzle number of any game. This game is locked, so it cannot add a lower one."""
        highest: int = session.connection().execute(select(func.max(puzzles.c.number))).scalar_one()
        return highest


class AdmissionBatch:
    """Admits candidates one by one, and writes the accepted ones together."""

    def __init__(self, game: AnyGame, live_set: LiveSet, session: Session, game_row: GameRow) -> None:
        self.session = session
        self.game_row = game_row
        self.admitted: list[tuple[Candidate, Origin]] = []
        self._game = game
        self._live_set = live_set
        self._duplicate_keys: set[str] = set()
        self._origins: dict[str, Sequence[Any]] = {}

    def expect(self, duplicate_keys: Sequence[str]) -> None:
        """Look up in one query which of these keys are live. Call it before judging their puzzles."""
        held = live_duplicate_keys(self.session, duplicate_keys)
        self._duplicate_keys.update(held)
        self._origins |= held

    def is_replay(self, candidate: Candidate) -> bool:
        """Return whether the same seed banked this puzzle before.

        That happens under another signature, by import, or in a recipe that differs only by a filter, whose
        puzzles have the same share codes.
        """
        recipe, seed, share = self._origins.get(candidate.duplicate_key, (None, None, None))
        return bool(seed == candidate.seed and (recipe == candidate.recipe or share == candidate.share))

    def judge(self, duplicate_key: str, traits: str | None) -> str:
        """Return accepted, duplicate or lookalike. The caller must make an accepted puzzle live."""
        return admit(duplicate_key, traits, self._duplicate_keys, self._live_set.index)

    def admit(self, candidate: Candidate, origin: Origin) -> str:
        """Judge a candidate and return its outcome. An accepted one is kept for `save`."""
        traits = candidate.traits
        if origin[0] != self._live_set.fingerprint:
            traits = traits_from_json(self._game, candidate.puzzle, candidate.solution)
        outcome = self.judge(candidate.duplicate_key, traits)
        if outcome == ACCEPTED:
            self.admitted.append((candidate, origin))
        return outcome

    def save(self) -> None:
        """Insert the accepted puzzles, and add them to the game's and the recipes' totals."""
        insert_puzzles(self.session, self._game.about.name, self.admitted)
        if added := Counter(origin[0] for _, origin in self.admitted):
            self.game_row.checked_under = dict(added + Counter(self.game_row.checked_under))
        for recipe in {candidate.recipe for candidate, _ in self.admitted}:
            scores = Counter(candidate.score for candidate, _ in self.admitted if candidate.recipe == recipe)
            tally = tally_of(self.session, self._game.about.name, recipe)
            tally.live += scores.total()
            tally.scores = count_scores(tally.scores, scores.items())
