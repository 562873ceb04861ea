"""A released name that is kept for existing plug-ins. New code should use `kit.kernels.kernel`."""

from collections.abc import Callable
from typing import Any

import numba


def dispatcher_for_linking(function: Callable[..., Any]) -> Any:
    """Return a plain numba dispatcher for `function`, which kernels can call.

    Example:
        >>> double = dispatcher_for_linking(lambda number: 2 * number)
        >>> numba.njit(lambda number: double(number) + 1)(3)
        7
    """
    return numba.njit(error_model="numpy")(function)
