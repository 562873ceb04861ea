"""Prints records, JSON documents and tables on standard output."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from puzzlefarm.errors import BadInput

if TYPE_CHECKING:
    from puzzlefarm.records import Record


def on_terminal() -> bool:
    return sys.stdout.isatty()


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2 if on_terminal() else None, ensure_ascii=False))


def chosen_form(form: str | None, as_json: bool) -> str:
    """Return the form that `--format` names. The default is text on a terminal and JSON Lines elsewhere."""
    if as_json and form:
        raise BadInput("Give --json or --format, not both.")
    return (form or ("text" if on_terminal() else "jsonl")).lower()


def print_records(
    records: Iterable["Record"], form: str | None, as_json: bool, solved: bool, single: bool = False
) -> None:
    """Print records in the chosen form.

    With `as_json` they are printed as one array, or as a bare object if the command asked for a `single` one.
    """
    from puzzlefarm.rendering.outputs import write_json_array, writer_named

    form = chosen_form(form, as_json)
    if not as_json:
        writer_named(form)(records, sys.stdout, solved)
    elif single:
        for record in records:
            print_json(record.to_dict())
    else:
        write_json_array((record.to_dict() for record in records), sys.stdout)


def table(rows: Sequence[Sequence[str]], align: str, indent: str = "") -> str:
    """Lay out rows in columns as wide as their content. `align` has a < or a > for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join(f"{text:{side}{width}}" for text, side, width in zip(row, align, widths, strict=True))
        for row in rows
    )
    return "\n".join(indent + line.rstrip() for line in lines)
