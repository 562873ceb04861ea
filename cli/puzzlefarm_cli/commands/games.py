"""The commands about whole games: list, compile, test, draw and tune them."""

import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from puzzlefarm.errors import AnswerIsNo
from puzzlefarm.rendering.numbers import cpu_time, percent
from puzzlefarm_cli.options import AsJson, Changes, Game, OnlyGame, Recipe, Workers, settings_from
from puzzlefarm_cli.output.logs import log
from puzzlefarm_cli.output.printing import print_json, table

if TYPE_CHECKING:
    from puzzlefarm.game import AnyGame
    from puzzlefarm.models import Json


def games(as_json: AsJson = False) -> None:
    """List the games and their recipes.

    \b
    Example:
      puzzlefarm games
    """
    from puzzlefarm.catalog import working_games
    from puzzlefarm.recipes import definitions

    settings = settings_from()
    listing = {
        game.about.name: {
            "recipes": list(definitions(game, settings.recipes_of(game))),
            "about": game.about.rules_in_words,
            "rules": settings.rules_of(game).to_dict(),
        }
        for game in working_games()
    }
    if as_json:
        return print_json(listing)
    wrapper = textwrap.TextWrapper(80, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
    for index, (name, entry) in enumerate(listing.items()):
        print(f"\n{name}" if index else name)
        print(wrapper.fill(str(entry["about"])))
        print(wrapper.fill(f"Recipes: {', '.join(entry['recipes'])}"))
    return None


def compile_(game: OnlyGame = None) -> None:
    """Compile the games' kernels now, so that no later command waits.

    \b
    Example:
      puzzlefarm compile
    """
    from puzzlefarm.engine.compiling import compile_in_parallel
    from puzzlefarm.kit.cache import cache_root

    settings_from()
    for name in compile_in_parallel([one.about.name for one in _chosen_games(game)]):
        log.info("%s is ready in %s.", name, cache_root())


def conform(
    game: Game,
    seeds: Annotated[int, Option(metavar="N", min=1, max=10_000, help="Seeds of each recipe.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Test that a game keeps the promises of the game protocol.

    Exits 1 if it does not.

    \b
    Example:
      puzzlefarm conform seiche
    """
    from puzzlefarm.authoring import conformance
    from puzzlefarm.catalog import load_game

    settings_from()
    trials = list(conformance.conform(load_game(game), seeds))
    ok = not any(trial.fault for trial in trials)
    if as_json:
        print_json({"ok": ok, "tests": [trial.to_dict() for trial in trials]})
    else:
        print(table([("FAULT" if one.fault else "ok", one.name, one.fault or "") for one in trials], "<<<"))
    if not ok:
        raise Exit(AnswerIsNo.exit_status)


def gallery(
    out: Annotated[Path, Option(metavar="FOLDER", help="The folder to write in.")],
    game: OnlyGame = None,
    as_json: AsJson = False,
) -> None:
    """Draw a sheet of puzzles for each game, with an index page.

    It replaces an earlier gallery's files, and no others.

    \b
    Example:
      puzzlefarm gallery --out gallery
    """
    from puzzlefarm.authoring.gallery import write_gallery

    settings_from()
    files = list(map(str, write_gallery(_chosen_games(game), out)))
    print_json({"files": files}) if as_json else print("\n".join(files))


def _chosen_games(game: str | None) -> "Iterable[AnyGame]":
    from puzzlefarm.catalog import load_game, working_games

    return working_games() if game is None else [load_game(game)]


def tune(
    game: Game,
    recipe: Recipe,
    vary: Annotated[
        list[str] | None,
        Option(metavar="KEY=A,B,…", help="The values to compare. Repeat it for every combination."),
    ] = None,
    tries: Annotated[int, Option(metavar="N", min=1, max=10**8, help="Tries for each variant.")] = 10_000,
    changes: Changes = None,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Compare variants of a recipe on the same number of tries.

    \b
    Example:
      puzzlefarm tune seiche six-fish-classic --vary shape=plain,stones,bay,island,ell,pools
    """
    from puzzlefarm.authoring import tuning
    from puzzlefarm.recipes import parse_assignments

    settings = settings_from(workers=workers)
    variants = tuning.variants_of(game, recipe, settings, parse_assignments(changes or []), vary or [])
    results = []
    for variant in tuning.tune(variants, tries, settings.workers):
        results.append(variant.to_dict())
        log.info("%d/%d: %s", len(results), len(variants), variant.maker.definition.name)
    if as_json:
        print_json({"variants": results})
    else:
        headings = ("VARIANT", "YIELD", "95% INTERVAL", "COMMONEST REJECTION", "CPU EACH", "SCORE", "RANGE")
        print(table([headings, *map(_variant_row, results)], "<>><>>>"))


def _variant_row(result: "Json") -> list[str]:
    from puzzlefarm.recipes import spell

    rejection, score = result["commonest_rejection"], result["score"]
    return [
        " ".join(f"{key}={spell(value)}" for key, value in result["values"].items()) or result["recipe"],
        percent(result["yield"]),
        " to ".join(map(percent, result["yield_interval"])),
        f"{rejection} {result['rejections'][rejection] / result['tries']:.0%}" if rejection else "-",
        cpu_time(result["cpu_seconds_per_puzzle"]) if score else "-",
        f"{score['mean']:.1f}" if score else "-",
        f"{score['min']:g} to {score['max']:g}" if score else "-",
    ]


COMMANDS = (games, compile_, conform, gallery, tune)
