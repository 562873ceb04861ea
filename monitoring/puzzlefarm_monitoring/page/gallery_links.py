"""A page of the gallery as the query of a link, written and read."""

from collections.abc import Mapping
from math import isfinite
from typing import cast, get_args
from urllib.parse import urlencode

from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.seeds import SEED_LIMIT
from puzzlefarm_storage.queries.gallery import Cursor, Order, Selection
from puzzlefarm_storage.tables import PuzzleState

FILTERS = ("recipe", "state", "min", "max", "order")


def link_to(filters: Mapping[str, str], side: str, place: Cursor) -> str:
    return f"?{urlencode({**filters, side: f'{place.score!r}_{place.number}'})}#gallery"


def selection_in(query: Mapping[str, str]) -> Selection:
    game, _, recipe = query.get("recipe", "").partition(":")
    state, order = query.get("state") or PuzzleState.LIVE, query.get("order") or "newest"
    if state not in list(PuzzleState) or order not in get_args(Order):
        raise BadInput("That is not a state or an order that the gallery knows.")
    least, most = (_score(query[key]) if query.get(key) else None for key in ("min", "max"))
    if order == "newest" and (least, most) != (None, None):
        order = "easiest"
    cursor = query.get("before") or query.get("after")
    place = _place(cursor) if cursor else None
    return Selection(
        game or None, recipe or None, state, least, most, cast(Order, order), place, bool(query.get("before"))
    )


def _score(text: str) -> float:
    try:
        if isfinite(score := float(text)):
            return score
    except ValueError:
        pass
    raise BadInput(f"{quoted(text)} is not a score.")


def _place(text: str) -> Cursor:
    score, _, number = text.partition("_")
    if not (number.isascii() and number.isdigit() and len(number) < 20 and int(number) < SEED_LIMIT):
        raise BadInput(f"{quoted(text)} is not a page of the gallery.")
    return Cursor(_score(score), int(number))
