"""Sees `reverify` through: on workers of its own, on the standing farm, or as a dry run."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from puzzlefarm.catalog import load_game
from puzzlefarm.game import AnyGame
from puzzlefarm.settings import Settings
from puzzlefarm.signatures import compile_game
from scheduler.local import local_farm, sole_use
from storage.bank import Bank, DiskFault
from storage.reverification_reports import ReverificationReport, full_report
from storage.reverifications import read_reverification, request_reverification, reverifications_under_way
from storage.status import with_hold_ups
from storage.tallies import read_totals
from workers.broker import Sender
from workers.naming import describe_worker
from workers.outages import Outages

Show = Callable[[Sequence[ReverificationReport]], None]


def games_to_reverify(bank: Bank, typed: str | None) -> list[AnyGame]:
    """A banked game that cannot be loaded is an error: its puzzles must not pass unchecked."""
    banked = [row.name for row in read_totals(bank).games]
    games = [load_game(name) for name in (banked if typed is None else [typed])]
    return [game for game in games if game.about.name in banked]


def reverify_here(
    bank: Bank, settings: Settings, games: Sequence[AnyGame], everything: bool, show: Show
) -> list[ReverificationReport]:
    sender = Sender(settings.broker)
    sender.check()
    with sole_use(bank):
        ids = _request(bank, settings, games, everything)
        # Once, before the children are forked. A generator that fails must not stop the checking.
        for game in games:
            with suppress(Exception):
                compile_game(game)
        with local_farm(bank, settings, sender, describe_worker(settings), ids) as advance:
            return _follow(bank, ids, advance, show)


def reverify_on_farm(
    bank: Bank, settings: Settings, games: Sequence[AnyGame], everything: bool, show: Show
) -> list[ReverificationReport]:
    return _follow(bank, _request(bank, settings, games, everything), lambda: time.sleep(0.25), show)


def _request(bank: Bank, settings: Settings, games: Sequence[AnyGame], everything: bool) -> list[int]:
    """Its own, and those that it would wait for: the checks of a blocked worker's puzzles among them."""
    own = [request_reverification(bank, game, settings, everything) for game in games]
    others = reverifications_under_way(bank, [game.about.name for game in games])
    return sorted({*own, *(one.id for one in others)})


def _follow(
    bank: Bank, ids: Sequence[int], advance: Callable[[], None], show: Show
) -> list[ReverificationReport]:
    outages = Outages()
    while True:
        with outages.ridden_out(DiskFault):
            rows = [read_reverification(bank, one) for one in ids]
            show(with_hold_ups(bank, rows))
            if all(row.ended_at for row in rows):
                return [full_report(bank, row) for row in rows]
            advance()
