"""A game's source hash, which keys its compiled kernels and shows when its rules may have changed.

Example:
    >>> from puzzlefarm.catalog import load_game
    >>> game = load_game("sudoku")
    >>> source_hash(home_of(game.about.folder / "model.py")) == game.source_hash
    True
"""

from functools import cache
from hashlib import blake2b
from pathlib import Path

RECIPES_FILE = "recipes.toml"
PLAN_FILE = "ladder.toml"
"""The ladder's plan is not hashed, because it only orders a game's puzzles."""

KIT = Path(__file__).resolve().with_name("kit")
_MODULES_BEHIND_KIT = ("geometry.py", "source.py", "stream.py")
"""The kit re-exports these, so they are hashed with it."""


@cache
def source_hash(folder: Path) -> str:
    """Return a hash of the code and recipes in `folder`, and of the code that all games share.

    The hash does not depend on where they are installed. It is computed once in each process.
    """
    digest = blake2b(digest_size=8)
    shared = [*_source_files(KIT), *map(KIT.with_name, _MODULES_BEHIND_KIT)]
    for root, files in ((folder, _source_files(folder)), (KIT.parent, shared)):
        for name in sorted(file.relative_to(root).as_posix() for file in files):
            # Git may check files out with either line ending.
            text = (root / name).read_bytes().replace(b"\r\n", b"\n")
            digest.update(f"{name}\0{len(text)}\0".encode() + text)
    return digest.hexdigest()


def home_of(file: Path) -> Path:
    """Return the folder of the game that `file` belongs to, or else the file's own folder."""
    return next((folder for folder in file.parents if (folder / RECIPES_FILE).is_file()), file.parent)


def _source_files(root: Path) -> list[Path]:
    return [path for path in root.rglob("*") if _is_source(path, root)]


def _is_source(path: Path, root: Path) -> bool:
    hidden = any(part.startswith(".") for part in path.relative_to(root).parts)
    return path.suffix in {".py", ".toml"} and not hidden and path != root / PLAN_FILE
