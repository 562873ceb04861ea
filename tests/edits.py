"""Copies of games with one change made to their source, and of their compiled kernels."""

import shutil

from puzzlefarm.catalog import load_game
from puzzlefarm.engine.compile_manifests import kernel_folders
from puzzlefarm.kit.cache import cache_root
from tests.shell import PLUGINS


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


def edited_sums(shell, old, new, file="__init__.py"):
    """The variables under which a process runs a copy of the test game with one edit."""
    copy = shutil.copytree(PLUGINS, shell.folder / "edited")
    edit(copy / "sums" / file, old, new)
    return {"PYTHONPATH": str(copy)}


def copy_kernels(game, shell):
    """Give the shell a cache of its own, which begins with all of the game's kernels. Return its folder."""
    shell.run("compile", game)
    copy = shell.folder / "cache"
    for folder in kernel_folders(load_game(game)):
        shutil.copytree(folder, copy / folder.relative_to(cache_root()), ignore=shutil.ignore_patterns(".*"))
    shell.env["PUZZLEFARM_CACHE"] = str(copy)
    return copy
