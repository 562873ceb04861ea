"""Arguments and options that several commands share, and the settings and the bank that they name."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from puzzlefarm_cli.output import logs

if TYPE_CHECKING:
    from puzzlefarm.settings import Settings
    from puzzlefarm_storage.bank import Bank

Game = Annotated[str, Argument(metavar="GAME", help="A game, as `puzzlefarm games` lists it.")]
OnlyGame = Annotated[str | None, Argument(metavar="[GAME]", help="Only this game.")]
Recipe = Annotated[str, Argument(metavar="RECIPE", help="One of its recipes, or one from puzzlefarm.toml.")]
Name = Annotated[str, Argument(metavar="NAME", help="A ladder or a calendar.")]
File = Annotated[str, Argument(metavar="FILE", help="A file of puzzles, or - for standard input.")]

Db = Annotated[
    str | None,
    Option(
        metavar="URL", help="The bank: sqlite:///FILE or postgresql://…  [default: sqlite:///puzzlefarm.db]"
    ),
]
Broker = Annotated[str | None, Option(metavar="URL", help="redis://… or rediss://…")]
Host = Annotated[str | None, Option(metavar="H", help="The address to listen on.  [default: 127.0.0.1]")]
Workers = Annotated[
    int | None, Option(metavar="N", help="How many processes make puzzles.  [default: one a core]")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON document.")]
Format = Annotated[
    str | None,
    Option(
        "--format",
        metavar="FORM",
        help="text, svg, jsonl, csv, or a game's own: line, rows, tatham.  "
        "[default: text on a terminal, else jsonl]",
    ),
]
Solved = Annotated[bool, Option("--solution", help="Draw the solution too.")]
DefaultGame = Annotated[
    str | None, Option("--game", metavar="GAME", help="The game, where the file leaves doubt.")
]
Seeds = Annotated[str | None, Option(metavar="A:B", help="The seeds from A up to but not including B.")]
Changes = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="KEY=VALUE",
        help="Vary the recipe, which gives it a name of its own. May be repeated.",
    ),
]
Where = Annotated[
    list[str] | None,
    Option(
        "--where",
        metavar="'NAME OP VALUE'",
        help="Only puzzles with this feature, as in 'score>=70'. May be repeated. `puzzlefarm games GAME "
        "--features` lists them.",
    ),
]


def settings_from(service: bool = False, **options: object) -> "Settings":
    """Load the settings with these options on top, and set up logging. Each command calls this once.

    A `service` runs for a long time, so its log lines get timestamps.
    """
    from puzzlefarm.settings import load_settings

    settings = load_settings(None, **options)
    logs.write_to_stderr(settings.log_format, timed=service)
    return settings


def bank_of(settings: "Settings", create: bool = False, read_only: bool = False) -> "Bank":
    from puzzlefarm_storage.schema import open_bank

    return open_bank(settings.db, create, read_only)
