"""Prints solutions step by step: as drawings in text or SVG, or as JSON."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from puzzlefarm.engine.solving import Solving
from puzzlefarm.errors import BadInput, unknown
from puzzlefarm.picture import Picture
from puzzlefarm.records import json_text
from puzzlefarm.rendering import as_svg, as_text
from puzzlefarm.rendering.outputs import MOST_ON_A_SHEET
from puzzlefarm.rendering.step_pictures import LEGEND, step_picture
from puzzlefarm_cli.output.printing import chosen_form, print_json

_FORMS = ("text", "svg", "jsonl")


def print_walkthroughs(solvings: Iterator[Solving], form: str | None, as_json: bool) -> None:
    form = chosen_form(form, as_json)
    if form not in _FORMS:
        raise unknown("format", form, _FORMS)
    if as_json:
        documents = [one.walkthrough().to_dict() for one in solvings]
        print_json(documents[0] if len(documents) == 1 else documents)
    elif form == "svg":
        print(as_svg(_one_sheet(solvings)))
    else:
        for one in solvings:
            print(_as_text(one) if form == "text" else json_text(one.walkthrough().to_dict()))


def _pictures(solving: Solving) -> Iterator[tuple[str, Picture]]:
    for number, (step, positions) in enumerate(
        zip(solving.steps, pairwise(solving.positions), strict=True), 1
    ):
        yield f"Step {number} · {step.rule}", step_picture(solving.game, solving.puzzle, step, *positions)


def _one_sheet(solvings: Iterator[Solving]) -> Sequence[tuple[str, Picture]]:
    sheet: list[tuple[str, Picture]] = []
    for solving in solvings:
        sheet += _pictures(solving)
        if len(sheet) > MOST_ON_A_SHEET:
            raise BadInput(f"One SVG sheet holds at most {MOST_ON_A_SHEET:,} steps. Give fewer puzzles.")
    return sheet


def _as_text(solving: Solving) -> str:
    start = as_text(solving.game.draw_position(solving.puzzle, solving.positions[0]))
    steps = [f"{title}\n{as_text(picture)}" for title, picture in _pictures(solving)]
    count = f"{len(steps)} step{'s' * (len(steps) != 1)}"
    ending = f"Solved in {count}." if solving.solved else f"Not solved after {count}."
    title = " · ".join([solving.game.about.name, *solving.references])
    return "\n\n".join([f"{title}\n{start}\n{LEGEND}", *steps, f"{ending}\n"])
