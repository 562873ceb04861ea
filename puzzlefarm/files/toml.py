"""Reads the TOML files that users write: settings and plans."""

import re
import tomllib
from pathlib import Path

from puzzlefarm.errors import BadInput
from puzzlefarm.files.decoding import encoding_of
from puzzlefarm.models import Json

_LARGEST_FILE = 1 << 20
_MOST_KEY_PARTS = 32
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{{_MOST_KEY_PARTS}}}")


def parse_toml(text: str) -> Json:
    """Parse TOML text. Raises `ValueError` or `RecursionError`, as tomllib does."""
    # The time and the memory that tomllib needs grow with the square of a dotted key's length.
    if _DEEP_KEY.search(text):
        raise ValueError(f"a dotted key has more than the limit of {_MOST_KEY_PARTS} parts")
    return tomllib.loads(text)


def read_toml(file: Path) -> Json:
    """Read and parse a TOML file. Raises `BadInput` if it is unreadable, too large or invalid."""
    try:
        with file.open("rb") as source:
            content = source.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {file}: {error.strerror}.") from None
    if len(content) > _LARGEST_FILE:
        raise BadInput(f"{file} is larger than the limit of 1 MB.")
    try:
        return parse_toml(re.sub(r"\r\n?", "\n", content.decode(encoding_of(content), errors="replace")))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{file} is not valid TOML: {error}.") from None
