"""Moves through a stream of text, counting its lines, and buffers little of it at a time."""

import re
from collections.abc import Iterator
from typing import TextIO

_CHUNK = 1 << 14
_BLANK = re.compile(r"[\s\ufeff\x1a]*")


class TextCursor:
    """A place in a text stream, from which one can look ahead."""

    def __init__(self, source: TextIO) -> None:
        self._source = source
        self._text = ""
        self._at = 0
        self.line = 1

    @property
    def _buffered(self) -> int:
        """Return the number of characters that have been read but not yet consumed."""
        return len(self._text) - self._at

    def has_more(self) -> bool:
        return self._at < len(self._text) or self._read(1)

    def upcoming(self) -> str:
        """Return the rest of this line with its end, or the start of a very long one, and consume nothing."""
        end = self._text.find("\n", self._at, self._at + _CHUNK) + 1
        return self._text[self._at : end or self._at + _CHUNK]

    def pieces(self) -> Iterator[str]:
        """Consume and yield each `upcoming` piece of text, for as long as they are asked for."""
        while self.has_more():
            piece = self.upcoming()
            self._move_to(self._at + len(piece))
            yield piece

    def text_line(self, longest: int) -> str | None:
        """Consume and return the rest of this line, or None if it is longer than `longest`."""
        while (end := self._text.find("\n", self._at)) < 0:
            if self._buffered > longest:
                self._skip_line()
                return None
            if not self._read(1):
                end = len(self._text)
                break
        text = self._text[self._at : end]
        self._move_to(min(end + 1, len(self._text)))
        return text

    def peek(self) -> str:
        """Skip blanks and return the next character, or "" at the end."""
        while True:
            self._move_to(self._past_blanks(self._at))
            if self._at < len(self._text) or not self._read(1):
                return self._text[self._at : self._at + 1]

    def take(self, character: str, on_this_line: bool = False) -> bool:
        """Consume `character` and return True if it is next. Blanks are skipped unless `on_this_line`."""
        found = self._text[self._at : self._at + 1] if on_this_line else self.peek()
        self._at += found == character
        return found == character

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
        """Buffer more text, and return False at the end. It reads by lines, so a pipe gets prompt answers."""
        parts = [self._text[self._at :]]
        while at_least > 0 and (part := self._source.readline(_CHUNK)):
            parts.append(part)
            at_least -= len(part)
        if len(parts) > 1:
            self._text, self._at = "".join(parts), 0
        return len(parts) > 1
