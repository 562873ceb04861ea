"""Reads files of records: JSON Lines, a JSON array, or objects that are spread over several lines."""

import io
import json
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from puzzlefarm.decoding import encoding_of
from puzzlefarm.errors import BadInput

LONGEST_RECORD = 1_000_000
"""In characters. A real record has about a thousand at most."""

_NOT_A_RECORD = "Not a record, which is a JSON object with `game` and `puzzle`."
_CHUNK = 1 << 14
_BLANK = re.compile(r"[\s\ufeff\x1a]*")
_DECODER = json.JSONDecoder()


@dataclass(frozen=True, slots=True)
class Entry:
    line: int
    """Where the record starts. In an array, its place, so that an array reads as its JSON Lines do."""
    value: object = None
    fault: str | None = None
    """Why nothing could be read here."""

    def record(self) -> Mapping[str, Any]:
        if self.fault:
            raise BadInput(self.fault)
        if not isinstance(self.value, Mapping):
            raise BadInput(_NOT_A_RECORD)
        return self.value


def read_entries(file: str) -> Iterator[Entry]:
    """The entries of a file, or of standard input for "-", in constant memory."""
    try:
        with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as source:
            buffered = source if isinstance(source, io.BufferedReader) else io.BufferedReader(source)  # type: ignore[type-var]
            start = buffered.peek(4)[:4]
            yield from entries_in(io.TextIOWrapper(buffered, encoding_of(start), errors="replace"))
    except OSError as error:
        raise BadInput(f"Cannot read {file}: {error.strerror}.") from None


def entries_in(source: TextIO) -> Iterator[Entry]:
    scanner = _Scanner(source)
    count = 0
    while scanner.peek():
        if scanner.opens_array():
            for entry in _array_entries(scanner, count):
                count += 1
                yield entry
        else:
            count += 1
            yield scanner.entry(scanner.line)
            # Lines that were copied out of an array keep their commas.
            scanner.take(",", on_this_line=True)


def _array_entries(scanner: "_Scanner", count: int) -> Iterator[Entry]:
    while not scanner.take("]"):
        count += 1
        if not scanner.peek():
            yield Entry(count, fault="The array never closes: the file may be cut short.")
            return
        entry = scanner.entry(count, in_array=True)
        if entry.fault and entry.fault != _NOT_A_RECORD:
            # There is no telling where the array goes on, so what follows is read line by line.
            yield Entry(count, fault=f"{entry.fault} The rest of that line was not read.")
            return
        yield entry
        scanner.take(",")


class _Scanner:
    """JSON values from a text stream. After a fault it goes on at the next line."""

    def __init__(self, source: TextIO) -> None:
        self._source = source
        self._text = ""
        self._at = 0
        self.line = 1

    def peek(self) -> str:
        """The next character that is not blank, or nothing at the end."""
        while True:
            self._move_to(self._past_blanks(self._at))
            if self._at < len(self._text) or not self._read(1):
                return self._text[self._at : self._at + 1]

    def take(self, character: str, on_this_line: bool = False) -> bool:
        found = self._text[self._at : self._at + 1] if on_this_line else self.peek()
        self._at += found == character
        return found == character

    def opens_array(self) -> bool:
        """Step into an array of records. Any other array is a value like any other."""
        if self.peek() != "[":
            return False
        while self._past_blanks(self._at + 1) == len(self._text) < LONGEST_RECORD and self._read(1):
            pass
        return self._text.startswith(("{", "]"), self._past_blanks(self._at + 1)) and self.take("[")

    def entry(self, place: int, in_array: bool = False) -> Entry:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                held = len(self._text) - self._at
                may_go_on = error.pos >= len(self._text) or self._text.find("\n", error.pos) < 0
                if may_go_on and held > LONGEST_RECORD:
                    return self._fault(place, f"Longer than the limit of {LONGEST_RECORD:,} characters.")
                if may_go_on and self._read(min(held, LONGEST_RECORD + 1 - held)):
                    continue
                return self._fault(place, self._describe(error))
            except (RecursionError, ValueError):
                return self._fault(place, "The JSON is nested too deeply, or holds a huge number.")
            if not isinstance(value, dict) and not in_array:
                return self._fault(place, _NOT_A_RECORD)
            self._move_to(end)
            return Entry(place, value) if isinstance(value, dict) else Entry(place, fault=_NOT_A_RECORD)

    def _describe(self, error: json.JSONDecodeError) -> str:
        line = self.line + self._text.count("\n", self._at, error.pos)
        if error.pos >= len(self._text):
            return "Not valid JSON: the record is cut short."
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        return f"Not valid JSON: {cause[0].lower()}{cause[1:]} on line {line}."

    def _fault(self, place: int, fault: str) -> Entry:
        while (end := self._text.find("\n", self._at)) < 0:
            self._at = len(self._text)
            if not self._read(1):
                return Entry(place, fault=fault)
        self._move_to(end + 1)
        return Entry(place, fault=fault)

    def _past_blanks(self, start: int) -> int:
        blanks = _BLANK.match(self._text, start)
        return blanks.end() if blanks else start

    def _move_to(self, position: int) -> None:
        self.line += self._text.count("\n", self._at, position)
        self._at = position

    def _read(self, at_least: int) -> bool:
        """Add to the text, by lines so that a pipe is answered as it is written."""
        parts = [self._text[self._at :]]
        while at_least > 0 and (part := self._source.readline(_CHUNK)):
            parts.append(part)
            at_least -= len(part)
        if len(parts) > 1:
            self._text, self._at = "".join(parts), 0
        return len(parts) > 1
