"""Copies of games with one change made to their source."""

import shutil

from tests.shell import PLUGINS


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


def edited_sums(shell, old, new, file="__init__.py"):
    """The variables under which a process runs a copy of the test game with one edit."""
    copy = shutil.copytree(PLUGINS, shell.folder / "edited")
    edit(copy / "sums" / file, old, new)
    return {"PYTHONPATH": str(copy)}
