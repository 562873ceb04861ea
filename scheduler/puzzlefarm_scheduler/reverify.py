"""Runs `reverify` to its end, either on workers that it starts or on the standing farm."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from puzzlefarm.catalog import load_game
from puzzlefarm.engine.compiling import compile_game
from puzzlefarm.errors import BadInput
from puzzlefarm.game import AnyGame
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.reports.status import with_hold_ups
from puzzlefarm_jobs.reverification.report import ReverificationReport, full_report
from puzzlefarm_jobs.reverification.request import request_reverification
from puzzlefarm_scheduler.local_run import exclusive_use, local_farm
from puzzlefarm_scheduler.loop import LocalScope
from puzzlefarm_storage.bank import Bank, DiskFault
from puzzlefarm_storage.queries.reverifications import read_reverification, reverifications_under_way
from puzzlefarm_storage.queries.tallies import read_totals
from puzzlefarm_workers.identity import describe_worker
from puzzlefarm_workers.retry import Outages
from puzzlefarm_workers.transport.broker import Sender

log = logging.getLogger(__name__)

Show = Callable[[Sequence[ReverificationReport]], None]


def games_to_reverify(bank: Bank, typed: str | None) -> tuple[list[AnyGame], bool]:
    """Return the banked games to check, and whether all of them could be loaded.

    `typed` is the name that the user gave, or None for every game. In that case a game that cannot be loaded
    is logged and left out.
    """
    banked = [row.name for row in read_totals(bank).games]
    if typed is not None:
        game = load_game(typed)
        return [game] * (game.about.name in banked), True
    games = []
    for name in banked:
        try:
            games.append(load_game(name))
        except BadInput as error:
            log.error("The puzzles of %s are not checked. %s", name, error)
    return games, len(games) == len(banked)


def reverify_here(
    bank: Bank, settings: Settings, games: Sequence[AnyGame], everything: bool, show: Show
) -> list[ReverificationReport]:
    """Re-verify the games on a worker that this process starts, and return the reports."""
    sender = Sender(settings.broker)
    sender.check()
    with exclusive_use(bank):
        ids = _request(bank, settings, games, everything)
        compile_games(games)
        with local_farm(bank, settings, sender, LocalScope(describe_worker(settings), ids)) as advance:
            return follow_reverifications(bank, ids, advance, show)


def compile_games(games: Sequence[AnyGame]) -> None:
    """Compile once, before the children are forked. A failing generator must not stop the checks."""
    for game in games:
        with suppress(Exception):
            compile_game(game)


def reverify_on_farm(
    bank: Bank, settings: Settings, games: Sequence[AnyGame], everything: bool, show: Show
) -> list[ReverificationReport]:
    """Request the re-verifications, wait for the standing farm to do them, and return the reports."""
    return follow_reverifications(
        bank, _request(bank, settings, games, everything), lambda: time.sleep(0.25), show
    )


def _request(bank: Bank, settings: Settings, games: Sequence[AnyGame], everything: bool) -> list[int]:
    """Request a re-verification of each game, and return the ids to follow.

    These include any already under way for the games, such as the check of a blocked worker's puzzles,
    because the new ones would wait for them.
    """
    own = [request_reverification(bank, game, settings, everything) for game in games]
    others = reverifications_under_way(bank, [game.about.name for game in games])
    return sorted({*own, *(one.id for one in others)})


def follow_reverifications(
    bank: Bank, ids: Sequence[int], advance: Callable[[], None], show: Show
) -> list[ReverificationReport]:
    """Call `advance` and show progress until all the re-verifications have ended."""
    outages = Outages()
    while True:
        with outages.retrying(DiskFault):
            rows = [read_reverification(bank, one) for one in ids]
            show(with_hold_ups(bank, rows))
            if all(row.ended_at for row in rows):
                return [full_report(bank, row) for row in rows]
            advance()
