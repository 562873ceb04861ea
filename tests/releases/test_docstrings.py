"""The released Python names are documented, and the examples in their docstrings are true."""

import doctest
import inspect
from pkgutil import resolve_name

import pytest

from tests.releases.surface import RELEASED


def released_definitions():
    """Return the released functions and classes by name. Type variables and aliases have no docstring."""
    values = {name: resolve_name(name) for name in RELEASED["python"]["names"] if not name.endswith("__")}
    values = {
        name: getattr(value, "py_func", getattr(value, "fget", value)) for name, value in values.items()
    }
    return {name: one for name, one in values.items() if inspect.isfunction(one) or inspect.isclass(one)}


DEFINITIONS = released_definitions()
MODULES = sorted({"puzzlefarm", *(value.__module__ for value in DEFINITIONS.values())})


def test_every_released_function_and_class_has_a_docstring():
    assert [name for name, value in DEFINITIONS.items() if not inspect.getdoc(value)] == []


@pytest.mark.parametrize("module", MODULES)
def test_the_examples_give_the_output_that_they_show(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # An example must not read the developer's puzzlefarm.toml.
    assert doctest.testmod(resolve_name(module)).failed == 0
