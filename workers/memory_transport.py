"""Celery's in-memory transport, driven by the worker's event loop.

With the stock one Celery falls back on a pool whose children share one locked pipe, and an idle
child that is killed takes the lock with it. This way both brokers run the same pool.
"""

from contextlib import suppress
from queue import Empty
from typing import Any

from kombu.transport import memory

_POLL_SECONDS = 0.01


class Transport(memory.Transport):
    implements = memory.Transport.implements.extend(asynchronous=True)

    def register_with_event_loop(self, connection: Any, loop: Any) -> None:
        loop.call_repeatedly(_POLL_SECONDS, self._deliver_all)

    def _deliver_all(self) -> None:
        with suppress(Empty):
            while self.cycle:
                self.cycle.get(self._deliver)
