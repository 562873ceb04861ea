"""Standard output: records, JSON documents and tables."""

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


def print_records(
    records: Iterable["Record"], form: str | None, as_json: bool, solved: bool, single: bool = False
) -> None:
    """With `as_json`, an array; or the record itself where the command asked for a `single` one."""
    from puzzlefarm.rendering.outputs import write_json_array, writer_named

    if as_json and form:
        raise BadInput("Give --json or --format, not both.")
    if not as_json:
        writer_named((form or ("text" if on_terminal() else "jsonl")).lower())(records, sys.stdout, solved)
    elif single:
        for record in records:
            print_json(record.to_dict())
    else:
        write_json_array((record.to_dict() for record in records), sys.stdout)


def table(rows: Sequence[Sequence[str]], align: str, indent: str = "") -> str:
    """Columns as wide as their content, each aligned as its character in `align` says: < or >."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join(f"{text:{side}{width}}" for text, side, width in zip(row, align, widths, strict=True))
        for row in rows
    )
    return "\n".join(indent + line.rstrip() for line in lines)
