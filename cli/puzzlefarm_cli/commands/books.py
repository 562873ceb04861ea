"""The command that sets a collection for print."""

from pathlib import Path
from typing import Annotated

from typer import Option

from puzzlefarm_cli.commands.publishing import Name
from puzzlefarm_cli.options import AsJson, Db, settings_from
from puzzlefarm_cli.output.printing import print_json


def book(
    name: Name,
    out: Annotated[Path, Option(metavar="FILE.pdf", help="The file to write.")],
    paper: Annotated[str, Option(metavar="a4|letter", help="The size of its pages.")] = "a4",
    title: Annotated[str | None, Option(metavar="TEXT", help="Its title.  [default: the name]")] = None,
    per_page: Annotated[
        int | None, Option(metavar="N", help="Puzzles on a page.  [default: by their size]")
    ] = None,
    font: Annotated[Path | None, Option(metavar="FILE.ttf", help="A TrueType font for its words.")] = None,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Write a collection as a PDF, with the rules in front and the solutions at the back.

    Exits 1 if a level, or a date that is not past, is quarantined.

    \b
    Example:
      puzzlefarm book main --out main.pdf --paper letter --title "Still Waters"
    """
    from puzzlefarm_publishing.book.pdf import Design, write_book
    from puzzlefarm_publishing.editions import edition_of
    from puzzlefarm_storage.schema import open_bank

    settings, design = settings_from(db=db), Design(paper.lower(), title, per_page, font)
    with open_bank(settings.db) as bank:
        edition = edition_of(bank, settings, name)
    held = write_book(edition, out, design)
    words = f"Wrote {out}: {held['puzzles']:,} puzzles of {held['name']!r} on {held['pages']:,} pages."
    print_json(held) if as_json else print(words)


COMMANDS = (book,)
