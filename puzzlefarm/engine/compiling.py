"""Compiles games' kernels before they are needed."""

import logging
import multiprocessing
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from puzzlefarm.catalog import built_in_recipes, load_game
from puzzlefarm.engine.compile_manifests import are_compiled, kernel_folders
from puzzlefarm.engine.filters import all_features
from puzzlefarm.engine.maker import maker_for
from puzzlefarm.engine.processes import start_pool_child, usable_cores
from puzzlefarm.engine.signatures import take_sample
from puzzlefarm.game import AnyGame
from puzzlefarm.kit.kernel_files import KERNEL_SUFFIX, is_damaged

log = logging.getLogger(__name__)


def compile_game(game: AnyGame) -> None:
    """Run each built-in recipe, which reaches every kernel that making and checking need."""
    recipes = list(built_in_recipes(game))
    # Once they are compiled, one recipe is enough to load them.
    for recipe in recipes[:1] if is_compiled(game) else recipes:
        take_sample(maker_for(game.about.name, recipe))


def is_compiled(game: AnyGame) -> bool:
    """Return whether the cache holds undamaged kernels for every built-in recipe on this processor."""
    return are_compiled(game, built_in_recipes(game))


def damaged_kernels(game: AnyGame) -> list[Path]:
    """Return the game's kernel files for this machine that fail their checksums."""
    files = (file for folder in kernel_folders(game) for file in folder.glob(f"*{KERNEL_SUFFIX}"))
    return sorted(filter(is_damaged, files))


def compile_in_parallel(names: Sequence[str]) -> Iterator[str]:
    """Compile games in parallel, one on each core. Yield their names in order as they are ready."""
    pool = ProcessPoolExecutor(
        max(1, min(usable_cores(), len(names))),
        multiprocessing.get_context("fork"),
        start_pool_child,
        (os.getpid(),),
    )
    try:
        yield from pool.map(compile_whole, names)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def compile_whole(name: str) -> str:
    """Compile all of a game's kernels, including those for hints and features, and remove damaged files."""
    game = load_game(name)
    compile_game(game)
    for recipe in built_in_recipes(game):
        if sound := maker_for(name, recipe).make_unfiltered(0).sound:
            game.warm_up(sound.puzzle)
            all_features(game, sound.puzzle, sound.solution, sound.record.grade)
    # A file that is still damaged belongs to a kernel that no built-in recipe calls.
    for file in damaged_kernels(game):
        log.warning("The compiled kernel %s is damaged, so it is removed.", file)
        file.unlink(missing_ok=True)
    return name
