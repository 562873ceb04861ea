"""The file that `--out` names, which must not be a folder or a bank."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from puzzlefarm.errors import BadInput
from puzzlefarm.files.drafts import draft_beside

_SQLITE = b"SQLite format 3"


@contextmanager
def draft_of(file: Path) -> Iterator[Path]:
    """A path to write, which takes the file's place if all goes well."""
    # Through a link, so that it stays one.
    target = file.resolve()
    if target.exists() and not target.is_file():
        raise BadInput(
            f"{file} is {'a folder' if target.is_dir() else 'not a plain file'}. Name a file with --out."
        )
    if target.exists() and _starts_with(target, _SQLITE):
        raise BadInput(f"{file} is a database. Name another file with --out.")
    try:
        with draft_beside(target) as draft:
            yield draft
    except OSError as error:
        raise BadInput(f"Cannot write {file}: {error.strerror}.") from None


def _starts_with(file: Path, mark: bytes) -> bool:
    with file.open("rb") as source:
        return source.read(len(mark)) == mark
