"""Renders the page's templates, which escape all data, and gives them their filters."""

import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from puzzlefarm import __version__
from puzzlefarm.records import Record, grade_in_words
from puzzlefarm.rendering import COLOURS, as_inline_svg, numbers
from puzzlefarm.rendering.outputs import picture_of
from puzzlefarm_monitoring.page import calendar_charts, charts, ladder_charts
from puzzlefarm_storage.queries.collections import label_of, record_in
from puzzlefarm_storage.queries.puzzles import QUARANTINE
from puzzlefarm_storage.sql import in_iso

FILES = Path(__file__).parent
THEMED = {tone: f"var(--tone-{tone})" for tone in COLOURS}


def _quarantine(record: Record) -> str:
    evidence = record.extras[QUARANTINE]
    return f"{', '.join(evidence['problems'])}. {evidence.get('message') or ''}".rstrip()


def _drawing(record: Record, solved: bool = True) -> Markup:
    try:
        return Markup(as_inline_svg(picture_of(record, solved), THEMED))
    except Exception as error:
        # An error in a game's drawing code must not take the page down.
        return Markup('<p class="quiet">{}</p>').format(error)


def _with_code(message: str) -> Markup:
    """Escape a message, and turn the commands that it has in backticks into `<code>` elements."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(message))))


_templates = Environment(
    loader=FileSystemLoader(FILES / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals |= {
    "frame": charts,
    "ladders": ladder_charts,
    "grid": calendar_charts,
    "version": __version__,
}
_templates.filters |= {
    "count": lambda number: f"{number:,.0f}",
    "cpu_time": numbers.cpu_time,
    "duration": numbers.duration,
    "percent": numbers.percent,
    "drawing": _drawing,
    "with_code": _with_code,
    "grade": grade_in_words,
    "quarantine": _quarantine,
    "label": label_of,
    "record": record_in,
    "iso": in_iso,
    "moment": lambda iso: iso.replace("T", " ").replace("+00:00", " UTC"),
    "ladder_chart": ladder_charts.ladder_chart,
    "calendar_chart": calendar_charts.calendar_chart,
}


def render(template: str, context: dict[str, Any]) -> str:
    return _templates.get_template(template).render(context)
