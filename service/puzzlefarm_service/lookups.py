"""Finds what a caller may see. This is the one place that decides what is released.

A caller without a token is answered from the mirror alone, so neither a reply nor its timing depends on
anything private. A caller with one is answered from the database, or from the mirror while that is down.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from typing import TypeVar

from puzzlefarm.errors import BadInput, Unreachable
from puzzlefarm.records import Record
from puzzlefarm_monitoring.tokens import Access
from puzzlefarm_service.client import BankClient
from puzzlefarm_service.mirror import Mirror
from puzzlefarm_service.playable import Playable
from puzzlefarm_service.pool import Busy, Pool
from puzzlefarm_service.release_clock import ReleaseClock
from puzzlefarm_storage.bank import NotFound

ResultT = TypeVar("ResultT")

_THREADS = 4
_MOST_READS = 256
_READ_SECONDS = 3
_DATABASE_DOWN = "The database does not answer. Try again later."


class Lookups:
    def __init__(self, client: BankClient, mirror: Mirror, clock: ReleaseClock) -> None:
        self._client, self._mirror, self._clock = client, mirror, clock
        self._threads = ThreadPoolExecutor(_THREADS, "reads")
        self._reads = 0

    def open_collection(self, name: str, day: date = date.min) -> Playable:
        """Return the copy of a collection that anyone may read, provided that `day` is released."""
        copy = self._mirror.named(name)
        if copy is None or day > self._clock.last_released():
            raise NotFound
        return copy

    async def any_daily(self, name: str, day: date) -> list[Record]:
        """Return any date of any calendar. This is for a caller with a token."""
        return await self._in_collection(
            name, lambda client: client.daily(name, day), lambda copy: copy.daily(day)
        )

    async def level(self, access: Access, name: str, level: int) -> Record:
        if not access:
            return self.open_collection(name).level(level)
        return await self._in_collection(
            name, lambda client: client.level(name, level), lambda copy: copy.level(level)
        )

    async def puzzle(self, access: Access, reference: str) -> Record:
        """Find a puzzle. A share code needs a token, since an answer would confirm a seed."""
        missing: Exception = NotFound()
        if access:
            try:
                return await self._found(lambda client: client.get(reference))
            except Unreachable as error:
                missing = error
        id_, last_day = reference.strip().lower(), date.max if access else self._clock.last_released()
        for copy in self._mirror.copies(private_too=bool(access)):
            if record := copy.with_id(id_, last_day):
                return record
        raise missing

    async def read(self, query: Callable[[BankClient], ResultT]) -> ResultT:
        """Run a short query in a thread. Raise `Unreachable` if the database is down or slow."""
        self._require_database()
        if self._reads >= _MOST_READS:
            raise Busy
        self._reads += 1
        try:
            async with asyncio.timeout(_READ_SECONDS):
                return await asyncio.wrap_future(self._threads.submit(query, self._client))
        except TimeoutError:
            raise Unreachable(_DATABASE_DOWN) from None
        finally:
            self._reads -= 1

    async def run_in(self, pool: Pool, call: Callable[[], ResultT]) -> ResultT:
        """Run a call that may rightly take long, but give it up as soon as the database is silent."""
        self._require_database()
        running = asyncio.create_task(pool.run(call))
        try:
            while not (await asyncio.wait([running], timeout=0.5))[0]:
                self._require_database()
            return running.result()
        finally:
            running.cancel()

    def _require_database(self) -> None:
        if not self._mirror.is_current:
            raise Unreachable(_DATABASE_DOWN)

    async def _found(self, query: Callable[[BankClient], ResultT]) -> ResultT:
        try:
            return await self.read(query)
        except BadInput as error:
            raise NotFound(str(error)) from None

    async def _in_collection(
        self,
        name: str,
        in_bank: Callable[[BankClient], ResultT],
        in_copy: Callable[[Playable], ResultT],
    ) -> ResultT:
        try:
            found = await self._found(in_bank)
        except Unreachable as outage:
            if copy := self._mirror.named(name, private_too=True):
                try:
                    return in_copy(copy)
                except NotFound:
                    raise outage from None
            raise
        self._mirror.follow(name)
        return found
