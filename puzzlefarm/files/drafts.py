"""Files that appear whole or not at all.

A file is written in a hidden folder beside its place, and then moved there:

    .puzzlefarm-k3x9_a1b/
        puzzlefarm-draft.lock
        puzzlefarm-draft/monday.bank

The writer holds the lock, which the system releases if the writer is killed. So the next writer can tell
an abandoned folder from one that is in use, and removes it.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

from filelock import FileLock

from puzzlefarm.files.old_drafts import is_abandoned_old_draft

_PREFIX = ".puzzlefarm-"
_INNER_FOLDER = "puzzlefarm-draft"
_LOCK = "puzzlefarm-draft.lock"
_NO_LOCK = (OSError, NotImplementedError)
"""What filelock raises for a lock that is held, and on a file system without locks."""


@contextmanager
def draft_beside(file: Path) -> Iterator[Path]:
    """Yield a temporary path to write to. It replaces `file` if the block ends without an error."""
    _remove_abandoned_drafts(file.parent)
    folder = Path(tempfile.mkdtemp(dir=file.parent, prefix=_PREFIX))
    try:
        with _lock_if_possible(folder / _LOCK):
            # Others look for the inner folder, so it must not exist before the lock is held.
            draft = folder / _INNER_FOLDER / file.name
            draft.parent.mkdir()
            yield draft
            with draft.open("rb") as written:
                os.fsync(written.fileno())
            draft.replace(file)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _lock_if_possible(file: Path) -> AbstractContextManager[object]:
    """Take the lock. Without file locks the draft is still written, but others can never clean it up."""
    try:
        return FileLock(file).acquire(timeout=0)
    except _NO_LOCK:
        return nullcontext()


def _remove_abandoned_drafts(parent: Path) -> None:
    for folder in parent.glob(_PREFIX + "?" * 8):
        # A draft that is in use, or that cannot be removed, must not stop this write.
        with suppress(*_NO_LOCK):
            if folder.is_symlink():
                continue
            if {path.name for path in folder.iterdir()} - {_LOCK} == {_INNER_FOLDER}:
                with FileLock(folder / _LOCK, timeout=0):
                    shutil.rmtree(folder)
            elif is_abandoned_old_draft(folder):
                shutil.rmtree(folder)
