"""Compiles games ahead of their use."""

import multiprocessing
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor

from puzzlefarm.catalog import built_in_recipes, load_game
from puzzlefarm.game import AnyGame
from puzzlefarm.makers import maker_for
from puzzlefarm.processes import serve, usable_cores
from puzzlefarm.signatures import mark_of_compiling, take_sample


def compile_game(game: AnyGame) -> None:
    """Run each built-in recipe, which reaches every kernel that making and checking need."""
    recipes = list(built_in_recipes(game))
    # Once they are compiled, one recipe is enough to load them.
    for recipe in recipes[:1] if is_compiled(game) else recipes:
        take_sample(maker_for(game.about.name, recipe))


def is_compiled(game: AnyGame) -> bool:
    return all(mark_of_compiling(game, recipe).exists() for recipe in built_in_recipes(game))


def compile_side_by_side(names: Sequence[str]) -> Iterator[str]:
    """One game on each core. Gives each name when that game is ready."""
    pool = ProcessPoolExecutor(
        max(1, min(usable_cores(), len(names))), multiprocessing.get_context("fork"), serve, (os.getpid(),)
    )
    try:
        yield from pool.map(compile_whole, names)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def compile_whole(name: str) -> str:
    game = load_game(name)
    compile_game(game)
    for recipe in built_in_recipes(game):
        if sound := maker_for(name, recipe).harvest(0).sound:
            game.warm_up(sound.puzzle)
    return name
