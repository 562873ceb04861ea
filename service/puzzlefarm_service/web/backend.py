"""Holds what the routes use: the mirror, the clock and the process pools. It starts and stops them."""

import threading
from collections.abc import AsyncIterator, Hashable, Iterable, Sequence
from contextlib import asynccontextmanager
from functools import partial

from starlette.requests import Request

from puzzlefarm.records import Record
from puzzlefarm.settings import Settings
from puzzlefarm_monitoring.tokens import Access, Tokens
from puzzlefarm_service import operate, play
from puzzlefarm_service.client import BankClient
from puzzlefarm_service.lookups import Lookups
from puzzlefarm_service.mirror import Mirror
from puzzlefarm_service.pool import Call, Pool
from puzzlefarm_service.release_clock import ReleaseClock
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.collections import record_in

_OPERATOR_PROCESSES = 2
_OPERATOR_SECONDS = 120
"""A job's first puzzles are made when it is submitted, and that may compile its game."""


class Backend:
    """Reads the open collections when it is built. Raises `BadInput` if one of the names is unknown."""

    def __init__(
        self,
        bank: Bank,
        settings: Settings,
        open_names: Sequence[str],
        tokens: Tokens,
        clock: ReleaseClock | None = None,
    ) -> None:
        self.settings, self._tokens, self.clock = settings, tokens, clock or ReleaseClock(settings)
        self.mirror = Mirror(bank, open_names)
        self.lookups = Lookups(BankClient(bank, settings), self.mirror, self.clock)
        samples = {(one.game, one.recipe): one for copy in self.mirror.copies() for one in copy.slots}
        warm_ups = warm_ups_for(map(record_in, samples.values()))
        self.players = Pool(settings.hint_workers, settings.hint_seconds, warm_ups)
        # A pool of their own keeps an operator's long search from holding up a hint.
        warm_up = partial(operate.warm_up, settings)
        self.operators = Pool(_OPERATOR_PROCESSES, _OPERATOR_SECONDS, {"bank": warm_up})

    def access_of(self, request: Request) -> Access:
        header = request.headers.get("authorization")
        return self._tokens.access_of_header(header) if header else Access.NONE

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        stop = threading.Event()
        threading.Thread(target=self.mirror.keep_refreshing, args=(stop,), name="mirror", daemon=True).start()
        self.players.grow()
        if self._tokens.are_set:
            self.operators.grow()
        try:
            yield
        finally:
            stop.set()
            await self.players.close()
            await self.operators.close()


def warm_ups_for(records: Iterable[Record]) -> dict[Hashable, Call]:
    """Each recipe has a warm-up of its own, because boards of other sizes may need other kernels."""
    return {(record.game, record.recipe): partial(play.warm_up, record) for record in records}
