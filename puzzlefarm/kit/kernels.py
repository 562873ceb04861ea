"""The two decorators that compile a function with numba."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from puzzlefarm.kit.cache import cache_folder
from puzzlefarm.kit.source import KIT, home_of

log = logging.getLogger(__name__)

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])

_homes: dict[object, Path] = {}


def kernel(function: FunctionT) -> FunctionT:
    """A function that only other kernels call. It is compiled into them."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(FunctionT, numba.njit(error_model="numpy", **options)(function))


def entry_kernel(function: FunctionT) -> FunctionT:
    """A kernel that Python calls. It is compiled on first use and cached under its game's source hash."""
    home = home_of(Path(function.__code__.co_filename).resolve())
    # numba reads this setting while it decorates, and other libraries in the process share it.
    shared, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder(home))
    try:
        compiled = numba.njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    finally:
        numba.config.CACHE_DIR = shared
    _homes[compiled] = home
    return cast(FunctionT, compiled)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the wait, once for each game."""

    def __init__(self) -> None:
        self._told = {KIT}

    def on_start(self, compiling: Any) -> None:
        home = _homes.get(compiling.data["dispatcher"])
        if home is not None and home not in self._told:
            self._told.add(home)
            log.info("Compiling %s for this machine. Later runs start at once.", home.name)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
