"""Decorators that compile functions with numba. A compiled function is called a kernel.

Python calls an `entry_kernel`, which calls any number of `kernel` and `inlined` functions. In all three,
division by zero does not raise. Code that numba cannot compile raises `numba.TypingError` at the entry
kernel's first call.

Example, in a file of the game's package:

    @kernel
    def square(number: int) -> int:
        return number * number

    @entry_kernel
    def sum_of_squares(a: int, b: int) -> int:
        return square(a) + square(b)

    sum_of_squares(3, 4)  # 25
"""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event, types

from puzzlefarm.kit.kernel_cache import KernelCache
from puzzlefarm.source import RECIPES_FILE, home_of

log = logging.getLogger(__name__)

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])

_homes: dict[object, Path] = {}
"""The folder of the game that each entry kernel belongs to."""


def kernel(function: FunctionT) -> FunctionT:
    """Compile `function` for other kernels to call. Python must not call it."""
    compiled = numba.njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)(function)
    # Drop literal types, or numba compiles the kernel again for each constant that it is called with.
    typed = compiled.get_call_template
    compiled.get_call_template = lambda kinds, named: typed(tuple(map(types.unliteral, kinds)), named)
    return cast(FunctionT, compiled)


def inlined(function: FunctionT) -> FunctionT:
    """Compile `function` by pasting its body into each caller.

    Only such a kernel may return `slots` that it creates, because they are then on its caller's stack.
    """
    return cast(FunctionT, numba.njit(error_model="numpy", inline="always")(function))


def entry_kernel(function: FunctionT) -> FunctionT:
    """Compile `function` for Python to call. It releases the GIL while it runs.

    It is compiled at its first call, and cached on disk under its game's source hash.
    """
    home = home_of(Path(function.__code__.co_filename).resolve())
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    compiled._cache = KernelCache(function)
    if (home / RECIPES_FILE).is_file():
        _homes[compiled] = home
    return cast(FunctionT, compiled)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Logs that a game is being compiled, once for each game, to explain the wait."""

    def __init__(self) -> None:
        self._announced: set[Path] = set()

    def on_start(self, compiling: Any) -> None:
        home = _homes.get(compiling.data["dispatcher"])
        if home is not None and home not in self._announced:
            self._announced.add(home)
            log.info("Compiling %s for this machine. Later runs start at once.", home.name)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
