"""Renders the page at `/`. The data is gathered here, and the templates escape it."""

import re
from collections.abc import Mapping
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from puzzlefarm import __version__
from puzzlefarm.errors import BadInput
from puzzlefarm.records import Record, grade_in_words
from puzzlefarm.rendering import COLOURS, as_inline_svg, numbers
from puzzlefarm.rendering.outputs import picture_of
from puzzlefarm.settings import Settings
from puzzlefarm_monitoring.health.farm import read_health
from puzzlefarm_monitoring.page import calendar_charts, charts, ladder_charts
from puzzlefarm_monitoring.page.gallery_links import FILTERS, link_to, parse_selection
from puzzlefarm_monitoring.page.recipe_cards import RecipeCard
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.gallery import Selection, gallery_page
from puzzlefarm_storage.sql import in_iso

FILES = Path(__file__).parent
_ENDED_JOBS = 6
_THEMED = {tone: f"var(--tone-{tone})" for tone in COLOURS}


def _drawing(record: Record) -> Markup:
    try:
        return Markup(as_inline_svg(picture_of(record, solved=True), _THEMED))
    except Exception as error:
        # An error in a game's drawing code must not take the page down.
        return Markup('<p class="quiet">{}</p>').format(error)


def _with_code(message: str) -> Markup:
    """Escape a message, and turn the commands that it has in backticks into `<code>` elements."""
    return Markup(re.sub(r"`([\w -]+)`", r"<code>\1</code>", str(escape(message))))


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
    "iso": in_iso,
    "ladder_chart": ladder_charts.ladder_chart,
    "calendar_chart": calendar_charts.calendar_chart,
}


def dashboard(bank: Bank, settings: Settings, query: Mapping[str, str]) -> str:
    """Return the page's HTML. `query` selects the puzzles in the gallery."""
    health = read_health(bank, settings)
    status, totals = health.status, health.totals
    ended = sorted((one for one in status.jobs if one.has_ended), key=lambda one: -one.job.active_at)
    try:
        selection, complaint = parse_selection(query, {one.game for one in totals.tallies}), None
    except BadInput as error:
        selection, complaint = Selection(), str(error)
    page = gallery_page(bank, totals.tallies, selection)
    filters = {key: query[key] for key in FILTERS if query.get(key) and not complaint}
    if selection.game:
        # The address may have an alias, which is not among the form's choices.
        filters["recipe"] = selection.game + "".join(query["recipe"].partition(":")[1:])
    # A filter that was refused stays in the form, so that it can be corrected.
    typed = {key: query[key] for key in ("recipe", "where") if query.get("where") and key in query}
    earlier = page.earlier and link_to(filters, "before", page.earlier)
    later = page.later and link_to(filters, "after", page.later)
    latest_first = sorted(totals.tallies, key=lambda tally: -tally.timeline[-1][0] if tally.timeline else 0)
    return _templates.get_template("dashboard.html").render(
        bank=bank.name,
        now=status.processes.time,
        status=status,
        jobs=[one for one in status.jobs if not one.has_ended] + ended[:_ENDED_JOBS],
        capacity=status.capacity,
        findings=health.findings,
        collections=health.collections,
        tallies=totals.tallies,
        cards=[RecipeCard(tally, settings.dry_share, status.rarity_of(tally)) for tally in latest_first],
        filters=typed | filters | {"order": selection.order},
        complaint=complaint,
        records=page.records,
        earlier=earlier,
        later=later,
        stopped_after=page.stopped_after,
        onward=earlier if selection.backwards else later,
    )


def unavailable(cause: str) -> str:
    """Return the HTML that is shown when the bank cannot be read."""
    return _templates.get_template("unavailable.html").render(cause=cause)
