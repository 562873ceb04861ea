"""The decorators that make kernels."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event, types

from puzzlefarm.kit.kernel_cache import KernelCache
from puzzlefarm.kit.linking import dispatcher_for_linking
from puzzlefarm.kit.source import RECIPES_FILE, home_of

log = logging.getLogger(__name__)

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])

_homes: dict[object, Path] = {}


def kernel(function: FunctionT) -> FunctionT:
    """A function that only other kernels call. It is compiled into them."""
    compiled = dispatcher_for_linking(function)
    # numba would compile it once more for each constant that it is called with.
    typed = compiled.get_call_template
    compiled.get_call_template = lambda kinds, named: typed(tuple(map(types.unliteral, kinds)), named)
    return cast(FunctionT, compiled)


def inlined(function: FunctionT) -> FunctionT:
    """A kernel whose body is pasted into its callers, so it alone may return slots that it makes."""
    return cast(FunctionT, numba.njit(error_model="numpy", inline="always")(function))


def entry_kernel(function: FunctionT) -> FunctionT:
    """A kernel that Python calls. It is compiled on first use and cached under its game's source hash."""
    home = home_of(Path(function.__code__.co_filename).resolve())
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    compiled._cache = KernelCache(function)
    if (home / RECIPES_FILE).is_file():
        _homes[compiled] = home
    return cast(FunctionT, compiled)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the wait, once for each game."""

    def __init__(self) -> None:
        self._told: set[Path] = set()

    def on_start(self, compiling: Any) -> None:
        home = _homes.get(compiling.data["dispatcher"])
        if home is not None and home not in self._told:
            self._told.add(home)
            log.info("Compiling %s for this machine. Later runs start at once.", home.name)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
