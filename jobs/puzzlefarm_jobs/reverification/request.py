"""Queues re-verifications and starts them.

There are three ways to ask for one:

- An operator runs `reverify` (`request_reverification`). The bank first takes the rule settings and recipes
  of the settings file. The run is never held back.
- The scheduler asks each night, and when it sees new code for a game (`request_unattended`). The run is held
  back if it would quarantine too many puzzles.
- An operator blocks a worker (`suspect_worker`). This *worker check* covers only that worker's puzzles.

Each then goes through these steps:

1. It is pinned to the rules fingerprint of the process that asked, and only workers with that fingerprint
   take part. A worker check is pinned later, by the scheduler or the next `reverify`.
2. If one under way would do the same work, that one is used instead. One under another fingerprint is
   cancelled, and if it is a worker check it is queued again.
3. The scheduler calls `start_reverification`, which fixes the puzzles that it covers.
"""

import logging
from collections.abc import Sequence
from datetime import date

from sqlmodel import Session, col, func, select

from puzzlefarm.engine.maker import rules_fingerprint
from puzzlefarm.errors import BadInput
from puzzlefarm.game import AnyGame
from puzzlefarm.models import Model
from puzzlefarm.recipes import Definition, definitions
from puzzlefarm.settings import Settings, parse_rules
from puzzlefarm_jobs.generation.lifecycle import define_recipe, stop_job, unended_jobs
from puzzlefarm_jobs.generation.stop_rules import Ending
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.games import lock_game, rules_of, stored_rules
from puzzlefarm_storage.queries.reverifications import (
    IS_HELD_WORKER_CHECK,
    due_puzzles,
    end_reverification,
    lock_reverification,
    stored_definitions,
    under_way_in,
)
from puzzlefarm_storage.sql import insert_unless_there, now
from puzzlefarm_storage.tables import GameRow, JobState, Night, Puzzle, Reverification, ReverificationState

log = logging.getLogger(__name__)


def _wanted_rules(game: AnyGame, row: GameRow, settings: Settings) -> Model:
    """Return the bank's rule settings, overridden by those that the settings file sets."""
    return parse_rules(game, stored_rules(game, row) | settings.rules.get(row.name, {}))


def _redefined_recipes(session: Session, game: AnyGame, settings: Settings) -> dict[str, Definition]:
    """Return the banked recipes that the settings file now defines differently."""
    in_file = definitions(game, settings.recipes_of(game))
    held = stored_definitions(session, game.about.name)
    return {name: in_file[name] for name in held if name in in_file and in_file[name] != held[name]}


def request_reverification(bank: Bank, game: AnyGame, settings: Settings, everything: bool) -> int:
    """Queue a re-verification for an operator, and return its id.

    This stores the file's rule settings and recipes in the bank, and cancels jobs that are pinned to others.
    It also lets the game's other re-verifications go ahead without a hold-back.
    """
    with bank.writing() as session:
        row = lock_game(session, game.about.name)
        rules = _wanted_rules(game, row, settings).to_dict()
        if rules != row.rules:
            row.rules, row.epoch = rules, row.epoch + 1
        for job in unended_jobs(session, row.name):
            if any(rules.get(key) != value for key, value in job.rules.items()):
                reason = "The rule settings changed. Submit it again."
                stop_job(session, job, Ending(JobState.CANCELLED, reason))
        redefined = _redefined_recipes(session, game, settings)
        for definition in redefined.values():
            define_recipe(session, row, definition)
        held = select(Reverification).where(Reverification.game == row.name, IS_HELD_WORKER_CHECK)
        for check in session.exec(held).all():
            _start_again(session, check, "An operator has let it go ahead.")
        reverification = _request(session, game, row, everything or bool(redefined), afresh=bool(redefined))
        for one in under_way_in(session, row.name):
            one.hold_back_share = None
        return reverification.id


def _request(
    session: Session,
    game: AnyGame,
    row: GameRow,
    everything: bool,
    afresh: bool = False,
    hold_back_share: float | None = None,
) -> Reverification:
    """Return a re-verification under way that would do the same work, or else queue a new one.

    Those under another fingerprint are cancelled. With `afresh`, all but the worker checks are.
    """
    fingerprint = rules_fingerprint(game, rules_of(game, row))
    if game.source_hash not in row.sources:
        row.sources = [*row.sources, game.source_hash]
    _pin_worker_checks(session, row.name, fingerprint, hold_back_share)
    same = None
    for other in under_way_in(session, row.name):
        if other.suspect is not None:
            continue
        if afresh or other.fingerprint != fingerprint:
            end_reverification(session, other, ReverificationState.CANCELLED, "A newer one overtook it.")
        elif other.everything or not everything:
            same = other
    if same is None:
        same = Reverification(
            game=row.name,
            fingerprint=fingerprint,
            everything=everything,
            hold_back_share=hold_back_share,
            created_at=now(session),
        )
        session.add(same)
        session.flush()
    return same


