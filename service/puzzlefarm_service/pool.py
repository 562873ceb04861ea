"""Runs slow calls in child processes, with a bounded queue and a deadline.

Threads would not do. A game's Python code and the compiler hold the GIL, and a thread cannot be stopped.
"""

import asyncio
import logging
import os
import pickle
import sys
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable, Coroutine, Hashable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from puzzlefarm.errors import Unreachable

log = logging.getLogger(__name__)

ResultT = TypeVar("ResultT")
Call = Callable[[], Any]
"""A picklable call with its arguments, such as a `functools.partial`."""

LENGTH_BYTES = 8
WAITING_FOR_EACH = 32
"""How many calls may wait for each of a pool's processes."""
_WAIT_SECONDS = 5
_WARM_UP_SECONDS = 600
_WAIT_FOR_WARM_UP_SECONDS = 45
_PAUSE_AFTER_A_FAULT = 1


class Busy(Unreachable):
    """A call was refused or cut short, and may succeed later. The message tells nothing of the bank."""

    def __init__(self, message: str = "The server is busy. Try again in a moment.") -> None:
        super().__init__(message)


class _Child:
    """A fresh Python process, since a process with threads cannot safely be forked."""

    def __init__(self, process: Process) -> None:
        self.process = process
        self.warmed: set[Hashable] = set()

    async def call(self, call: Call, seconds: float) -> tuple[Any, Exception | None]:
        """Return the call's result and its error. Raise `Busy` if the process is too slow, or has died."""
        assert self.process.stdin
        assert self.process.stdout
        try:
            async with asyncio.timeout(seconds):
                self.process.stdin.write(pickle.dumps(call))
                length = int.from_bytes(await self.process.stdout.readexactly(LENGTH_BYTES))
                result, error = pickle.loads(await self.process.stdout.readexactly(length))
                return result, error
        except TimeoutError:
            log.warning("A request's work took over %g s, so its process is replaced.", seconds)
            raise Busy("That took too long.") from None
        except (EOFError, OSError):
            log.warning("The process %d, which works for requests, has ended.", self.process.pid)
            raise Busy from None

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            self.process.kill()


class Pool:
    """Up to `size` processes. The first starts with the pool, and the others when calls have to wait.

    A call may take `seconds`. Each process runs the `warm_ups` before it takes a call, so that
    compiling does not count towards that deadline.
    """

    def __init__(self, size: int, seconds: float, warm_ups: Mapping[Hashable, Call]) -> None:
        self._size, self._seconds, self._warm_ups = size, seconds, {"start": os.getpid, **warm_ups}
        self._idle: asyncio.LifoQueue[_Child] = asyncio.LifoQueue()
        self._children: set[_Child] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._started = self._warming = self._waiting = 0

    def grow(self) -> None:
        """Start another process, unless the pool is full or one is still warming up."""
        if self._started < self._size and not (self._warming and self._started):
            self._started += 1
            self._in_background(self._start_child())

    async def run(
        self, call: Callable[[], ResultT], warm_ups: Mapping[Hashable, Call] | None = None
    ) -> ResultT:
        """Return what `call` does in a process that has run these `warm_ups` too, or raise what it raises."""
        if self._waiting >= WAITING_FOR_EACH * self._size:
            raise Busy
        self._waiting += 1
        try:
            child = await self._warm_child(warm_ups or {})
        finally:
            self._waiting -= 1
        try:
            result, error = await child.call(call, self._seconds)
        except BaseException:
            self._replace(child)
            raise
        self._idle.put_nowait(child)
        if error:
            raise error
        return result  # type: ignore[no-any-return]

    async def close(self) -> None:
        self._size = 0
        for task in self._tasks:
            task.cancel()
        for child in list(self._children):
            child.kill()
            await child.process.communicate()

    async def _warm_child(self, warm_ups: Mapping[Hashable, Call]) -> _Child:
        give_up = time.monotonic() + _WAIT_FOR_WARM_UP_SECONDS
        while time.monotonic() < give_up:
            if self._idle.empty():
                self.grow()
            was_warming = self._warming
            try:
                async with asyncio.timeout(_WAIT_SECONDS):
                    child = await self._idle.get()
            except TimeoutError:
                if was_warming or self._warming:
                    continue
                break
            if child.process.returncode is not None:
                self._replace(child)
            elif child.warmed >= warm_ups.keys():
                return child
            else:
                # Waiting for this one keeps the other processes free for calls that need no warm-up.
                warming = self._in_background(self._warm_up(child, warm_ups))
                await asyncio.wait([warming], timeout=give_up - time.monotonic())
        raise Busy

    def _in_background(self, warming: Coroutine[None, None, None]) -> asyncio.Task[None]:
        def finished(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            self._warming -= 1

        self._warming += 1
        self._tasks.add(task := asyncio.create_task(warming))
        task.add_done_callback(finished)
        return task

    async def _start_child(self) -> None:
        command = [sys.executable, "-P", "-m", "puzzlefarm_service.pool_child", str(os.getpid())]
        try:
            child = _Child(await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE))
        except OSError as error:
            log.warning("Cannot start a process to work for requests: %s.", error.strerror)
            await asyncio.sleep(_PAUSE_AFTER_A_FAULT)
            self._started -= 1
            return
        self._children.add(child)
        await self._warm_up(child, self._warm_ups)

    async def _warm_up(self, child: _Child, warm_ups: Mapping[Hashable, Call]) -> None:
        try:
            for key in warm_ups.keys() - child.warmed:
                # An error is dropped here, because the call that follows meets it too, and reports it.
                await child.call(warm_ups[key], _WARM_UP_SECONDS)
                child.warmed.add(key)
        except Busy:
            # A warm-up that kills every process must not keep the pool from all other work.
            self._warm_ups.pop(key, None)
            await asyncio.sleep(_PAUSE_AFTER_A_FAULT)
            self._replace(child)
        else:
            self._idle.put_nowait(child)

    def _replace(self, child: _Child) -> None:
        child.kill()
        self._children.discard(child)
        self._started -= 1
        self.grow()
