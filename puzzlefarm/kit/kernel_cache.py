"""Saves and loads compiled kernels, in place of numba's own cache files.

numba keeps an index and numbered data files for each function. It verifies neither, and two processes that
save at once can give one number to different code. Here each kernel has one file with a checksum, named by
a hash of its key, so there is no index.
"""

import logging
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba.core import caching, serialize
from numba.core.runtime import rtsys
from numba.cpython import hashing  # noqa: F401  It defines symbols that cached code may use.

from puzzlefarm.kit.kernel_files import (
    KERNEL_SUFFIX,
    is_damaged,
    kernel_folder,
    kernels_in_use,
    read_verified,
    short_hash,
    write_with_checksum,
)
from puzzlefarm.source import home_of

log = logging.getLogger(__name__)


class _Locator(caching.InTreeCacheLocator):  # type: ignore[misc]
    def ensure_cache_path(self) -> None:
        """Do nothing. numba would create a folder beside the source, but an install may be read-only."""


class _Serializer(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """The cache of one function. It holds a kernel for each set of argument types."""

    _impl_class = _Serializer

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._folder = kernel_folder(home_of(Path(function.__code__.co_filename).resolve()))
        self._stem = f"{function.__module__}.{self._impl.filename_base.partition('.')[2]}"
        self._source_stamp = self._impl.locator.get_source_stamp()

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Return the cached kernel, or None if it is missing or damaged. numba then compiles it."""
        key = self._index_key(signature, context.codegen())
        file = self._file_for(key)
        content = read_verified(file)
        if content is None:
            if is_damaged(file):
                log.warning("The compiled kernel %s is damaged, so it is compiled again.", file)
            return None
        saved_key, kernel = pickle.loads(content)
        # Two different types can print alike, and so share a file name.
        if saved_key != key:
            return None
        # Loading needs only numba's runtime. numba's own cache would also import the whole compiler.
        rtsys.initialize(context)
        kernels_in_use.add(file)
        return self._impl.rebuild(context, kernel)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._impl.check_cachable(compiled):
            key = self._index_key(signature, compiled.codegen)
            file = self._file_for(key)
            write_with_checksum(file, serialize.dumps((key, self._impl.reduce(compiled))))
            kernels_in_use.add(file)

    def _file_for(self, key: object) -> Path:
        return self._folder / f"{self._stem}.{short_hash([self._source_stamp, key])}{KERNEL_SUFFIX}"
