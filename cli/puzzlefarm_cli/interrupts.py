"""Makes Ctrl-C prompt, even while the main thread is in a compiler or a kernel and cannot hear it."""

import os
import signal
import socket
import threading
import time

EXIT_STATUS = 130
_GRACE_SECONDS = 2.0

_interrupted = threading.Event()


def was_interrupted() -> bool:
    return _interrupted.is_set()


def install() -> None:
    """SIGTERM interrupts too, unless the command has called `stop_on_terminate`."""
    signal.signal(signal.SIGINT, _interrupt)
    signal.signal(signal.SIGTERM, _interrupt)
    heard, told = socket.socketpair()
    told.setblocking(False)
    signal.set_wakeup_fd(told.detach(), warn_on_full_buffer=False)
    threading.Thread(target=_exit_after_grace, args=(heard,), name="interrupts", daemon=True).start()


def stop_on_terminate() -> threading.Event:
    """For a service, which ends in good order when this is set."""
    stop = threading.Event()
    # In a thread, as the main one may be holding the event's lock when the signal comes.
    signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=stop.set).start())
    return stop


def _interrupt(*_: object) -> None:
    # A second Ctrl-C would break off the tidying that the first one began.
    if not _interrupted.is_set():
        _interrupted.set()
        raise KeyboardInterrupt


def _exit_after_grace(heard: socket.socket) -> None:
    while signal.getsignal(heard.recv(1)[0]) is not _interrupt:
        pass
    time.sleep(_GRACE_SECONDS)
    os._exit(EXIT_STATUS)
