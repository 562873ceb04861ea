"""Writes collections as a PDF, either as a printout or as a volume for binding."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from puzzlefarm.models import Json
from puzzlefarm_publishing.book.design import Design
from puzzlefarm_publishing.book.fonts import Fonts, load_font
from puzzlefarm_publishing.book.printout import Printout
from puzzlefarm_publishing.book.volume import Volume, games_in_words
from puzzlefarm_publishing.editions import WITHDRAWN, Edition
from puzzlefarm_publishing.names import valid_name
from puzzlefarm_publishing.out_file import draft_of
from puzzlefarm_publishing.wording import first_few

log = logging.getLogger(__name__)


def write_book(editions: Sequence[Edition], file: Path, design: Design) -> Json:
    """Write the book atomically, and return a summary of it."""
    first = editions[0]
    usual_title = games_in_words(editions) if editions[1:] else first.row.name
    title = usual_title if design.title is None else valid_name(design.title)
    fonts = Fonts(load_font(design.font) if design.font else None)
    with draft_of(file) as draft:
        bound = design.is_bound(len(editions))
        book = Volume(editions, title, design, fonts) if bound else Printout(first, title, design, fonts)
        draft.write_bytes(book.render())
    if fonts.missing:
        remedy = "Name a font that does with --font FILE.ttf."
        log.warning("No font has %s, so ? is printed instead. %s", _code_points(fonts.missing), remedy)
    if fonts.unshaped:
        example = _code_points([min(fonts.unshaped)])
        log.warning("Letters such as %s are printed one by one, not joined.", example)
    parts = [_summary(edition) for edition in editions]
    return {
        "name": first.row.name,
        "title": title,
        "game": first.row.game,
        "kind": first.row.kind,
        "paper": design.page.name,
        "pages": book.length,
        "puzzles": sum(part["puzzles"] for part in parts),
        "withdrawn": sum(part["withdrawn"] for part in parts),
        "missing_characters": sorted(fonts.missing),
        "parts": parts,
    }


def _summary(edition: Edition) -> Json:
    return {
        "name": edition.row.name,
        "game": edition.row.game,
        "kind": edition.row.kind,
        "puzzles": len(edition.records),
        "withdrawn": sum(WITHDRAWN in record.extras for record in edition.records),
    }


def _code_points(characters: Iterable[str]) -> str:
    return first_few([f"{character!r} (U+{ord(character):04X})" for character in sorted(characters)])
