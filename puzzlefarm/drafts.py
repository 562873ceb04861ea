"""Files that appear whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def draft_beside(file: Path) -> Iterator[Path]:
    """A path to write, which takes the file's place if all goes well."""
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".puzzlefarm-") as folder:
        draft = Path(folder, file.name)
        yield draft
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.replace(file)
