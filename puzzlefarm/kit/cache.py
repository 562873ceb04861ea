"""Where compiled kernels are kept: outside the install, in one folder for each source hash."""

import logging
import os
import stat
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from puzzlefarm.kit.source import source_hash

log = logging.getLogger(__name__)


def wanted_cache_root() -> Path:
    return Path(os.environ.get("PUZZLEFARM_CACHE") or user_cache_path("puzzlefarm", appauthor=False))


def is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


@cache
def cache_root() -> Path:
    """The user's cache folder, or a private one among the temporary files if that cannot be written."""
    root = wanted_cache_root()
    if is_writable(root):
        return root
    spare = Path(tempfile.gettempdir(), f"puzzlefarm-cache-{os.getuid()}")
    with suppress(OSError):
        spare.mkdir(mode=0o700)
    # What is cached gets run, so a folder that anyone else could have filled will not do.
    if not _is_private(spare):
        spare = Path(tempfile.mkdtemp(prefix="puzzlefarm-cache-"))
    log.warning("Cannot write to %s, so kernels are kept in %s. PUZZLEFARM_CACHE sets this.", root, spare)
    return spare


def _is_private(folder: Path) -> bool:
    try:
        status = folder.lstat()
    except OSError:
        return False
    return status.st_uid == os.getuid() and status.st_mode == stat.S_IFDIR | 0o700


def cache_folder(home: Path) -> Path:
    """numba overlooks a change to a called function's file, so any change gets a new folder."""
    return cache_root() / f"{home.name}-{source_hash(home)}"
