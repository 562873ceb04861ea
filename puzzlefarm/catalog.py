"""Finds and loads the installed games, built-in and plug-ins alike, through their entry points."""

import logging
import tomllib
from collections.abc import Collection, Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from puzzlefarm.errors import BadInput, quoted, unknown
from puzzlefarm.game import AnyGame, Game
from puzzlefarm.models import Json
from puzzlefarm.source import RECIPES_FILE

log = logging.getLogger(__name__)

ENTRY_POINT_GROUP = "puzzlefarm.games"
_LONGEST_NAME = 60


class BrokenGame(BadInput):
    """A game is installed but cannot be loaded."""


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {point.name.lower(): point for point in entry_points(group=ENTRY_POINT_GROUP)}


def game_names() -> list[str]:
    return sorted(_entry_points())


def game_name(typed: str) -> str:
    """Return the name of the installed game that a user means by `typed`, which may be an alias."""
    name = own_name(typed)
    if name not in _entry_points():
        # Only a near miss is offered an alias. Otherwise the choices are the games' own names.
        nearest = get_close_matches(_bare(typed[:_LONGEST_NAME]), [*game_names(), *_aliases()], 1, 0.75)
        raise unknown("game", typed, nearest or game_names())
    return name


def own_name(typed: str, known: Collection[str] = ()) -> str:
    """Return the game's own name for any of its names, or else `typed` in lower case.

    A game's own name wins over another's alias, and so do the `known` names of games that are not installed.
    Only a name that is neither makes every game load, to find the aliases.
    """
    name = typed.strip().lower()
    if name in _entry_points() or name in known:
        return name
    bare = _bare(name)
    games = [one for one in _entry_points() if _bare(one) == bare] or _aliases().get(bare, [name])
    if len(games) > 1:
        raise BadInput(f"{quoted(typed)} could be the game {' or '.join(games)}. Use one of those names.")
    return games[0]


def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


@cache
def _aliases() -> dict[str, list[str]]:
    """Return the games that answer to each alias. A broken game is reported when it is used, and not here."""
    games: dict[str, list[str]] = {}
    for name in game_names():
        with suppress(BrokenGame):
            for alias in set(map(_bare, _load(name).about.aliases)):
                games.setdefault(alias, []).append(name)
    return games


def load_game(typed: str) -> AnyGame:
    return _load(game_name(typed))


def working_games() -> Iterator[AnyGame]:
    """Yield every game that loads. One that does not is logged and skipped."""
    for name in game_names():
        try:
            game = _load(name)
            built_in_recipes(game)
        except BrokenGame as error:
            log.warning("%s", error)
        else:
            yield game


@cache
def _load(name: str) -> AnyGame:
    point = _entry_points()[name]
    try:
        game = point.load()
    except (Exception, SystemExit) as error:
        raise BrokenGame(f"The game {name!r} failed to import from {point.value}: {error!r}.") from error
    if not isinstance(game, Game) or getattr(getattr(game, "about", None), "name", None) != name:
        raise BrokenGame(
            f"The game {name!r} is not at {point.value}, which is no instance of Game by that name."
        )
    return game


@cache
def built_in_tables(game: AnyGame) -> Json:
    """Read the game's recipes.toml as it is written."""
    try:
        return tomllib.loads((game.about.folder / RECIPES_FILE).read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise BrokenGame(f"The recipes of {game.about.name!r} cannot be read: {error}.") from error


@cache
def built_in_recipes(game: AnyGame) -> dict[str, Json]:
    """Return the values of each of the game's own recipes, with those that it inherits."""
    path, tables = game.about.folder / RECIPES_FILE, built_in_tables(game)

    def values_of(name: str, depth: int) -> Json:
        if name not in tables or depth > len(tables):
            raise BrokenGame(f"In {path}, a recipe extends {name!r}, which is missing or extends itself.")
        if not isinstance(tables[name], dict) or not isinstance(tables[name].get("extends", ""), str):
            raise BrokenGame(f"In the recipes of {game.about.name!r}, {name!r} is not a table of a recipe.")
        values = dict(tables[name])
        parent = values.pop("extends", None)
        return values if parent is None else values_of(parent, depth + 1) | values

    return {name: values_of(name, 0) for name in tables}
