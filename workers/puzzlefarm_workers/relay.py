"""Lets a worker's children share a few database connections, which the worker's main process holds.

PostgreSQL allows 100 connections unless told otherwise, which is fewer than a farm has cores. So a child
sends the main process a function and its arguments, and a thread there calls it with the bank.
"""

import logging
import os
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, Concatenate

from puzzlefarm.errors import PuzzlefarmError
from puzzlefarm_storage.bank import Bank, P, ResultT

log = logging.getLogger(__name__)

_CORES_PER_CONNECTION = 64


class Relay:
    """The main process's side. Create it before the children are forked."""

    def __init__(self, bank: Bank, cores: int) -> None:
        self._bank = bank
        self._connections = threading.Semaphore(-(-cores // _CORES_PER_CONNECTION))
        # Each child makes a pipe of its own and passes one end through here. If they took over pipes made
        # in advance, a killed child could leave half a message for its replacement.
        self._arrivals, self._entrance = socket.socketpair(type=socket.SOCK_DGRAM)

    def start(self) -> None:
        threading.Thread(target=self._accept, name="relay", daemon=True).start()

    def connect(self) -> "RelayedBank":
        """Call this in a child, once."""
        ours, theirs = Pipe()
        with theirs:
            socket.send_fds(self._entrance, [b"!"], [theirs.fileno()])
        return RelayedBank(ours)

    @contextmanager
    def turn(self, patience: float | None = None) -> Iterator[None]:
        """Wait for a free connection. After `patience` seconds go ahead anyway, which opens one more."""
        has_turn = self._connections.acquire(timeout=patience)
        try:
            yield
        finally:
            if has_turn:
                self._connections.release()

    def _accept(self) -> None:
        while True:
            _, handles, *_ = socket.recv_fds(self._arrivals, 1, 1)
            for handle in handles:
                threading.Thread(target=self._serve, args=[Connection(handle)], daemon=True).start()

    def _serve(self, child: Connection) -> None:
        with child, suppress(EOFError, OSError):
            while True:
                child.send(self._answer(*child.recv()))

    def _answer(self, function: Callable[..., Any], args: Any, kwargs: Any) -> tuple[Any, Exception | None]:
        try:
            with self.turn():
                return function(self._bank, *args, **kwargs), None
        except PuzzlefarmError as error:
            return None, error
        except Exception as error:
            # Another kind of error may not survive pickling, and its traceback would not.
            log.exception("%s raised an error.", function.__name__)
            return None, RuntimeError(repr(error))


class RelayedBank:
    """A child's side, which is a `BankCaller`."""

    def __init__(self, main: Connection) -> None:
        self._main = main

    def call(
        self, function: Callable[Concatenate[Bank, P], ResultT], *args: P.args, **kwargs: P.kwargs
    ) -> ResultT:
        try:
            self._main.send((function, args, kwargs))
            answer: tuple[ResultT, Exception | None] = self._main.recv()
        except (EOFError, OSError):
            # Either the main process is gone, or it will replace this child with one that has a new pipe.
            os._exit(1)
        result, error = answer
        if error:
            raise error
        return result
