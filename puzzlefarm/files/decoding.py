"""Bytes to text, for files as editors and spreadsheets save them."""

import codecs

from puzzlefarm.errors import BadInput

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook or a zip archive. Save the sheet as CSV, or unpack it",
    b"\xd0\xcf\x11\xe0": "a workbook. Save the sheet as CSV",
    b"\x1f\x8b": "compressed. Unpack it",
    b"%PDF": "a PDF. Give the puzzles as text",
    b"{\\rt": "rich text. Save it as plain text",
}


def refuse_binary(start: bytes, name: str) -> None:
    for mark, cause in _NOT_TEXT.items():
        if start.startswith(mark):
            raise BadInput(f"{name} is {cause}.")


def encoding_of(start: bytes) -> str:
    """The encoding of a file with these first bytes: UTF-8 unless they show another."""
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    if len(start) >= 4 and not any(start[1:4:2]) and all(start[0:4:2]):
        return "utf-16-le"
    if len(start) >= 4 and not any(start[0:4:2]) and all(start[1:4:2]):
        return "utf-16-be"
    return "utf-8-sig"


def decode(content: bytes) -> str:
    return content.decode(encoding_of(content), errors="replace")
