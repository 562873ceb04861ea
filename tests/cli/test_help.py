"""`--help` and the reference list every command once, in the same groups."""

import inspect
import pkgutil
import re
from importlib import import_module

import pytest

from puzzlefarm_cli import commands
from tests.shell import ROOT


@pytest.fixture
def groups(cli):
    sections = re.findall(r"^(\w.*):\n((?: .*\n)+)", cli("--help").out, re.MULTILINE)
    return {
        heading: re.findall(r"^  (\S+)", rows, re.MULTILINE)
        for heading, rows in sections
        if heading != "Options"
    }


def test_every_command_is_in_exactly_one_group(groups):
    modules = [
        import_module(f"{commands.__name__}.{one.name}") for one in pkgutil.iter_modules(commands.__path__)
    ]
    defined = [
        name.rstrip("_").replace("_", "-")
        for module in modules
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__ and not name.startswith("_")
    ]
    assert sorted(name for group in groups.values() for name in group) == sorted(defined)


def test_the_reference_has_the_same_groups_in_the_same_order(groups):
    documented = {}
    for section in (ROOT / "docs/commands.md").read_text().split("\n## ")[1:]:
        table = re.search(r"^\| Command \| Does \|\n((?:\|.*\n)+)", section, re.MULTILINE)[1]
        first_cells = " ".join(re.findall(r"^\| (.+?) \|", table, re.MULTILINE))
        names = (code.split()[0] for code in re.findall(r"`(.+?)`", first_cells))
        documented[section.splitlines()[0]] = list(dict.fromkeys(names))
    assert list(documented.items()) == list(groups.items())
