"""Records which recipes are compiled, so that processes need not all compile the same one.

Each compiled recipe has a manifest, which lists the kernel files that were in use after the recipe had run.
The manifest is valid only while all those files are present and undamaged. It is stored beside them, so it
applies to just one processor and compiler.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from puzzlefarm import lookalikes
from puzzlefarm.game import AnyGame
from puzzlefarm.kit.cache import cache_root
from puzzlefarm.kit.kernel_files import (
    kernel_folder,
    kernels_in_use,
    read_verified,
    short_hash,
    write_with_checksum,
)


def kernel_folders(game: AnyGame) -> list[Path]:
    """Return the game's folder of kernels, and that of the lookalike index if the game uses it."""
    index = [kernel_folder(Path(lookalikes.__file__).resolve().parent)] if game.lookalikes() else []
    return [_own_folder(game), *index]


def are_compiled(game: AnyGame, recipes: Iterable[str | None]) -> bool:
    """Return whether each of `recipes` has a valid manifest."""
    names: set[str] = set()
    for recipe in recipes:
        listed = read_verified(_manifest_file(game, recipe))
        if listed is None:
            return False
        names.update(listed.decode().splitlines())
    return all(read_verified(cache_root() / name) is not None for name in names)


@contextmanager
def compile_lock(game: AnyGame, recipe: str | None) -> Iterator[None]:
    """Guard a block that runs `recipe`, so that one process compiles it while the others wait.

    If the recipe is already compiled, the block runs without the lock.
    """
    if not are_compiled(game, [recipe]):
        _own_folder(game).mkdir(parents=True, exist_ok=True)
        with FileLock(_own_folder(game) / "compile.lock"):
            if not are_compiled(game, [recipe]):
                yield
                _write_manifest(game, recipe)
                return
    yield


def _write_manifest(game: AnyGame, recipe: str | None) -> None:
    folders = kernel_folders(game)
    names = [str(file.relative_to(cache_root())) for file in sorted(kernels_in_use) if file.parent in folders]
    write_with_checksum(_manifest_file(game, recipe), "\n".join(names).encode())


def _manifest_file(game: AnyGame, recipe: str | None) -> Path:
    return _own_folder(game) / f"{short_hash(recipe)}.compiled"


def _own_folder(game: AnyGame) -> Path:
    return kernel_folder(game.about.folder.resolve())
