"""Lazy imports, which let a game put off loading numba until it needs a kernel."""

from importlib import import_module
from typing import Any


class _Deferred:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        # Cache the attribute, so that later reads are as fast as those of a real module.
        value = vars(self)[attribute] = getattr(import_module(self._name), attribute)
        return value


def deferred(package: str, *modules: str) -> list[Any]:
    """Return a proxy for each module, which imports it when one of its attributes is first read.

    Parameters:
        package: The package's full name, usually `__name__`.
        modules: Names of modules in that package. A wrong one raises `ImportError` only at its first use.

    Example:
        >>> (wording,) = deferred("puzzlefarm.kit", "wording")
        >>> wording.square_name((0, 0))
        'row 1, column 1'
    """
    return [_Deferred(f"{package}.{module}") for module in modules]
