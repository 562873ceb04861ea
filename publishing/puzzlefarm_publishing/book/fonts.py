"""Writes Unicode text on a PDF canvas. Each character is set in the first font that has it."""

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
# Every PDF reader supplies these fonts. Each covers the characters of the encoding beside it.
_EAST_ASIAN = {"HeiseiKakuGo-W5": "shift_jis", "STSong-Light": "gbk", "HYGothic-Medium": "cp949"}
_LARGEST_FONT_MB = 100
_PLACEHOLDER = "?"
_LAST_OF_16_BITS = "\uffff"
_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]")
_RTL_LETTER = "[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff]"
_RIGHT_TO_LEFT = re.compile(f"{_RTL_LETTER}(?:\\W*{_RTL_LETTER})*")
_SHAPED = re.compile("[\u0620-\u064a\u0671-\u06d3\u0900-\u0dff\u1000-\u109f\u1780-\u17ff]")


class Fonts:
    """Measures and writes text, trying the user's `own` font before the default and installed ones."""

    def __init__(self, own: TTFont | None = None) -> None:
        self._own = [] if own is None else [own]
        self._chosen: dict[tuple[str, bool], tuple[str, str]] = {}
        self.missing: set[str] = set()
        """The characters that no font has."""
        self.unshaped: set[str] = set()
        """The characters written whose shape should depend on their neighbours, as in Arabic."""

    def width(self, text: str, size: float, bold: bool = False) -> float:
        return sum(stringWidth(run, font, size) for font, run in self._runs(text, bold))

    def write(self, canvas: Canvas, x: float, y: float, text: str, size: float, bold: bool = False) -> None:
        runs = self._runs(_RIGHT_TO_LEFT.sub(lambda found: found[0][::-1], text), bold)
        self.unshaped.update(_SHAPED.findall(text))
        line = canvas.beginText(x, y)
        for font, run in runs:
            line.setFont(font, size)
            line.textOut(run)
        # ActualText makes copying and searching use the real text, even where it cannot be shown.
        differs = any(one > _LAST_OF_16_BITS or self._chosen[one, bold][1] != one for one in text)
        if differs:
            canvas.addLiteral(f"/Span <</ActualText <feff{text.encode('utf-16-be', 'replace').hex()}>>> BDC")
        canvas.drawText(line)
        if differs:
            canvas.addLiteral("EMC")

    def wrap(self, text: str, size: float, width: float, bold: bool = False) -> list[str]:
        """Break text into lines at spaces. A word is split only if it is longer than a line."""
        lines, used = [""], 0.0
        # Do not break a line inside a pair such as [2, 3].
        for word in re.findall(r"(?:(?<!\s)\s+)?(?:\[\d+, \d+\]|\S+)", text):
            for part in [word] if self.width(word.lstrip(), size, bold) <= width else word:
                if lines[-1] and used + self.width(part, size, bold) > width:
                    lines.append("")
                    used = 0
                added = part if lines[-1] else part.lstrip()
                lines[-1] += added
                used += self.width(added, size, bold)
        return lines if lines[0] else []

    def _runs(self, text: str, bold: bool) -> list[tuple[str, str]]:
        """Split text into runs that share a font, as (font name, text to show)."""
        for character in text:
            if (character, bold) not in self._chosen:
                self._chosen[character, bold] = self._choose(character, bold)
        by_font = groupby((self._chosen[character, bold] for character in text), key=lambda pair: pair[0])
        return [(font, "".join(shown for _, shown in pairs)) for font, pairs in by_font]

    def _choose(self, character: str, bold: bool) -> tuple[str, str]:
        """Return the name of the font for a character, and the text to show for it."""
        default = default_font(bold)
        if _INVISIBLE.match(character):
            return default.fontName, ""
        for font in chain(self._own, [default], _system_fonts(bold)):
            if font.face.charToGlyph.get(ord(character)):
                return font.fontName, character
        if unicodedata.east_asian_width(character) in "WF":
            for name, encoding in _EAST_ASIAN.items():
                if character.encode(encoding, "ignore"):
                    registerFont(UnicodeCIDFont(name))
                    return name, character
        self.missing.add(character)
        return default.fontName, _PLACEHOLDER


def default_font(bold: bool = False) -> TTFont:
    return _read_font(_BUNDLED / ("VeraBd.ttf" if bold else "Vera.ttf"))


@cache
def _read_font(file: Path) -> TTFont:
    with file.open("rb") as source:
        content = source.read(_LARGEST_FONT_MB * 2**20 + 1)
    if len(content) > _LARGEST_FONT_MB * 2**20:
        raise ValueError(f"it is larger than the limit of {_LARGEST_FONT_MB} MB.")
    stream = BytesIO(content)
    stream.name = str(file)
    font = TTFont(str(file), stream)
    registerFont(font)
    return font


def load_font(file: Path) -> TTFont:
    """Read and register a TrueType font. Raise `BadInput` if it cannot be read or embedded."""
    try:
        return _read_font(file.absolute())
    except OSError as error:
        raise BadInput(f"Cannot read the font {file}: {error.strerror}.") from None
    except Exception as error:  # A damaged font fails in all kinds of ways.
        raise BadInput(f"{file} is not a TrueType font that can be embedded: {error}") from None


def _system_fonts(bold: bool) -> Iterator[TTFont]:
    """Yield the installed fallback fonts, reading each only when it is needed."""
    for name in ["DejaVuSans-Bold.ttf"] * bold + ["DejaVuSans.ttf", "NotoSans*-Regular.ttf"]:
        for file in _installed(name):
            try:
                yield load_font(file)
            except BadInput:
                continue


@cache
def _installed(pattern: str) -> list[Path]:
    return sorted(file for folder in _FOLDERS for file in Path(folder).rglob(pattern))
