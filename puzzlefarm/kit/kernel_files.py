"""The files of the kernel cache: their location, and the checksum that each begins with.

Machine code that has been truncated or zeroed crashes the process that loads it, so no file is used before
its checksum is verified. Files are replaced atomically, so any number of processes may share the cache.
"""

import logging
import os
import sys
from functools import cache
from hashlib import blake2b, sha256
from importlib.metadata import version
from pathlib import Path

from puzzlefarm.files.drafts import draft_beside
from puzzlefarm.kit.cache import cache_folder

log = logging.getLogger(__name__)

KERNEL_SUFFIX = ".nbc"
_CHECKSUM_BYTES = sha256().digest_size
_PROCESSOR_VARIABLES = ("NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES", "NUMBA_ENABLE_AVX")

kernels_in_use: set[Path] = set()
"""The file of each kernel that this process has loaded or compiled."""


def kernel_folder(home: Path) -> Path:
    """Return the folder for the kernels of the source in `home`, as compiled for this machine."""
    return cache_folder(home) / _target()


@cache
def _target() -> str:
    """Return a hash of what machine code depends on besides its source: the processor and the compiler."""
    # This takes a fraction of the time of importing numba, which some games never need.
    from llvmlite import binding

    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:
        # LLVM cannot list them on every system. numba then compiles without any.
        features = ""
    processor = [binding.get_process_triple(), binding.get_host_cpu_name(), features]
    overrides = [os.environ.get(name) for name in _PROCESSOR_VARIABLES]
    compiler = [sys.implementation.cache_tag, version("numba"), version("numpy")]
    return short_hash([processor, overrides, compiler])


def short_hash(value: object) -> str:
    """Return a hash of `repr(value)` for use in a file name."""
    return blake2b(repr(value).encode(), digest_size=8).hexdigest()


def read_verified(file: Path) -> bytes | None:
    """Return what `write_with_checksum` wrote, or None if the file is missing, unreadable or damaged."""
    try:
        stored = file.read_bytes()
    except OSError:
        return None
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return content if checksum == sha256(content).digest() else None


def is_damaged(file: Path) -> bool:
    return file.exists() and read_verified(file) is None


def write_with_checksum(file: Path, content: bytes) -> None:
    """Write the file atomically. A failure is only logged, as the kernels in memory still work."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with draft_beside(file) as draft:
            draft.write_bytes(sha256(content).digest() + content)
    except OSError as error:
        log.warning("Cannot write %s: %s. The next run will compile again.", file, error.strerror)
