"""Writes and parses the query strings that select a page of the gallery."""

from collections.abc import Collection, Mapping
from math import isfinite
from typing import cast, get_args
from urllib.parse import urlencode

from puzzlefarm.catalog import own_name
from puzzlefarm.conditions import parse_condition
from puzzlefarm.errors import BadInput, quoted
from puzzlefarm.seeds import SEED_LIMIT
from puzzlefarm_storage.queries.gallery import Cursor, GallerySelection, Order
from puzzlefarm_storage.tables import PuzzleState

FILTERS = ("recipe", "state", "min", "max", "where", "order")


def link_to(filters: Mapping[str, str], side: str, cursor: Cursor) -> str:
    """Return the link to the page on one `side` of the cursor: "before" or "after"."""
    return f"?{urlencode({**filters, side: f'{cursor.score!r}_{cursor.number}'})}#gallery"


def parse_selection(query: Mapping[str, str], games: Collection[str]) -> GallerySelection:
    """Parse a query to a bank of these games, or raise `BadInput`.

    With a bound on the score, "newest" becomes "easiest".
    """
    game, _, recipe = query.get("recipe", "").partition(":")
    game = game and own_name(game, games)
    state, order = query.get("state") or PuzzleState.LIVE, query.get("order") or "newest"
    if state not in list(PuzzleState) or order not in get_args(Order):
        raise BadInput("That is not a state or an order that the gallery knows.")
    least, most = (_parse_score(query[key]) if query.get(key) else None for key in ("min", "max"))
    if order == "newest" and (least, most) != (None, None):
        order = "easiest"
    text = query.get("before") or query.get("after")
    cursor = _parse_cursor(text) if text else None
    where = _parse_conditions(query.get("where", ""))
    if (where or recipe) and not game:
        if len(games) != 1:
            raise BadInput("Each game has its own features, so choose a game or a recipe to filter.")
        (game,) = games
    backwards = bool(query.get("before"))
    return GallerySelection(
        game or None, recipe or None, state, least, most, cast(Order, order), cursor, backwards, where
    )


def _parse_conditions(text: str) -> list[str]:
    conditions = [part.strip() for part in text.split(",") if part.strip()]
    for condition in conditions:
        try:
            parse_condition(condition)
        except BadInput:
            raise BadInput(
                f"{quoted(condition)} is not a filter. Write NAME OP VALUE, as in score>=70, where OP is one "
                "of = != < <= > >=, and put commas between several."
            ) from None
    return conditions


def _parse_score(text: str) -> float:
    try:
        if isfinite(score := float(text)):
            return score
    except ValueError:
        pass
    raise BadInput(f"{quoted(text)} is not a score.")


def _parse_cursor(text: str) -> Cursor:
    score, _, number = text.partition("_")
    if not (number.isascii() and number.isdigit() and len(number) < 20 and int(number) < SEED_LIMIT):
        raise BadInput(f"{quoted(text)} is not a page of the gallery.")
    return Cursor(_parse_score(score), int(number))
