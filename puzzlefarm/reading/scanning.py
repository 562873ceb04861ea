"""Takes JSON values from a stream that may also hold lines of text."""

import json
import re

from puzzlefarm.files.cursor import TextCursor
from puzzlefarm.models import Json
from puzzlefarm.reading.entries import LONGEST_RECORD, NOT_A_RECORD, TOO_LONG, Entry

_JSON_START = re.compile(r"[ \t\ufeff]*(\{|\[\s*([{\]]|$))")
_JSON_REMAINS = re.compile(r'[ \t\ufeff]*[{}\[\]"]')
_PUZZLES_OF_PACK = re.compile(r'"puzzles"\s*:\s*\[')
_FIRST_WINDOW = 1 << 12
_DECODER = json.JSONDecoder()


class TooLong(Exception):
    """A JSON value is longer than a record may be."""


class Scanner(TextCursor):
    """A cursor that also takes JSON values. After a fault, it continues at the next line."""

    def at_json(self, after_json: bool) -> bool:
        """Return whether JSON starts here.

        After earlier JSON, the remains of a broken record count too, or they could be read as a grid's rows.
        """
        return bool((_JSON_REMAINS if after_json else _JSON_START).match(self._text, self._at))

    def opens_array(self) -> bool:
        """Consume the bracket and return True if an array of records, and no other array, starts here."""
        if self.peek() != "[":
            return False
        while self._past_blanks(self._at + 1) == len(self._text):
            # Reading as much again each time keeps a long run of blank lines from being scanned for each.
            if self._buffered > LONGEST_RECORD or not self._read(self._buffered):
                break
        return self._text.startswith(("{", "]"), self._past_blanks(self._at + 1)) and self.take("[")

    def entry(self, place: int, in_array: bool = False) -> Entry:
        """Consume the next JSON value, and return it or its fault as the entry numbered `place`."""
        try:
            return self.entry_within_limit(place, in_array)
        except TooLong:
            return self.fault(place, TOO_LONG)

    def entry_within_limit(self, place: int, in_array: bool = False) -> Entry:
        """Do as `entry` does, but raise `TooLong` and consume nothing if the value is over the limit."""
        try:
            value, length = self._decode()
        except json.JSONDecodeError as error:
            return self.fault(place, self._describe(error))
        except (RecursionError, ValueError):
            return self.fault(place, "The JSON is nested too deeply, or holds a huge number.")
        if not isinstance(value, dict) and not in_array:
            return self.fault(place, NOT_A_RECORD)
        self._move_to(self._at + length)
        return Entry(place, value) if isinstance(value, dict) else Entry(place, fault=NOT_A_RECORD)

    def open_pack(self) -> Json | None:
        """Move into the array of a pack that is too long to buffer, and return the keys before that array."""
        found = _PUZZLES_OF_PACK.search(self._text, self._at, self._at + LONGEST_RECORD)
        if found is None:
            return None
        try:
            head: Json = json.loads(self._text[self._at : found.end()] + "]}")
        except (RecursionError, ValueError):
            return None
        if "puzzle" in head:
            return None
        self._move_to(found.end())
        return head

    def close_pack(self, place: int) -> Entry:
        """Return the keys after a pack's array, as an entry with an object."""
        # With a first key put in front, what is left of the pack is a whole object.
        self._text, self._at = '{"puzzles":[]' + self._text[self._at :], 0
        return self.entry(place)

    def fault(self, place: int, fault: str) -> Entry:
        """Skip the rest of the line, and return an entry with this fault."""
        self._skip_line()
        return Entry(place, fault=fault)

    def _decode(self) -> tuple[object, int]:
        """Return the next JSON value and its length in characters."""
        # The decoder sees only a window, since each of its errors counts the lines of all the text before.
        size = _FIRST_WINDOW
        while True:
            window = self._text[self._at : self._at + size]
            try:
                return _DECODER.raw_decode(window)
            except json.JSONDecodeError as error:
                if window.find("\n", error.pos) >= 0:
                    raise
                if size < self._buffered:
                    size *= 4
                elif self._buffered > LONGEST_RECORD:
                    raise TooLong from None
                elif not self._read(min(self._buffered, LONGEST_RECORD + 1 - self._buffered)):
                    raise

    def _describe(self, error: json.JSONDecodeError) -> str:
        line = self.line + error.lineno - 1
        if error.pos >= len(error.doc):
            return "Not valid JSON: the record is cut short."
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        return f"Not valid JSON: {cause[0].lower()}{cause[1:]} on line {line}."
