"""Makes Ctrl-C take effect promptly, even while the main thread is in a compiler or a kernel.

Python runs signal handlers only between bytecodes of the main thread. So a second thread waits on the wakeup
socket, and ends the process if it has not exited within a grace period.
"""

import os
import signal
import socket
import sys
import threading
import time

EXIT_STATUS = 130
_GRACE_SECONDS = 2.0

_interrupted = threading.Event()


def was_interrupted() -> bool:
    return _interrupted.is_set()


def install() -> None:
    """Handle Ctrl-C. SIGTERM is treated the same way, unless the command calls `stop_on_terminate`."""
    signal.signal(signal.SIGINT, _interrupt)
    signal.signal(signal.SIGTERM, _interrupt)
    sys.unraisablehook = _report_unless_interrupted
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.detach(), warn_on_full_buffer=False)
    threading.Thread(target=_exit_after_grace, args=(reader,), name="interrupts", daemon=True).start()


def stop_on_terminate() -> threading.Event:
    """Return an event that SIGTERM sets, so that a service can shut down gracefully."""
    stop = threading.Event()
    # Set it from another thread, because the signal may come while the main thread holds the event's lock.
    signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=stop.set).start())
    return stop


def _interrupt(*_: object) -> None:
    # A second Ctrl-C would abort the clean-up that the first one began.
    if not _interrupted.is_set():
        _interrupted.set()
        raise KeyboardInterrupt


def _report_unless_interrupted(error: "sys.UnraisableHookArgs") -> None:
    # Ctrl-C may land in a callback of the compiler, which cannot raise. The grace period then ends us.
    if not isinstance(error.exc_value, KeyboardInterrupt):
        sys.__unraisablehook__(error)


def _exit_after_grace(reader: socket.socket) -> None:
    while signal.getsignal(reader.recv(1)[0]) is not _interrupt:
        pass
    time.sleep(_GRACE_SECONDS)
    os._exit(EXIT_STATUS)
