"""The source hash of a game: it keys the game's compiled code and tells when its rules may have changed."""

from functools import cache
from hashlib import blake2b
from pathlib import Path

KIT = Path(__file__).resolve().parent
RECIPES_FILE = "recipes.toml"
PLAN_FILE = "ladder.toml"
"""It orders a game's puzzles and changes none, so it is no source."""


@cache
def source_hash(folder: Path) -> str:
    """A hash of the code and recipes in `folder` and in the kit, wherever they are installed."""
    digest = blake2b(digest_size=8)
    for root in (folder, KIT):
        names = (path.relative_to(root).as_posix() for path in root.rglob("*") if _is_source(path, root))
        for name in sorted(names):
            # Git may check files out with either line ending.
            text = (root / name).read_bytes().replace(b"\r\n", b"\n")
            digest.update(f"{name}\0{len(text)}\0".encode() + text)
    return digest.hexdigest()


def home_of(file: Path) -> Path:
    """The folder of the game that `file` belongs to, or else its own."""
    return next((folder for folder in file.parents if (folder / RECIPES_FILE).is_file()), file.parent)


def _is_source(path: Path, root: Path) -> bool:
    hidden = any(part.startswith(".") for part in path.relative_to(root).parts)
    return path.suffix in {".py", ".toml"} and not hidden and path != root / PLAN_FILE
