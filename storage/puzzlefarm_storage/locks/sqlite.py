"""Finds the process that holds an SQLite bank's write lock. This works only on Linux.

The lock cannot be taken from a live process. If the holder is a stopped child of this process, we kill it,
and the pool replaces it. Any other holder is only named.
"""

import logging
import os
import signal
from contextlib import suppress
from pathlib import Path

from puzzlefarm_storage.locks import waits
from puzzlefarm_storage.locks.waits import Transaction

log = logging.getLogger(__name__)

# SQLite's writer locks this byte of the log's index: https://sqlite.org/walformat.html#locks
_WRITE_LOCK_BYTE = 120


def inspect_wait(file: Path, transaction: Transaction) -> str | None:
    """Name the process that holds the write lock, and kill it if it is our own stalled child."""
    with suppress(OSError):
        pid = _writer_of(file)
        if pid is None or pid == os.getpid():
            return None
        state, parent, *_ = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
        name, stopped = f"{_command_of(pid)}, pid {pid}", state in (b"T", b"t")
        if stopped and int(parent) == os.getpid() and transaction.seconds > waits.STALL_SECONDS:
            log.warning("Ended the child %s, which stood still while it held the bank's lock.", name)
            os.kill(pid, signal.SIGKILL)
        return f"{name} (stopped: resume or end it)" if stopped else name
    return None


def _writer_of(file: Path) -> int | None:
    # Asking with fcntl means opening the index, and closing it again would drop this process's own locks.
    index = Path(f"{file.resolve()}-shm").stat()
    for line in Path("/proc/locks").read_text().splitlines():
        *_, kind, pid, place, first, last = line.split()
        if kind != "WRITE" or not place.endswith(f":{index.st_ino}") or not last.isdigit():
            continue
        if int(first) <= _WRITE_LOCK_BYTE <= int(last) and _has_open(int(pid), index):
            return int(pid)
    return None


def _has_open(pid: int, file: os.stat_result) -> bool:
    """Return whether the process has this file open. Another file system may use the same inode number."""
    for descriptor in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(OSError):
            if os.path.samestat(descriptor.stat(), file):
                return True
    return False


def _command_of(pid: int) -> str:
    """Return a process's command without its options, which may hold a password."""
    words = [Path(word).name for word in os.fsdecode(Path(f"/proc/{pid}/cmdline").read_bytes()).split("\0")]
    return " ".join(words[words.index("puzzlefarm") :][:2]) if "puzzlefarm" in words else words[0]
