"""Gathers the data of the page at `/`."""

from collections.abc import Mapping
from typing import Any

from puzzlefarm.errors import BadInput
from puzzlefarm.settings import Settings
from puzzlefarm_monitoring.health.farm import read_health
from puzzlefarm_monitoring.page.gallery_links import FILTERS, link_to, parse_selection
from puzzlefarm_monitoring.page.recipe_cards import RecipeCard
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.queries.gallery import GallerySelection, gallery_page

_ENDED_JOBS = 6


def dashboard_context(bank: Bank, settings: Settings, query: Mapping[str, str]) -> dict[str, Any]:
    """Return what the template needs. `query` selects the puzzles in the gallery."""
    health = read_health(bank, settings)
    status, totals = health.status, health.totals
    ended = sorted((one for one in status.jobs if one.has_ended), key=lambda one: -one.job.active_at)
    try:
        selection, complaint = parse_selection(query, {one.game for one in totals.tallies}), None
        page = gallery_page(bank, settings, totals.tallies, selection)
    except BadInput as error:
        selection, complaint = GallerySelection(), str(error)
        page = gallery_page(bank, settings, totals.tallies, selection)
    filters = {key: query[key] for key in FILTERS if query.get(key) and not complaint}
    if selection.game:
        # The address may have an alias, which is not among the form's choices.
        filters["recipe"] = selection.game + "".join(query.get("recipe", "").partition(":")[1:])
    # A filter that was refused stays in the form, so that it can be corrected.
    typed = {key: query[key] for key in ("recipe", "where") if query.get("where") and key in query}
    earlier = page.earlier and link_to(filters, "before", page.earlier)
    later = page.later and link_to(filters, "after", page.later)
    latest_first = sorted(totals.tallies, key=lambda tally: -tally.timeline[-1][0] if tally.timeline else 0)
    return {
        "bank": bank.name,
        "now": status.processes.time,
        "status": status,
        "jobs": [one for one in status.jobs if not one.has_ended] + ended[:_ENDED_JOBS],
        "capacity": status.capacity,
        "findings": health.findings,
        "collections": health.collections,
        "tallies": totals.tallies,
        "cards": [RecipeCard(tally, settings.dry_share, status.rarity_of(tally)) for tally in latest_first],
        "filters": typed | filters | {"order": selection.order},
        "complaint": complaint,
        "records": page.records,
        "earlier": earlier,
        "later": later,
        "stopped_after": page.stopped_after,
        "onward": earlier if selection.backwards else later,
    }
