"""The location of the kernel cache. It is outside the install, and has one folder for each source hash.

Example:
    >>> from puzzlefarm.catalog import load_game
    >>> game = load_game("sudoku")
    >>> cache_folder(game.about.folder) == cache_root() / f"sudoku-{game.source_hash}"
    True
"""

import logging
import os
import stat
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from puzzlefarm.source import source_hash

log = logging.getLogger(__name__)


def wanted_cache_root() -> Path:
    """Return the folder that PUZZLEFARM_CACHE names, or else the user's cache folder."""
    return Path(os.environ.get("PUZZLEFARM_CACHE") or user_cache_path("puzzlefarm", appauthor=False))


def is_writable(folder: Path) -> bool:
    """Return whether a file can be written in `folder`, which is created if it is missing."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


@cache
def cache_root() -> Path:
    """Return `wanted_cache_root()`, or a private temporary folder if that cannot be written."""
    root = wanted_cache_root()
    if is_writable(root):
        return root
    fallback = Path(tempfile.gettempdir(), f"puzzlefarm-cache-{os.getuid()}")
    with suppress(OSError):
        fallback.mkdir(mode=0o700)
    # Cached code is executed, so it must not come from a folder that another user can write to.
    if not _is_private(fallback):
        fallback = Path(tempfile.mkdtemp(prefix="puzzlefarm-cache-"))
    log.warning("Cannot write to %s, so kernels are kept in %s. PUZZLEFARM_CACHE sets this.", root, fallback)
    return fallback


def _is_private(folder: Path) -> bool:
    try:
        status = folder.lstat()
    except OSError:
        return False
    return status.st_uid == os.getuid() and status.st_mode == stat.S_IFDIR | 0o700


def cache_folder(home: Path) -> Path:
    """Return the cache folder for the source code in the folder `home`.

    Its name includes the source hash, because numba does not notice a change to the file of a called
    function.
    """
    return cache_root() / f"{home.name}-{source_hash(home)}"
