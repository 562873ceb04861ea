"""Where compiled kernels are kept: outside the install, in one folder for each source hash."""

import atexit
import logging
import os
import shutil
import tempfile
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
    """The user's cache folder, or one for this process alone where that cannot be written."""
    root = wanted_cache_root()
    if is_writable(root):
        return root
    log.warning("Cannot write to %s, so every start compiles. Set PUZZLEFARM_CACHE to another folder.", root)
    scratch = tempfile.mkdtemp(prefix="puzzlefarm-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    return Path(scratch)


def cache_folder(home: Path) -> Path:
    """numba overlooks a change to a called function's file, so any change gets a new folder."""
    return cache_root() / f"{home.name}-{source_hash(home)}"
