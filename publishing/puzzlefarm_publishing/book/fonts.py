"""Any Unicode text on a PDF canvas. Each character is set in the first font that has it."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from itertools import chain, groupby
from pathlib import Path

import reportlab
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from puzzlefarm.errors import BadInput

_BUNDLED = Path(reportlab.__file__).with_name("fonts")
_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "/Library/Fonts")
# Every PDF reader knows these. Each has the characters of the encoding beside it.
_EAST_ASIAN = {"HeiseiKakuGo-W5": "shift_jis", "STSong-Light": "gbk", "HYGothic-Medium": "cp949"}
_LARGEST_FONT_MB = 100
_STAND_IN = "?"
_LAST_OF_16_BITS = "\uffff"
_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]")
_LEFTWARD_LETTERS = "[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff]"
_LEFTWARD = re.compile(f"{_LEFTWARD_LETTERS}(?:\\W*{_LEFTWARD_LETTERS})*")
_SHAPED = re.compile("[\u0620-\u064a\u0671-\u06d3\u0900-\u0dff\u1000-\u109f\u1780-\u17ff]")


class Fonts:
    def __init__(self, own: Path | None = None) -> None:
        self._own = [] if own is None else [_own_font(own)]
        self._chosen: dict[tuple[str, bool], tuple[str, str]] = {}
        self.missing: set[str] = set()
        """The characters that no font has."""
        self.unshaped: set[str] = set()
        """Those whose form should depend on their neighbours, as in Arabic."""

    def width(self, text: str, size: float, bold: bool = False) -> float:
        return sum(stringWidth(run, font, size) for font, run in self._runs(text, bold))

    def write(self, canvas: Canvas, x: float, y: float, text: str, size: float, bold: bool = False) -> None:
        runs = self._runs(_LEFTWARD.sub(lambda found: found[0][::-1], text), bold)
        self.unshaped.update(_SHAPED.findall(text))
        line = canvas.beginText(x, y)
        for font, run in runs:
            line.setFont(font, size)
            line.textOut(run)
        # What is copied or searched for is the true text, whatever could be shown of it.
        differs = any(one > _LAST_OF_16_BITS or self._chosen[one, bold][1] != one for one in text)
        if differs:
            canvas.addLiteral(f"/Span <</ActualText <feff{text.encode('utf-16-be', 'replace').hex()}>>> BDC")
        canvas.drawText(line)
        if differs:
            canvas.addLiteral("EMC")

    def wrapped(self, text: str, size: float, room: float, bold: bool = False) -> list[str]:
        """It breaks at spaces, and inside a word only if that is longer than a line."""
        lines, used = [""], 0.0
        # A space after a comma in brackets, as in [2, 3], is no place for a break.
        for word in re.findall(r"(?:(?<!\s)\s+)?(?:\[\d+, \d+\]|\S+)", text):
            for piece in [word] if self.width(word.lstrip(), size, bold) <= room else word:
                if lines[-1] and used + self.width(piece, size, bold) > room:
                    lines.append("")
                    used = 0
                added = piece if lines[-1] else piece.lstrip()
                lines[-1] += added
                used += self.width(added, size, bold)
        return lines if lines[0] else []

    def _runs(self, text: str, bold: bool) -> list[tuple[str, str]]:
        for character in text:
            if (character, bold) not in self._chosen:
                self._chosen[character, bold] = self._choose(character, bold)
        by_font = groupby((self._chosen[character, bold] for character in text), key=lambda pair: pair[0])
        return [(font, "".join(shown for _, shown in pairs)) for font, pairs in by_font]

    def _choose(self, character: str, bold: bool) -> tuple[str, str]:
        """A font's name, and what it shows for the character."""
        usual = usual_font(bold)
        if _INVISIBLE.match(character):
            return usual.fontName, ""
        for font in chain(self._own, [usual], _system_fonts(bold)):
            if font.face.charToGlyph.get(ord(character)):
                return font.fontName, character
        if unicodedata.east_asian_width(character) in "WF":
            for name, encoding in _EAST_ASIAN.items():
                if character.encode(encoding, "ignore"):
                    registerFont(UnicodeCIDFont(name))
                    return name, character
        self.missing.add(character)
        return usual.fontName, _STAND_IN


def usual_font(bold: bool = False) -> TTFont:
    return _loaded(_BUNDLED / ("VeraBd.ttf" if bold else "Vera.ttf"))


@cache
def _loaded(file: Path) -> TTFont:
    with file.open("rb") as source:
        content = source.read(_LARGEST_FONT_MB * 2**20 + 1)
    if len(content) > _LARGEST_FONT_MB * 2**20:
        raise ValueError(f"it is larger than the limit of {_LARGEST_FONT_MB} MB.")
    stream = BytesIO(content)
    stream.name = str(file)
    font = TTFont(str(file), stream)
    registerFont(font)
    return font


def _own_font(file: Path) -> TTFont:
    try:
        return _loaded(file.absolute())
    except OSError as error:
        raise BadInput(f"Cannot read the font {file}: {error.strerror}.") from None
    except Exception as error:  # A damaged font fails in all kinds of ways.
        raise BadInput(f"{file} is not a TrueType font that can be embedded: {error}") from None


def _system_fonts(bold: bool) -> Iterator[TTFont]:
    """Each is read only when those before it have failed."""
    for name in ["DejaVuSans-Bold.ttf"] * bold + ["DejaVuSans.ttf", "NotoSans*-Regular.ttf"]:
        for file in _installed(name):
            try:
                yield _own_font(file)
            except BadInput:
                continue


@cache
def _installed(pattern: str) -> list[Path]:
    return sorted(file for folder in _FOLDERS for file in Path(folder).rglob(pattern))
