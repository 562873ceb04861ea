"""Recognises the drafts that release 0.1.0 left behind when it was killed.

They have no lock file, and a user's own folder could have a similar name. So a folder counts as abandoned
only if it holds nothing of value: no file at all, or a backup that never committed.
"""

import sqlite3
import stat
import time
from contextlib import closing
from pathlib import Path

_LONGEST_WRITE_SECONDS = 24 * 3600
_PRIVATE_MODE = 0o700
_SQLITE_SUFFIXES = ("", "-wal", "-shm", "-journal")


def is_abandoned_old_draft(folder: Path) -> bool:
    """Return whether the folder is such a draft and can safely be removed."""
    status, files = folder.stat(), sorted(folder.iterdir())
    if stat.S_IMODE(status.st_mode) & 0o777 != _PRIVATE_MODE:
        return False
    is_stale = time.time() - status.st_mtime > _LONGEST_WRITE_SECONDS
    if not files:
        # The folder of a pack or a book stays empty while its writer works, so only its age is evidence.
        return is_stale
    database, names = files[0], {file.name for file in files}
    if not names <= {database.name + suffix for suffix in _SQLITE_SUFFIXES}:
        return False
    if not all(stat.S_ISREG(file.lstat().st_mode) for file in files):
        return False
    # A writer keeps its database locked for as long as the write-ahead log exists.
    return (f"{database.name}-wal" in names or is_stale) and _is_unused_empty_bank(database)


def _is_unused_empty_bank(file: Path) -> bool:
    """A backup copies all its rows in one transaction, so an unfinished one has no games."""
    try:
        with closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=rw", timeout=0, uri=True)) as database:
            # In this mode the first query fails if any other connection has the log open.
            database.execute("PRAGMA locking_mode = EXCLUSIVE")
            if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                return True
            return not database.execute("SELECT 1 FROM games, alembic_version").fetchone()
    except sqlite3.Error:
        return False
