"""Inspects slow transactions from a thread, because one that waits for a lock cannot do that itself."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

log = logging.getLogger(__name__)

STALL_SECONDS = 10.0
"""How long a transaction may keep its locks while its process does nothing."""


@dataclass(eq=False)
class Transaction:
    """What is known about one of this process's open transactions."""

    began: float = field(default_factory=time.monotonic)
    backend: int | None = None
    """The id of the PostgreSQL process that serves it."""
    blocker: str | None = None
    """A description of the holder of the lock that it last waited for."""

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.began


Inspector = Callable[[Transaction], str | None]
"""Names the holder of the lock that a transaction waits for, if any, and ends a holder that has stalled."""


class LockWaits:
    """Tracks open transactions, and logs who blocks the slow ones. Its thread ends when none is open."""

    def __init__(self, inspect: Inspector) -> None:
        self._inspect = inspect
        self.reset()

    def reset(self) -> None:
        """Forget the thread and the transactions. A forked child has neither of its parent's."""
        self._guard = threading.Lock()
        self._open: set[Transaction] = set()
        self._thread: threading.Thread | None = None

    @contextmanager
    def tracking(self, transaction: Transaction) -> Iterator[None]:
        with self._guard:
            self._open.add(transaction)
            if not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._poll, name="lock waits", daemon=True)
                self._thread.start()
        try:
            yield
        finally:
            with self._guard:
                self._open.discard(transaction)

    def _poll(self) -> None:
        while True:
            time.sleep(STALL_SECONDS / 5)
            with self._guard:
                if not self._open:
                    self._thread = None
                    return
                slow = [one for one in self._open if one.seconds > STALL_SECONDS / 5]
            for transaction in slow:
                blocker = self._inspect(transaction)
                if blocker and blocker != transaction.blocker:
                    transaction.blocker = blocker
                    log.warning("Waiting for a lock in the database, which is held by %s.", blocker)
