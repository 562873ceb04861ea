"""The `tune` command."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from puzzlefarm.rendering.numbers import cpu_time, percent
from puzzlefarm_cli.options import AsJson, Changes, Game, Recipe, Workers, settings_from
from puzzlefarm_cli.output.logs import log
from puzzlefarm_cli.output.printing import print_json, table

if TYPE_CHECKING:
    from puzzlefarm.models import Json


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
        heads = ("VARIANT", "YIELD", "95% INTERVAL", "COMMONEST REJECTION", "CPU EACH", "SCORE", "RANGE")
        print(table([heads, *map(_row, results)], "<>><>>>"))


def _row(result: "Json") -> list[str]:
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


COMMANDS = (tune,)
