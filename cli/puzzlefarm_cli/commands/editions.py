"""The commands that write collections as packs and books."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from puzzlefarm.errors import BadInput
from puzzlefarm_cli.options import AsJson, Db, Name, bank_of, settings_from
from puzzlefarm_cli.output.printing import print_json


def pack(
    name: Name,
    out: Annotated[Path, Option(metavar="FILE.json", help="The file to write.")],
    solutions: Annotated[bool, Option("--solutions/--no-solutions", help="Whether it holds them.")] = True,
    steps: Annotated[bool, Option("--steps", help="Add each puzzle's steps, for hints offline.")] = False,
    since: Annotated[
        Path | None, Option(metavar="OLD.json", help="List the places that differ from this earlier pack.")
    ] = None,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Write a collection as one versioned JSON file, for an app.

    Exits 1 if a level is quarantined, or a date that is not past is quarantined or lacks a recipe.

    \b
    Example:
      puzzlefarm pack main --out main.json --no-solutions
      puzzlefarm pack main --out main.json --steps
      puzzlefarm pack main --out v2.json --since v1.json
    """
    if steps and not solutions:
        raise BadInput("Steps give the solutions away. Leave out either --steps or --no-solutions.")

    from puzzlefarm_publishing.packs import write_pack

    settings = settings_from(db=db)
    with bank_of(settings) as bank:
        head = write_pack(bank, settings, name, out, solutions, steps, since)
    message = f"Wrote {out}: version {head['version']} of {head['name']!r}, with {head['puzzles']:,} puzzles."
    if since:
        message += f" {len(head['changes']):,} of its places differ from version {head['since']}."
    print_json(head) if as_json else print(message)


def book(
    name: Name,
    out: Annotated[Path, Option(metavar="FILE.pdf", help="The file to write.")],
    more: Annotated[
        list[str] | None, Argument(metavar="NAME", help="More of them, each a further part of the book.")
    ] = None,
    paper: Annotated[
        str, Option(metavar="SIZE", help="a4, a5, a6, letter, or a trim size such as 6x9in or 148x210mm.")
    ] = "a4",
    gutter: Annotated[
        str | None, Option(metavar="LENGTH", help="Kept blank on the binding side, such as 0.75in or 19mm.")
    ] = None,
    codes: Annotated[
        bool, Option("--codes/--no-codes", help="Whether it prints share codes and ids.")
    ] = True,
    title: Annotated[
        str | None, Option(metavar="TEXT", help="Its title.  [default: the name, or the games]")
    ] = None,
    per_page: Annotated[
        int | None, Option(metavar="N", help="Puzzles on a page.  [default: by their size]")
    ] = None,
    font: Annotated[Path | None, Option(metavar="FILE.ttf", help="A TrueType font for its words.")] = None,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Write collections as a PDF book, with rules and solutions.

    Several names, a gutter, or any paper but a4 and letter make a volume for binding, with facing pages.

    Exits 1 if a level is quarantined, or a date that is not past is quarantined or lacks a recipe.

    \b
    Example:
      puzzlefarm book main --out main.pdf --paper letter --title "Still Waters"
      puzzlefarm book main dailies --out all.pdf --paper 6x9in --gutter 0.75in --no-codes
    """
    from puzzlefarm_publishing.book.design import Design, refuse_repeats
    from puzzlefarm_publishing.book.pdf import write_book
    from puzzlefarm_publishing.editions import edition_of
    from puzzlefarm_publishing.wording import first_few

    names = [name, *(more or [])]
    refuse_repeats(names)
    settings, design = settings_from(db=db), Design(paper, title, per_page, font, gutter, codes)
    with bank_of(settings) as bank:
        editions = [edition_of(bank, settings, one) for one in names]
    written = write_book(editions, out, design)
    parts = first_few([repr(part["name"]) for part in written["parts"]])
    message = f"Wrote {out}: {written['puzzles']:,} puzzles of {parts} on {written['pages']:,} pages."
    print_json(written) if as_json else print(message)
