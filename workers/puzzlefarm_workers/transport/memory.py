"""Celery's in-memory transport, changed to run on the worker's event loop.

With the stock transport, Celery falls back on a pool whose children share one locked pipe. If an idle child
is killed, that lock is never released. With this one, both brokers use the same pool.
"""

import socket
from contextlib import suppress
from queue import Empty
from typing import Any

from kombu.transport import memory

# The sender and the worker are threads of one process. A byte here wakes the worker's loop.
_wakeup_reader, _wakeup_writer = socket.socketpair()
_wakeup_reader.setblocking(False)
_wakeup_writer.setblocking(False)
_POLL_SECONDS = 1
"""Polling picks up a message that was sent before its queue had a consumer."""


class Channel(memory.Channel):
    def _put(self, queue: str, message: Any, **options: Any) -> None:
        super()._put(queue, message, **options)
        with suppress(BlockingIOError):
            _wakeup_writer.send(b"!")


class Transport(memory.Transport):
    Channel = Channel
    implements = memory.Transport.implements.extend(asynchronous=True)

    def register_with_event_loop(self, connection: Any, loop: Any) -> None:
        loop.add_reader(_wakeup_reader.fileno(), self._deliver_all)
        loop.call_repeatedly(_POLL_SECONDS, self._deliver_all)

    def _deliver_all(self) -> None:
        with suppress(BlockingIOError):
            _wakeup_reader.recv(4096)
        with suppress(Empty):
            while self.cycle:
                self.cycle.get(self._deliver)
