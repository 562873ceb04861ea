"""Writes records in the forms that `--format` names."""

import csv
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any, TextIO

from puzzlefarm.catalog import load_game, working_games
from puzzlefarm.errors import BadInput, unknown
from puzzlefarm.models import parse
from puzzlefarm.picture import Picture
from puzzlefarm.records import Record, grade_in_words, json_text
from puzzlefarm.rendering import as_svg, as_text
from puzzlefarm.seeds import CODE_LENGTH, code_of

MOST_ON_A_SHEET = 5000
CSV_COLUMNS = ("id", "game", "recipe", "seed", "share", "score", "puzzle", "solution", "grade")
_PLACE_COLUMNS = ("level", "chapter", "date", "skip")

Writer = Callable[[Iterable[Record], TextIO, bool], None]
"""Takes the records, where to write, and whether drawings show the solution."""


def picture_of(record: Record, solved: bool) -> Picture:
    """Draw a record. A puzzle that is quarantined for a second solution is drawn with both."""
    game, quarantine = load_game(record.game), record.extras.get("quarantine")
    rival = quarantine and quarantine.get("rival")
    try:
        puzzle = parse(game.about.puzzle, record.puzzle, f"Puzzle {record.id}")
        shown = [record.solution, rival] if rival else [record.solution] if solved else []
        solutions = [parse(game.about.solution, one, f"Puzzle {record.id}") for one in shown]
    except BadInput:
        if quarantine:
            return Picture([], "It is too damaged to be drawn.")
        raise
    first = game.draw(puzzle, solutions[0] if solutions else None)
    if not rival:
        return first
    second = [replace(panel, caption="another solution") for panel in game.draw(puzzle, solutions[1]).panels]
    return replace(first, panels=[*first.panels, *second])


def _extra_lines(key: str, value: Any) -> list[str]:
    if key == "quarantine":
        return [f"Quarantined: {', '.join(value['problems'])}. {value.get('message') or ''}".rstrip()]
    if key == "history":
        steps = (f"{one['time']} {one['result']} {', '.join(one['problems'])}".rstrip() for one in value)
        return list(steps) or ["No verdict has changed it."]
    return [] if value is None else [f"{key:<6} {value}"]


def record_as_text(record: Record, solved: bool = False) -> str:
    origin = [record.game, record.recipe]
    if record.seed is not None:
        code = code_of(record.seed)
        origin += (
            [f"seed {record.seed}", f"code {code}"] if len(code) == CODE_LENGTH else [f"seed {record.seed}"]
        )
    lines = [
        " · ".join(origin),
        as_text(picture_of(record, solved)),
        *(line for key, value in record.extras.items() for line in _extra_lines(key, value)),
        f"grade  {grade_in_words(record.grade)}",
        f"id     {record.id}",
        *([f"share  {record.share}"] if record.share else []),
    ]
    return "\n".join(lines)


def write_text(records: Iterable[Record], out: TextIO, solved: bool) -> None:
    for place, record in enumerate(records):
        out.write(("\n" if place else "") + record_as_text(record, solved) + "\n")


def write_svg(records: Iterable[Record], out: TextIO, solved: bool) -> None:
    sheet = list(islice(records, MOST_ON_A_SHEET + 1))
    if len(sheet) > MOST_ON_A_SHEET:
        raise BadInput(f"One SVG sheet holds at most {MOST_ON_A_SHEET:,} puzzles. Ask for fewer.")
    out.write(as_svg([(_title(record), _with_references(record, solved)) for record in sheet]) + "\n")


def _with_references(record: Record, solved: bool) -> Picture:
    picture = picture_of(record, solved)
    return replace(picture, notes=[*picture.notes, record.id, *([record.share] if record.share else [])])


def _title(record: Record) -> str:
    which = record.id if record.seed is None else f"seed {record.seed}"
    if "level" in record.extras or "date" in record.extras:
        which = record.extras.get("date") or f"level {record.extras['level']}"
    return f"{record.recipe} · {which} · score {record.grade.get('score')}"


def write_jsonl(records: Iterable[Record], out: TextIO, solved: bool) -> None:
    for record in records:
        out.write(json_text(record.to_dict()) + "\n")


def write_json_array(values: Iterable[object], out: TextIO) -> None:
    """Write one JSON array, without holding its items in memory."""
    lead = "["
    for value in values:
        out.write(f"{lead}\n{json_text(value)}")
        lead = ","
    out.write("[]\n" if lead == "[" else "\n]\n")


def write_csv(records: Iterable[Record], out: TextIO, solved: bool) -> None:
    """Write a row for each record. A collection's records get further columns, such as level or date."""
    rest = iter(records)
    first = list(islice(rest, 1))
    places = [key for key in _PLACE_COLUMNS if first and key in first[0].extras]
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow([*CSV_COLUMNS, *places])
    for record in chain(first, rest):
        names = record.id, record.game, record.recipe, record.seed, record.share, record.grade.get("score")
        parts = map(json_text, (record.puzzle, record.solution, record.grade))
        writer.writerow(map(_as_inert_text, [*names, *parts, *map(record.extras.get, places)]))


def _as_inert_text(value: object) -> object:
    """Put an apostrophe before text that starts like a formula, which a spreadsheet would run."""
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("'=+-@\t\r")) else value


WRITERS: dict[str, Writer] = {"text": write_text, "svg": write_svg, "jsonl": write_jsonl, "csv": write_csv}


def writer_named(name: str) -> Writer:
    """Return the writer for a `--format`, which is one of `WRITERS` or one of a game's own."""
    if name in WRITERS:
        return WRITERS[name]
    own = {form.name: None for game in working_games() for form in game.formats}
    if name not in own:
        raise unknown("format", name, [*WRITERS, *own])
    return partial(_write_own_form, name)


def _write_own_form(name: str, records: Iterable[Record], out: TextIO, solved: bool) -> None:
    if solved:
        raise BadInput(f"The format {name!r} holds no solution. Leave out --solution, or use jsonl or csv.")
    for place, record in enumerate(records):
        forms = {form.name: form for form in load_game(record.game).formats}
        if name not in forms:
            choices = ", ".join([*WRITERS, *forms])
            raise BadInput(
                f"A {record.game} puzzle cannot be written as {name!r}. Its formats are {choices}."
            )
        out.write("\n" * (place > 0 and forms[name].in_rows) + forms[name].write(record.puzzle) + "\n")
