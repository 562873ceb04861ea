"""Imports that wait until they are needed, as numba takes a while to load."""

from importlib import import_module
from typing import Any


class _Deferred:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        # Kept as its own, so that later uses cost no more than those of a real module.
        value = vars(self)[attribute] = getattr(import_module(self._name), attribute)
        return value


def deferred(package: str, *modules: str) -> list[Any]:
    """Stand-ins for modules of `package`. Each imports its module when it is first used."""
    return [_Deferred(f"{package}.{module}") for module in modules]
