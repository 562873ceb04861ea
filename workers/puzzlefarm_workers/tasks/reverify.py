"""The tasks of a re-verification: prove its rules fingerprint, check a range of puzzles, and finalize."""

import gc
import logging
import time
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from puzzlefarm.catalog import load_game
from puzzlefarm.engine.batches import batches_of
from puzzlefarm.engine.compiling import compile_game
from puzzlefarm.engine.maker import rules_fingerprint
from puzzlefarm.engine.recheck import Recheck, Rechecker
from puzzlefarm.errors import Unreachable
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Model
from puzzlefarm.recipes import Definition
from puzzlefarm_jobs.crashes import crashing_slots
from puzzlefarm_jobs.reverification.collections import NO_SLOT, Reviewer
from puzzlefarm_jobs.reverification.finalize import Finalizer, LeaseLost
from puzzlefarm_jobs.reverification.seed_drift import seed_warnings
from puzzlefarm_jobs.worker_registry import record_proof
from puzzlefarm_storage.queries.games import rules_in_bank
from puzzlefarm_storage.queries.ranges import ClaimedRange, has_strike
from puzzlefarm_storage.queries.reverifications import (
    hand_in_checks,
    read_definitions,
    read_reverification,
    stored_puzzles,
)
from puzzlefarm_storage.tables import Reverification
from puzzlefarm_workers.tasks.context import HandIn, TaskContext
from puzzlefarm_workers.tasks.signature import cause_of

log = logging.getLogger(__name__)


class _Criteria(NamedTuple):
    """The game, rule settings and recipes that a re-verification checks puzzles against."""

    game: AnyGame
    rules: Model
    definitions: dict[str, Definition]


class ReverificationTasks:
    """One child's tasks for re-verifications."""

    def __init__(self, context: TaskContext) -> None:
        self._context = context
        self._bank = context.bank
        self._compiled: set[AnyGame] = set()

    def prove(self, reverification_id: int) -> None:
        """Record, as this worker's proof, whether its code gives the expected rules fingerprint."""
        row = self._context.call(read_reverification, reverification_id)
        criteria = self._load_criteria(row)
        # If it has ended meanwhile, the rules may have changed, and a mismatch is not this worker's fault.
        if self._context.call(read_reverification, row.id).ended_at is None:
            cause = criteria if isinstance(criteria, str) else None
            if cause:
                log.warning("This worker cannot re-verify %s. %s", row.game, cause)
            self._context.call(record_proof, self._context.worker.name, str(row.fingerprint), cause)

    def check(self, range_id: int, reverification_id: int) -> None:
        """Check the stored puzzles in a range of puzzle numbers, and hand in the findings."""
        row = self._context.call(read_reverification, reverification_id)
        if isinstance(criteria := self._load_criteria(row), _Criteria):
            self._context.under_lease(range_id, partial(self._check, row, criteria))

    def finalize(self, range_id: int, reverification_id: int) -> None:
        """Review the game's collections, sample its seeds for drift, and apply all the findings."""
        row = self._context.call(read_reverification, reverification_id)
        if isinstance(criteria := self._load_criteria(row), _Criteria):
            # This needs many transactions, so the child opens a connection of its own, and then closes it.
            with self._bank:
                self._context.under_lease(range_id, partial(self._finalize, reverification_id, criteria))

    def _load_criteria(self, row: Reverification) -> _Criteria | str:
        """Return the criteria, or the reason why this process cannot serve the re-verification.

        This also compiles the game, so that no lease is held while it compiles.
        """
        try:
            game = load_game(row.game)
            rules = rules_in_bank(self._context, game)
            if rules is None or rules_fingerprint(game, rules) != row.fingerprint:
                return "Its code for the game differs from that which asked for the re-verification."
        except Unreachable:
            raise
        except Exception as error:
            return cause_of(error)
        if game not in self._compiled:
            # A generator that fails must not keep stored puzzles from being checked.
            with suppress(Exception), self._context.state.proving(str(row.fingerprint)):
                compile_game(game)
            self._compiled.add(game)
            gc.freeze()
        return _Criteria(game, rules, self._context.call(read_definitions, row.game))

    def _check(self, row: Reverification, criteria: _Criteria, claim: ClaimedRange) -> HandIn:
        game, rules, definitions = criteria
        rechecker = Rechecker(game, rules, definitions, self._context.prover.maker, row.suspect is not None)
        current, time_to_stop = self._context.state.current, time.monotonic() + claim.time_limit
        found: list[Recheck] = []
        checked, reached = 0, claim.span[-1]
        for batch in batches_of(self._context.call(stored_puzzles, row, claim.span)):
            found += rechecker.recheck_batch(batch, current.set_seed)
            checked += len(batch)
            if time.monotonic() > time_to_stop:
                reached = batch[-1].number
                break
        return partial(self._context.call, hand_in_checks, claim.lease, reached, checked, found)

    def _finalize(self, reverification_id: int, criteria: _Criteria, claim: ClaimedRange) -> HandIn:
        lease = claim.lease
        # Read the row again under the lease, because an earlier holder may have made progress.
        row, state = self._context.call(read_reverification, reverification_id), self._context.state
        state.current.set_seed(NO_SLOT)
        game, rules, definitions = criteria
        rechecker = Rechecker(game, rules, {}, self._context.prover.maker, row.suspect is not None)
        reviewer = Reviewer(game, rules, row, rechecker)
        review = reviewer.review(self._bank, state.current.set_seed, crashing_slots(self._bank, lease))
        if not (row.checked or review.checked) or row.is_sifted or row.suspect is not None:
            warnings = []
        elif has_strike(self._bank, lease):
            warnings = [f"No seeds of {row.game} were sampled, since that may be what ended a process."]
        else:
            warnings = seed_warnings(self._bank, game, rules, definitions, state.tick)
        with suppress(LeaseLost):
            Finalizer(self._bank, game, rules, row, lease, state.tick).finalize(review, warnings)
        return lambda: True
