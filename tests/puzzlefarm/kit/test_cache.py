import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import puzzlefarm
from puzzlefarm.source import source_hash

RULE = "from puzzlefarm.kit.kernels import kernel\n\n@kernel\ndef rule():\n    return {}\n"
ENTRY = """import logging
from puzzlefarm.kit.kernels import entry_kernel
from rule import rule

@entry_kernel
def answer():
    return rule()

logging.basicConfig(level=logging.INFO)
print(answer())
"""
PRINT_HASH = """from pathlib import Path
from puzzlefarm.source import source_hash

print(source_hash(Path(__file__).parent))
"""


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "tiny"
    folder.mkdir()
    for name, text in {"recipes.toml": "", "rule.py": RULE.format(1), "entry.py": ENTRY}.items():
        (folder / name).write_text(text)
    return folder


def run(folder, **env):
    done = subprocess.run(
        [sys.executable, "-B", folder / "entry.py"], env=env, capture_output=True, text=True
    )
    return done.stdout.strip(), done.stderr


@pytest.mark.slow
def test_an_edit_to_a_called_kernel_is_compiled_afresh_and_only_then(folder, tmp_path):
    cache = {"PUZZLEFARM_CACHE": tmp_path / "cache"}
    answer, log = run(folder, **cache)
    assert (answer, "Compiling tiny" in log) == ("1", True)
    assert run(folder, **cache) == ("1", "")
    (folder / "rule.py").write_text(RULE.format(2))
    assert run(folder, **cache)[0] == "2"
    assert not list(folder.rglob("*.nb[ic]")), "an install may be read-only"


DAMAGE = {
    "emptied": lambda intact: b"",
    "truncated": lambda intact: intact[: len(intact) // 2],
    "zeroed": lambda intact: intact[:512] + bytes(1024) + intact[1536:],
}


@pytest.mark.slow
def test_a_damaged_kernel_is_named_and_compiled_again(folder, tmp_path):
    cache = tmp_path / "cache"
    run(folder, PUZZLEFARM_CACHE=cache)
    (file,) = (path for path in cache.rglob("*") if path.is_file())
    for kind, damage in DAMAGE.items():
        file.write_bytes(damage(file.read_bytes()))
        answer, log = run(folder, PUZZLEFARM_CACHE=cache)
        assert (answer, f"{file} is damaged" in log) == ("1", True), kind
    assert run(folder, PUZZLEFARM_CACHE=cache) == ("1", "")


def test_a_kernel_that_cannot_be_saved_still_runs(folder, tmp_path):
    cache = tmp_path / "cache"
    cache.mkdir()
    (cache / f"tiny-{source_hash(folder)}").write_text("This file is in the way of the game's folder.")
    answer, log = run(folder, PUZZLEFARM_CACHE=cache)
    assert (answer, "Cannot write" in log) == ("1", True)


@pytest.mark.slow
def test_each_type_of_argument_keeps_its_own_kernel(folder, tmp_path):
    entry = ENTRY.replace("def answer():", "def answer(more):").replace(
        "return rule()", "return rule() + more"
    )
    (folder / "entry.py").write_text(entry.replace("answer())", "answer(1), answer(0.5))"))
    assert run(folder, PUZZLEFARM_CACHE=tmp_path / "cache")[0] == "2 1.5"
    assert run(folder, PUZZLEFARM_CACHE=tmp_path / "cache") == ("2 1.5", "")


@pytest.mark.slow
def test_a_cache_folder_that_cannot_be_written_is_no_error(folder, tmp_path):
    env = {"PUZZLEFARM_CACHE": folder / "rule.py" / "cache", "TMPDIR": tmp_path}
    assert "Compiling" in run(folder, **env)[1]
    answer, log = run(folder, **env)
    assert (answer, "Cannot write" in log, "Compiling" in log) == ("1", True, False)


def test_the_source_hash_ignores_where_a_game_is_installed_and_its_line_endings(folder, tmp_path):
    moved = shutil.copytree(folder, tmp_path / "moved")
    (moved / "rule.py").write_bytes(RULE.format(1).replace("\n", "\r\n").encode())
    assert source_hash(moved) == source_hash(folder)


@pytest.mark.parametrize(("file", "counts"), [("recipes.toml", True), ("ladder.toml", False)])
def test_the_source_hash_covers_recipes_but_no_ladder_plan(folder, tmp_path, file, counts):
    edited = shutil.copytree(folder, tmp_path / "edited")
    (edited / file).write_text("[edited]")
    assert (source_hash(edited) != source_hash(folder)) == counts


@pytest.mark.parametrize(("file", "counts"), [("stream.py", True), ("kit/bits.py", True), ("api.py", False)])
def test_the_source_hash_covers_the_shared_code_that_kernels_compile_in(folder, tmp_path, file, counts):
    package = tmp_path / "puzzlefarm"
    shutil.copytree(Path(puzzlefarm.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    with (package / file).open("a") as source:
        source.write("# edited\n")
    (folder / "entry.py").write_text(PRINT_HASH)
    edited_hash, log = run(folder, PYTHONPATH=tmp_path)
    assert (edited_hash != source_hash(folder), log) == (counts, "")
