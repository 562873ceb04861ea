"""Who asks for a re-verification, and on what terms: an operator, a block, or the scheduler by itself."""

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
    """The bank's rule settings, with those that the file sets."""
    return parse_rules(game, stored_rules(game, row) | settings.rules.get(row.name, {}))


def _redefined_recipes(session: Session, game: AnyGame, settings: Settings) -> dict[str, Definition]:
    """The banked recipes that the file now defines otherwise."""
    in_file = definitions(game, settings.recipes_of(game))
    held = stored_definitions(session, game.about.name)
    return {name: in_file[name] for name in held if name in in_file and in_file[name] != held[name]}


def request_reverification(bank: Bank, game: AnyGame, settings: Settings, everything: bool) -> int:
    """For an operator. It gives the bank the file's rule settings and recipes, and is never held back."""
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
    """Continue one that would do the same, or queue another. Any for other code or rules is overtaken."""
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
    """Queue a check of all that a worker made. Whoever schedules it pins it to their own code."""
    queued = (one for one in under_way_in(session, game) if one.state == ReverificationState.QUEUED)
    if not any(one.suspect == worker for one in queued):
        session.add(Reverification(game=game, suspect=worker, created_at=now(session)))


def _start_again(session: Session, check: Reverification, reason: str) -> None:
    end_reverification(session, check, ReverificationState.CANCELLED, reason)
    suspect_worker(session, check.game, str(check.suspect))


def _pin_worker_checks(session: Session, game: str, fingerprint: str, hold_back_share: float | None) -> None:
    for other in under_way_in(session, game):
        if other.suspect is not None and other.fingerprint not in (None, fingerprint):
            _start_again(session, other, "It starts again with newer rules.")
    for other in under_way_in(session, game):
        if other.fingerprint is None:
            other.fingerprint, other.hold_back_share = fingerprint, hold_back_share


def request_unattended(
    bank: Bank, games: Sequence[AnyGame], settings: Settings, night: date | None
) -> list[str]:
    """For the scheduler: every game if this night has not had its turn, else those whose code is new.

    Returns the games that it asked for.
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
    """Record one that could not even start, so that it shows, and so that other games go on."""
    log.error("%s", reason)
    row.sources = list(dict.fromkeys([*row.sources, game.source_hash]))
    session.add(Reverification(game=row.name, created_at=now(session)))
    for one in (one for one in under_way_in(session, row.name) if one.fingerprint is None):
        state = ReverificationState.FAILED if one.suspect is None else ReverificationState.HELD
        end_reverification(session, one, state, reason)


def start_reverification(session: Session, reverification_id: int) -> bool:
    """A game's re-verifications run one at a time. This one covers what is banked by now."""
    reverification = lock_reverification(session, reverification_id)
    states = [one.state for one in under_way_in(session, reverification.game)]
    if reverification.state != ReverificationState.QUEUED or ReverificationState.RUNNING in states:
        return False
    _set_extent(session, reverification)
    reverification.state = ReverificationState.RUNNING
    return True


def _set_extent(session: Session, reverification: Reverification) -> None:
    """Set the span and the number of the puzzles that are due now."""
    reverification.last = session.exec(select(func.max(Puzzle.number))).one() or 0
    extent = select(func.count(), func.min(Puzzle.number), func.max(Puzzle.number))
    count, lowest, highest = session.exec(extent.where(due_puzzles(reverification))).one()
    reverification.due, reverification.cut_to, reverification.last = count, (lowest or 1) - 1, highest or 0


def unsaved_reverification(
    bank: Bank, game: AnyGame, settings: Settings, everything: bool
) -> tuple[Reverification, Model, dict[str, Definition]]:
    """What `request_reverification` would start, with its rules and recipes. Nothing is stored."""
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
