"""A re-verification's tasks: proving its rules fingerprint, checking puzzles, and settling."""

import gc
import logging
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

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
from puzzlefarm_storage.queries.ranges import Lease, has_strike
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


@dataclass(frozen=True)
class _Terms:
    """What a re-verification checks by."""

    game: AnyGame
    rules: Model
    definitions: dict[str, Definition]


class ReverificationTasks:
    def __init__(self, context: TaskContext) -> None:
        self._context = context
        self._bank = context.bank
        self._compiled: set[AnyGame] = set()

    def prove(self, reverification_id: int) -> None:
        row = read_reverification(self._bank, reverification_id)
        terms = self._terms(row)
        # One that was overtaken meanwhile says nothing about this worker.
        if read_reverification(self._bank, row.id).ended_at is None:
            cause = terms if isinstance(terms, str) else None
            if cause:
                log.warning("This worker cannot re-verify %s. %s", row.game, cause)
            record_proof(self._bank, self._context.worker.name, str(row.fingerprint), cause)

    def check(self, range_id: int, reverification_id: int) -> None:
        row = read_reverification(self._bank, reverification_id)
        if isinstance(terms := self._terms(row), _Terms):
            self._context.under_lease(range_id, partial(self._check, row, terms))

    def finalize(self, range_id: int, reverification_id: int) -> None:
        if isinstance(terms := self._terms(read_reverification(self._bank, reverification_id)), _Terms):
            self._context.under_lease(range_id, partial(self._settle, reverification_id, terms))

    def _terms(self, row: Reverification) -> _Terms | str:
        """Or else why this process may not touch it. The game is compiled here, before any claim."""
        try:
            game = load_game(row.game)
            rules = rules_in_bank(self._bank, game)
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
        return _Terms(game, rules, read_definitions(self._bank, row.game))

    def _check(self, row: Reverification, terms: _Terms, lease: Lease, numbers: range) -> HandIn:
        remake = row.suspect is not None
        rechecker = Rechecker(terms.game, terms.rules, terms.definitions, self._context.prover.maker, remake)
        doing, time_to_stop = self._context.state.doing, self._context.time_to_stop()
        found: list[Recheck] = []
        checked, reached = 0, numbers[-1]
        for batch in batches_of(stored_puzzles(self._bank, row, numbers)):
            found += rechecker.recheck_batch(batch, doing.note)
            checked += len(batch)
            if time.monotonic() > time_to_stop:
                reached = batch[-1].number
                break
        return partial(hand_in_checks, self._bank, lease, reached, checked, found)

    def _settle(self, reverification_id: int, terms: _Terms, lease: Lease, span: range) -> HandIn:
        # Read again under the lease, as an earlier holder may have come further.
        row, state = read_reverification(self._bank, reverification_id), self._context.state
        state.doing.note(NO_SLOT)
        rechecker = Rechecker(
            terms.game, terms.rules, {}, self._context.prover.maker, row.suspect is not None
        )
        reviewer = Reviewer(terms.game, terms.rules, row, rechecker)
        review = reviewer.review(self._bank, state.doing.note, crashing_slots(self._bank, lease))
        if not (row.checked or review.checked) or row.is_sifted or row.suspect is not None:
            warnings = []
        elif has_strike(self._bank, lease):
            warnings = [f"No seeds of {row.game} were sampled, since that may be what ended a process."]
        else:
            warnings = seed_warnings(self._bank, terms.game, terms.rules, terms.definitions, state.tick)
        with suppress(LeaseLost):
            Finalizer(self._bank, terms.game, terms.rules, row, lease, state.tick).finalize(review, warnings)
        return lambda: True
