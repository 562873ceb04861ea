"""Reads the XML files of the Android app Open Sudoku: its lists of puzzles, and its exports of saved games.

Each `<game>` has its squares in the attribute `data`. A list has 81 digits there. An export has a version,
and then fields for each square, of which the first is its digit and the last is 1 if the player may edit it:

    <game data="version: 1&#10;5|-|0|0|1,2,|1|…" />
"""

import re
from collections.abc import Iterator
from xml.parsers import expat

from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.formats import FileFormat, Found, with_dots
from puzzlefarm.games.sudoku.formats import grid_of
from puzzlefarm.games.sudoku.geometry import MOST_PLACES
from puzzlefarm.models import Json

_ROOT = "opensudoku"
_START = re.compile(rf"[\s\ufeff]*<(\?xml|{_ROOT}|!DOCTYPE {_ROOT})")
_SAVED = re.compile(r"version: \d+\s")
_LONGEST_TAG = 1_000_000


def _puzzle(data: str) -> Json:
    if version := _SAVED.match(data):
        fields = data[version.end() :].strip().removesuffix("|").split("|")
        each, spare = divmod(len(fields), MOST_PLACES)
        if spare or each < 3:
            raise BadInput(f"The saved game has {len(fields):,} fields, which do not make 81 squares.")
        squares = zip(fields[::each], fields[each - 1 :: each], strict=True)
        data = "".join(digit if editable == "0" else "0" for digit, editable in squares)
    if len(data) != MOST_PLACES:
        raise BadInput(f"A game's `data` has 81 squares in Open Sudoku, not {len(data):,}.")
    return grid_of(with_dots(data))


class _Parser:
    """Collects the games of one document as it is fed."""

    def __init__(self) -> None:
        self.found: list[Found] = []
        self.has_ended = False
        self._depth = self._bytes_fed = 0
        self._expat = expat.ParserCreate()
        self._expat.StartElementHandler, self._expat.EndElementHandler = self._start, self._end
        self._expat.StartDoctypeDeclHandler = self._refuse_doctype

    @property
    def line(self) -> int:
        return self._expat.CurrentLineNumber

    def feed(self, text: str) -> None:
        try:
            self._expat.Parse(text if self._bytes_fed else text.lstrip("\ufeff \t"))
        except expat.ExpatError as error:
            raise BadInput(f"Not valid XML: {expat.ErrorString(error.code)}.") from None
        self._bytes_fed += len(text.encode())
        if self._bytes_fed - self._expat.CurrentByteIndex > _LONGEST_TAG:
            raise BadInput(f"A tag is longer than the limit of {_LONGEST_TAG:,} bytes.")

    def _refuse_doctype(self, *_: object) -> None:
        # Only a DOCTYPE can declare entities, which could name other files or expand without end.
        raise BadInput("XML with a DOCTYPE is not read. Open Sudoku writes none.")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if not self._depth and name != _ROOT:
            raise BadInput(f"The only XML that is read is Open Sudoku's, but this has {quoted(name)}.")
        self._depth += 1
        if name == "game":
            try:
                self.found.append((self.line, _puzzle(attributes.get("data", "").strip())))
            except BadInput as error:
                self.found.append((self.line, error))

    def _end(self, name: str) -> None:
        self._depth -= 1
        self.has_ended = not self._depth


def _read(pieces: Iterator[str]) -> Iterator[Found]:
    parser = _Parser()
    for piece in pieces:
        try:
            parser.feed(piece)
        except BadInput as error:
            yield from parser.found
            yield parser.line, BadInput(f"{error} The rest of the XML was not read.")
            while piece and f"</{_ROOT}" not in piece:
                piece = next(pieces, "")
            return
        yield from parser.found
        parser.found.clear()
        if parser.has_ended:
            return
    yield parser.line, BadInput("The XML never closes: the file may be cut short.")


OPEN_SUDOKU = FileFormat(lambda line: bool(_START.match(line)), _read)
