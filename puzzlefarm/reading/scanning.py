"""Takes JSON values and lines of text from one stream, holding little of it at a time."""

import json
import re
from typing import TextIO

from puzzlefarm.reading.entries import LONGEST_RECORD, NOT_A_RECORD, TOO_LONG, Entry

_CHUNK = 1 << 14
_BLANK = re.compile(r"[\s\ufeff\x1a]*")
_JSON_START = re.compile(r"[ \t\ufeff]*(\{|\[\s*([{\]]|$))")
_JSON_REMAINS = re.compile(r'[ \t\ufeff]*[{}\[\]"]')
_PACK_START = re.compile(r'\{\s*"schema"')
_LARGEST_PACK = 200 * LONGEST_RECORD
_DECODER = json.JSONDecoder()


class Scanner:
    """After a fault it goes on at the next line."""

    def __init__(self, source: TextIO) -> None:
        self._source = source
        self._text = ""
        self._at = 0
        self.line = 1

    def has_more(self) -> bool:
        return self._at < len(self._text) or self._read(1)

    def at_json(self, after_json: bool) -> bool:
        """In a file of JSON, what is left of a broken record must not pass for the rows of a grid."""
        return bool((_JSON_REMAINS if after_json else _JSON_START).match(self._text, self._at))

    def text_line(self) -> str | None:
        """The rest of this line, or None if it is too long."""
        while (end := self._text.find("\n", self._at)) < 0:
            if len(self._text) - self._at > LONGEST_RECORD:
                self._skip_line()
                return None
            if not self._read(1):
                end = len(self._text)
                break
        text = self._text[self._at : end]
        self._move_to(min(end + 1, len(self._text)))
        return text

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
                limit = _LARGEST_PACK if _PACK_START.match(self._text, self._at) else LONGEST_RECORD
                may_go_on = error.pos >= len(self._text) or self._text.find("\n", error.pos) < 0
                if may_go_on and held > limit:
                    return self._fault(place, TOO_LONG)
                if may_go_on and self._read(min(held, limit + 1 - held)):
                    continue
                return self._fault(place, self._describe(error))
            except (RecursionError, ValueError):
                return self._fault(place, "The JSON is nested too deeply, or holds a huge number.")
            if not isinstance(value, dict) and not in_array:
                return self._fault(place, NOT_A_RECORD)
            self._move_to(end)
            return Entry(place, value) if isinstance(value, dict) else Entry(place, fault=NOT_A_RECORD)

    def _describe(self, error: json.JSONDecodeError) -> str:
        line = self.line + self._text.count("\n", self._at, error.pos)
        if error.pos >= len(self._text):
            return "Not valid JSON: the record is cut short."
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        return f"Not valid JSON: {cause[0].lower()}{cause[1:]} on line {line}."

    def _fault(self, place: int, fault: str) -> Entry:
        self._skip_line()
        return Entry(place, fault=fault)

    def _skip_line(self) -> None:
        while (end := self._text.find("\n", self._at)) < 0:
            self._at = len(self._text)
            if not self._read(1):
                return
        self._move_to(end + 1)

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
