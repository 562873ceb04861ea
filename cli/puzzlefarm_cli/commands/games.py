"""The commands about whole games: list, compile, test, draw and tune them."""

import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.rendering.numbers import cpu_time, percent
from puzzlefarm_cli.options import AsJson, Changes, Game, OnlyGame, Recipe, Where, Workers, settings_from
from puzzlefarm_cli.output.logs import log
from puzzlefarm_cli.output.printing import print_json, table

if TYPE_CHECKING:
    from puzzlefarm.authoring.tuning import Variant
    from puzzlefarm.game import AnyGame
    from puzzlefarm.models import Json
    from puzzlefarm.settings import Settings


def games(
    game: OnlyGame = None,
    features: Annotated[
        bool, Option("--features", help="List the game's features instead, which --where can ask for.")
    ] = False,
    messages: Annotated[
        bool, Option("--messages", help="List the sentences of the game's steps instead, to translate them.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List the games with their recipes, features or sentences.

    \b
    Example:
      puzzlefarm games
      puzzlefarm games sudoku --features
    """
    settings = settings_from()
    if features and messages:
        raise BadInput("Give --features or --messages, not both.")
    if features or messages:
        if game is None:
            what, option = ("features", "--features") if features else ("sentences", "--messages")
            raise BadInput(
                f"Each game has its own {what}. Name one, as in `puzzlefarm games sudoku {option}`."
            )
        return (_print_features if features else _print_messages)(game, as_json)
    listing = {one.about.name: _game_entry(one, settings) for one in _chosen_games(game)}
    if as_json:
        return print_json(listing)
    wrapper = textwrap.TextWrapper(80, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
    for index, (name, entry) in enumerate(listing.items()):
        print(f"\n{name}" if index else name)
        print(wrapper.fill(str(entry["about"])))
        if entry["aliases"]:
            print(wrapper.fill(f"Also called: {', '.join(entry['aliases'])}"))
        print(wrapper.fill(f"Recipes: {', '.join(entry['recipes'])}"))
        for recipe, where in entry["filters"].items():
            print(wrapper.fill(f"Filter of {recipe}: {', '.join(where)}"))
    return None


def _game_entry(game: "AnyGame", settings: "Settings") -> "Json":
    from puzzlefarm.recipes import definitions

    recipes = definitions(game, settings.recipes_of(game))
    return {
        "recipes": list(recipes),
        "about": game.about.rules_in_words,
        "aliases": list(game.about.aliases),
        "rules": settings.rules_of(game).to_dict(),
        "filters": {name: recipe.where for name, recipe in recipes.items() if recipe.where},
    }


def _print_messages(game: str, as_json: bool) -> None:
    from puzzlefarm.catalog import load_game
    from puzzlefarm.steps import COMMON_MESSAGES

    messages = {**COMMON_MESSAGES, **load_game(game).about.messages}
    if as_json:
        return print_json({"messages": messages})
    return print(table(list(messages.items()), "<<"))


def _print_features(game: str, as_json: bool) -> None:
    from puzzlefarm.catalog import load_game
    from puzzlefarm.engine.filters import features_of
    from puzzlefarm_cli.output.features import feature_list

    features = features_of(load_game(game)).values()
    if as_json:
        print_json({"features": [{"name": one.name, "meaning": one.meaning} for one in features]})
    else:
        print(feature_list(features))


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
    where: Where = None,
    features: Annotated[bool, Option("--features", help="Draw the spread of each feature too.")] = False,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Compare variants of a recipe on the same number of tries.

    \b
    Example:
      puzzlefarm tune seiche six-fish-classic --vary shape=plain,stones,bay,island,ell,pools
      puzzlefarm tune sudoku hard --features
    """
    from puzzlefarm.authoring import tuning
    from puzzlefarm.conditions import filtered_name
    from puzzlefarm.recipes import parse_assignments

    settings = settings_from(workers=workers)
    recipe, assigned = filtered_name(recipe, where), parse_assignments(changes or [])
    variants = tuning.variants_of(game, recipe, settings, assigned, vary or [], features)
    results = []
    for variant in tuning.tune(variants, tries, settings.workers):
        results.append(variant.to_dict())
        log.info("%d/%d: %s", len(results), len(variants), variant.maker.definition.name)
    if as_json:
        print_json({"variants": results})
    else:
        headings = ("VARIANT", "YIELD", "95% INTERVAL", "COMMONEST REJECTION", "CPU EACH", "SCORE", "RANGE")
        print(table([headings, *map(_variant_row, results)], "<>><>>>"))
        for variant, result in zip(variants, results, strict=True):
            _print_details(variant, result)


def _print_details(variant: "Variant", result: "Json") -> None:
    """Print how rare a filter's matches were, and the spread of the features."""
    from puzzlefarm.engine.filters import features_of
    from puzzlefarm.engine.outcomes import UNWANTED
    from puzzlefarm.engine.searching import nearest_in_words
    from puzzlefarm_cli.output.features import histograms, rarity

    name, made = _variant_name(result), result["made"]
    tested = made + variant.rejections[UNWANTED]
    if variant.maker.filter and made:
        print(f"\n{name}: {made:,} of {tested:,} puzzles matched ({rarity(made, tested)}).")
    elif variant.maker.filter:
        print(f"\n{name}: 0 of {tested:,} puzzles matched. {nearest_in_words(variant.nearest)}")
    elif variant.measures_features:
        print(f"\n{name}: the features of {made:,} puzzles.")
    if variant.measures_features and made:
        print(f"\n{histograms(features_of(variant.maker.game), result['features'])}")


def _variant_name(result: "Json") -> str:
    from puzzlefarm.recipes import spell

    return " ".join(f"{key}={spell(value)}" for key, value in result["values"].items()) or result["recipe"]


def _variant_row(result: "Json") -> list[str]:
    rejection, score = result["commonest_rejection"], result["score"]
    return [
        _variant_name(result),
        percent(result["yield"]),
        " to ".join(map(percent, result["yield_interval"])),
        f"{rejection} {result['rejections'][rejection] / result['tries']:.0%}" if rejection else "-",
        cpu_time(result["cpu_seconds_per_puzzle"]) if score else "-",
        f"{score['mean']:.1f}" if score else "-",
        f"{score['min']:g} to {score['max']:g}" if score else "-",
    ]
