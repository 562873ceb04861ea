"""Reads the TOML files that users write: settings and plans."""

import re
import tomllib
from pathlib import Path

from puzzlefarm.decoding import decode
from puzzlefarm.errors import BadInput
from puzzlefarm.models import Json

_LARGEST_FILE = 1 << 20


def read_toml(file: Path) -> Json:
    try:
        with file.open("rb") as source:
            content = source.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {file}: {error.strerror}.") from None
    if len(content) > _LARGEST_FILE:
        raise BadInput(f"{file} is larger than the limit of 1 MB.")
    try:
        return tomllib.loads(re.sub(r"\r\n?", "\n", decode(content)))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{file} is not valid TOML: {error}.") from None
