"""Celery's in-memory transport, driven by the worker's event loop.

With the stock one Celery falls back on a pool whose children share one locked pipe, and an idle
child that is killed takes the lock with it. This way both brokers run the same pool.
"""

import socket
from contextlib import suppress
from queue import Empty
from typing import Any

from kombu.transport import memory

# The sender and the worker are threads of one process. A byte here wakes the worker's loop.
_bell, _bell_pull = socket.socketpair()
_bell.setblocking(False)
_bell_pull.setblocking(False)
_POLL_SECONDS = 1
"""For a message that was rung for before its queue had a consumer."""


class Channel(memory.Channel):
    def _put(self, queue: str, message: Any, **options: Any) -> None:
        super()._put(queue, message, **options)
        with suppress(BlockingIOError):
            _bell_pull.send(b"!")


class Transport(memory.Transport):
    Channel = Channel
    implements = memory.Transport.implements.extend(asynchronous=True)

    def register_with_event_loop(self, connection: Any, loop: Any) -> None:
        loop.add_reader(_bell.fileno(), self._deliver_all)
        loop.call_repeatedly(_POLL_SECONDS, self._deliver_all)

    def _deliver_all(self) -> None:
        with suppress(BlockingIOError):
            _bell.recv(4096)
        with suppress(Empty):
            while self.cycle:
                self.cycle.get(self._deliver)