def suspect_worker(session: Session, game: str, worker: str) -> None:
    """Queue a check of all that a worker made of this game. It is pinned to a fingerprint later."""
    queued = (one for one in under_way_in(session, game) if one.state == ReverificationState.QUEUED)
    if not any(one.suspect == worker for one in queued):
        session.add(Reverification(game=game, suspect=worker, created_at=now(session)))


def _start_again(session: Session, check: Reverification, reason: str) -> None:
    end_reverification(session, check, ReverificationState.CANCELLED, reason)
    suspect_worker(session, check.game, str(check.suspect))


def _pin_worker_checks(session: Session, game: str, fingerprint: str, hold_back_share: float | None) -> None:
    """Pin the game's worker checks to `fingerprint`, restarting any that are pinned to another."""
    for other in under_way_in(session, game):
        if other.suspect is not None and other.fingerprint not in (None, fingerprint):
            _start_again(session, other, "It starts again with newer rules.")
    for other in under_way_in(session, game):
        if other.fingerprint is None:
            other.fingerprint, other.hold_back_share = fingerprint, hold_back_share


def request_unattended(
    bank: Bank, games: Sequence[AnyGame], settings: Settings, night: date | None
) -> list[str]:
    """Queue the scheduler's re-verifications, and return the names of their games.

    The first call for a `night` covers every game. Other calls cover the games whose code is new to the bank.
    """
    installed = {game.about.name: game for game in games}
    with bank.writing() as session:
        is_night = night is not None and insert_unless_there(session, Night(date=night.isoformat()))
        queued = select(Reverification.game).where(Reverification.state == ReverificationState.QUEUED)
        unpinned = session.exec(queued.where(col(Reverification.fingerprint).is_(None))).all()
        asked = []
        for name, sources in session.exec(select(GameRow.name, GameRow.sources).order_by(GameRow.name)).all():
            game = installed.get(name)
            if game is None or not (is_night or name in unpinned or game.source_hash not in sources):
                continue
            row, share = lock_game(session, name), settings.hold_back_share
            try:
                _pin_worker_checks(session, name, rules_fingerprint(game, rules_of(game, row)), share)
                if is_night or game.source_hash not in row.sources:
                    _request(session, game, row, is_night and settings.reverify_all, hold_back_share=share)
                    asked.append(name)
            except BadInput as error:
                _record_failure(session, game, row, str(error))
        return asked


def _record_failure(session: Session, game: AnyGame, row: GameRow, reason: str) -> None:
    """Record a re-verification that could not start, so that operators see it and other games go on."""
    log.error("%s", reason)
    row.sources = list(dict.fromkeys([*row.sources, game.source_hash]))
    session.add(Reverification(game=row.name, created_at=now(session)))
    for one in (one for one in under_way_in(session, row.name) if one.fingerprint is None):
        state = ReverificationState.FAILED if one.suspect is None else ReverificationState.HELD
        end_reverification(session, one, state, reason)


def start_reverification(session: Session, reverification_id: int) -> bool:
    """Start a queued re-verification unless its game has one running. Return whether it started."""
    reverification = lock_reverification(session, reverification_id)
    states = [one.state for one in under_way_in(session, reverification.game)]
    if reverification.state != ReverificationState.QUEUED or ReverificationState.RUNNING in states:
        return False
    _set_extent(session, reverification)
    reverification.state = ReverificationState.RUNNING
    return True


def _set_extent(session: Session, reverification: Reverification) -> None:
    """Set the count and the span of numbers of the puzzles that are due now. Later ones are not covered."""
    reverification.last = session.exec(select(func.max(Puzzle.number))).one() or 0
    extent = select(func.count(), func.min(Puzzle.number), func.max(Puzzle.number))
    count, lowest, highest = session.exec(extent.where(due_puzzles(reverification))).one()
    reverification.due, reverification.cut_to, reverification.last = count, (lowest or 1) - 1, highest or 0


def unsaved_reverification(
    bank: Bank, game: AnyGame, settings: Settings, everything: bool
) -> tuple[Reverification, Model, dict[str, Definition]]:
    """Return what `request_reverification` would start, with its rules and recipes, for a dry run."""
    with bank.reading() as session:
        name = game.about.name
        rules = _wanted_rules(game, session.get_one(GameRow, name), settings)
        redefined = _redefined_recipes(session, game, settings)
        row = Reverification(
            game=name,
            fingerprint=rules_fingerprint(game, rules),
            everything=everything or bool(redefined),
            state=ReverificationState.DONE,
            created_at=now(session),
        )
        _set_extent(session, row)
        return row, rules, stored_definitions(session, name) | redefined
