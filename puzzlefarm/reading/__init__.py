"""Reads the files that people bring: records as JSON or CSV, and puzzles in their games' forms of text."""

import io
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TextIO

from puzzlefarm.errors import BadInput
from puzzlefarm.files.decoding import encoding_of, refuse_binary
from puzzlefarm.reading.entries import LONGEST_RECORD, Entry
from puzzlefarm.reading.json_values import json_entries
from puzzlefarm.reading.recognition import Forms
from puzzlefarm.reading.scanning import Scanner
from puzzlefarm.reading.text import TextReader

__all__ = ["LONGEST_RECORD", "Entry", "entries_in", "read_entries"]

_BUFFER_SIZE = 1 << 20
"""The encoding is chosen from the first buffer, or from what a pipe has delivered so far."""


def read_entries(file: str, game: str | None = None) -> Iterator[Entry]:
    """Yield the entries of a file, or of standard input for "-", in bounded memory.

    If `game` is given, puzzles in text forms are read as that game's. Raises `BadInput` if the file cannot
    be read or is not text.
    """
    try:
        with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb", _BUFFER_SIZE) as source:
            buffered = source if isinstance(source, io.BufferedReader) else io.BufferedReader(source)  # type: ignore[type-var]
            start = buffered.peek()
            refuse_binary(start, "Standard input" if file == "-" else file)
            yield from entries_in(io.TextIOWrapper(buffered, encoding_of(start), errors="replace"), game)
    except OSError as error:
        raise BadInput(f"Cannot read {file}: {error.strerror}.") from None


def entries_in(source: TextIO, game: str | None = None) -> Iterator[Entry]:
    """Yield the entries of a text stream, which may mix JSON with other forms."""
    scanner, text = Scanner(source), TextReader(Forms(game))
    records = 0
    while scanner.has_more():
        if scanner.at_json(after_json=records > 0):
            yield from text.finish(before_json=True)
            for entry in json_entries(scanner, records):
                records += 1
                yield entry
        else:
            yield from text.read(scanner.line, scanner.text_line())
    yield from text.finish()
