"""A real game's kernel cache, damaged in a copy. The smallest kernels are chosen, as they compile soonest."""

import json
import subprocess
import sys

import pytest

from tests.edits import copy_kernels

LOOK = """
import json
from puzzlefarm.catalog import load_game
from puzzlefarm.engine.compiling import damaged_kernels, is_compiled

game = load_game("seiche")
print(json.dumps([is_compiled(game), list(map(str, damaged_kernels(game)))]))
"""
COMPILES_AFTER_WARMING = """
from numba.core import event
from puzzlefarm.catalog import built_in_recipes, load_game
from puzzlefarm.engine.compiling import compile_game
from puzzlefarm.engine.maker import maker_for

game = load_game("seiche")
compile_game(game)
with event.install_recorder("numba:compile") as compiles:
    for recipe in built_in_recipes(game):
        maker_for("seiche", recipe).make(0)
print(len(compiles.buffer))
"""


@pytest.fixture
def cache(shell):
    return copy_kernels("seiche", shell)


def python(shell, code, **variables):
    done = subprocess.run([sys.executable, "-c", code], env=shell.env | variables, capture_output=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def kernel_file(cache, function):
    (file,) = cache.rglob(f"*.{function}-*.nbc")
    return file


def zero_a_block(file):
    with file.open("r+b") as opened:
        opened.seek(4096)
        opened.write(bytes(4096))
    return file


def test_damage_is_found_without_being_touched_and_compile_mends_all_of_it(shell, cache):
    used = zero_a_block(kernel_file(cache, "enter"))
    unused = kernel_file(cache, "_examine").with_name("called-by-no-recipe.nbc")
    unused.write_bytes(b"")
    before = used.read_bytes()
    assert python(shell, LOOK) == [False, [str(used), str(unused)]]
    findings = shell.run("doctor --json", status=1).json()["findings"]
    assert ("cache-damaged", "seiche") in [(one["kind"], one["subject"]) for one in findings]
    assert used.read_bytes() == before

    said = shell.run("compile seiche").err
    assert f"{used} is damaged" in said
    assert f"{unused} is damaged" in said
    assert python(shell, LOOK) == [True, []]


def test_of_commands_that_meet_damage_together_one_compiles_and_all_finish(shell, cache):
    zero_a_block(kernel_file(cache, "_any_alike"))
    line = "run seiche six-fish --count 100 --workers 1 --json --db"
    results = [one.finish() for one in [shell.start(line, f"sqlite:///{name}.db") for name in "abc"]]
    assert [result.json()["live"] for result in results] == [100] * 3
    assert sum(result.err.count("is damaged") for result in results) == 1


def test_a_kernel_of_a_later_recipe_is_mended_before_a_worker_would_claim_a_range(shell, cache):
    zero_a_block(kernel_file(cache, "_pond_teaches"))
    assert python(shell, COMPILES_AFTER_WARMING) == 0


def test_a_game_is_not_compiled_for_another_processor_nor_once_a_kernel_is_deleted(shell, cache):
    assert python(shell, LOOK) == [True, []]
    assert python(shell, LOOK, NUMBA_CPU_NAME="generic") == [False, []]
    kernel_file(cache, "enter").unlink()
    assert python(shell, LOOK) == [False, []]
