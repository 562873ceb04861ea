"""Reads the files that people bring: records as JSON or CSV, and puzzles in their games' forms of text."""

from collections.abc import Iterator
from typing import TextIO

from puzzlefarm.files.decoding import open_text
from puzzlefarm.reading.entries import LONGEST_RECORD, Entry
from puzzlefarm.reading.json_values import json_entries
from puzzlefarm.reading.recognition import Forms
from puzzlefarm.reading.scanning import Scanner
from puzzlefarm.reading.text import TextReader

__all__ = ["LONGEST_RECORD", "Entry", "entries_in", "read_entries"]


def read_entries(file: str, game: str | None = None) -> Iterator[Entry]:
    """Yield the entries of a file, or of standard input for "-", in bounded memory.

    If `game` is given, puzzles in text forms are read as that game's. Raises `BadInput` if the file cannot
    be read or is not text.
    """
    with open_text(file) as source:
        yield from entries_in(source, game)


def entries_in(source: TextIO, game: str | None = None) -> Iterator[Entry]:
    """Yield the entries of a text stream, which may mix JSON with other forms."""
    scanner, forms = Scanner(source), Forms(game)
    text, records = TextReader(forms), 0
    while scanner.has_more():
        if scanner.at_json(after_json=records > 0):
            yield from text.finish(before_json=True)
            for entry in json_entries(scanner, records):
                records += 1
                yield entry
        elif (entries := forms.file_entries(scanner)) is not None:
            yield from text.finish()
            yield from entries
        else:
            yield from text.read(scanner.line, scanner.text_line(LONGEST_RECORD))
    yield from text.finish()
