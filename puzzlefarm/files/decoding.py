"""Turns a user's file into plain text, and refuses files that are not text."""

import io
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TextIO

from puzzlefarm.errors import BadInput

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_SAMPLE = re.compile(rb"\xff\xfe\0\0|\0\0\xfe\xff|[\xfe\xff]{2}|[\0-\x7f]*+[\x80-\xff]++(?=[\0-\x7f])")
"""A byte-order mark, or the text through its first whole run of non-ASCII bytes.

A longer sample could end inside a character or hold one damaged byte, and then UTF-8 would be ruled out.
"""
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook or a zip archive. Save the sheet as CSV, or unpack it",
    b"\xd0\xcf\x11\xe0": "a workbook. Save the sheet as CSV",
    b"\x1f\x8b": "compressed. Unpack it",
    b"%PDF": "a PDF. Give the puzzles as text",
    b"{\\rt": "rich text. Save it as plain text",
}
_BUFFER_SIZE = 1 << 20
"""The encoding is chosen from the first buffer, or from what a pipe has delivered so far."""
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a"))
_NORMALISED_AT_ONCE = 256


@contextmanager
def open_text(file: str) -> Iterator[TextIO]:
    """Open a file, or standard input for "-". Raises `BadInput` if it cannot be read or is not text."""
    try:
        with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb", _BUFFER_SIZE) as source:
            buffered = source if isinstance(source, io.BufferedReader) else io.BufferedReader(source)  # type: ignore[type-var]
            start = buffered.peek()
            refuse_binary(start, "Standard input" if file == "-" else file)
            yield io.TextIOWrapper(buffered, encoding_of(start), errors="replace")
    except OSError as error:
        raise BadInput(f"Cannot read {file}: {error.strerror}.") from None


def refuse_binary(start: bytes, name: str) -> None:
    """Raise `BadInput` if a file starts like a workbook, an archive or a document."""
    for magic_number, cause in _NOT_TEXT.items():
        if start.startswith(magic_number):
            raise BadInput(f"{name} is {cause}.")


def encoding_of(start: bytes) -> str:
    """Return the encoding of a file that starts with these bytes: UTF-8, unless they show another."""
    # The library is not asked about UTF-16 without a byte-order mark. It scores text as prose, so it can
    # prefer the Chinese characters that a plain ASCII grid spells in UTF-16.
    if unmarked := re.match(rb"([^\0]\0){2}|(\0[^\0]){2}", start):
        return "utf_16_le" if unmarked[1] else "utf_16_be"
    if sample := _SAMPLE.match(start):
        from charset_normalizer import from_bytes

        # Empty chunks turn the scores off, so valid UTF-8 always wins over Windows-1252.
        best = from_bytes(
            sample[0], steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
        ).best()
        if best and best.encoding != "utf_8":
            return best.encoding
    return "utf_8_sig"


def normalised(text: str) -> str:
    """Undo what word processors do: full-width digits, ellipses and invisible characters."""
    if not text.isascii():
        # Python takes quadratic time to sort a run of combining accents, so it gets a piece at a time.
        starts = range(0, len(text), _NORMALISED_AT_ONCE)
        text = "".join(unicodedata.normalize("NFKC", text[at : at + _NORMALISED_AT_ONCE]) for at in starts)
    return text.translate(_INVISIBLE)
