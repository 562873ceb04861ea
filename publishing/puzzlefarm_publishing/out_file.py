"""Writes the file that `--out` names atomically, and refuses to overwrite a folder or a database."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from puzzlefarm.errors import BadInput
from puzzlefarm.files.drafts import draft_beside

_SQLITE_HEADER = b"SQLite format 3"


@contextmanager
def draft_of(file: Path) -> Iterator[Path]:
    """Yield a temporary path, which replaces `file` if the block ends without an error."""
    # Follow a symbolic link, so that the link itself is not replaced.
    target = file.resolve()
    if target.exists() and not target.is_file():
        kind = "a folder" if target.is_dir() else "not a plain file"
        raise BadInput(f"{file} is {kind}. Name a file with --out.")
    if target.exists() and _starts_with(target, _SQLITE_HEADER):
        raise BadInput(f"{file} is a database. Name another file with --out.")
    try:
        with draft_beside(target) as draft:
            yield draft
    except OSError as error:
        raise BadInput(f"Cannot write {file}: {error.strerror}.") from None


def _starts_with(file: Path, prefix: bytes) -> bool:
    with file.open("rb") as source:
        return source.read(len(prefix)) == prefix
