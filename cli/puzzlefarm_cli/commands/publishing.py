"""The commands that build ladders and calendars."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from puzzlefarm.errors import BadInput
from puzzlefarm_cli.options import AsJson, Db, Game, Name, Where, bank_of, settings_from
from puzzlefarm_cli.output.logs import log
from puzzlefarm_cli.output.printing import print_json

if TYPE_CHECKING:
    from puzzlefarm.game import AnyGame
    from puzzlefarm.settings import Settings
    from puzzlefarm_publishing.editing.transaction import Built
    from puzzlefarm_storage.bank import Bank

NewName = Annotated[str, Option("--name", metavar="NAME", help="What the collection is called.")]


def ladder(
    game: Game,
    name: NewName,
    plan: Annotated[
        Path | None,
        Option(metavar="FILE", help="Its chapters, in TOML.  [default: as last time, else the game's]"),
    ] = None,
    rebuild: Annotated[bool, Option("--rebuild", help="Start over, with new levels.")] = False,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Build a ladder of levels that climbs, or add to one.

    Exits 1, and stores nothing, if the plan cannot be met.

    \b
    Example:
      puzzlefarm ladder seiche --name main
    """
    from puzzlefarm.catalog import load_game
    from puzzlefarm_publishing.editing.transaction import run_edit
    from puzzlefarm_publishing.ladders.build import build_ladder
    from puzzlefarm_publishing.ladders.plan import read_plan
    from puzzlefarm_publishing.names import valid_name

    settings, loaded, name = settings_from(db=db), load_game(game), valid_name(name)
    chapters = None if plan is None else read_plan(plan)
    recipes = [recipe for chapter in chapters.chapters for recipe in chapter.recipes] if chapters else []
    with _open_or_create_bank(settings, loaded, recipes) as bank:
        built = run_edit(bank, loaded, settings, lambda edit: build_ladder(edit, name, chapters, rebuild))
        _print_built(bank, settings, built, as_json)


def daily(
    name: NewName,
    game: Annotated[
        str | None, Argument(metavar="[GAME]", help="Its game.  [default: the calendar's own]")
    ] = None,
    recipes: Annotated[
        list[str] | None,
        Argument(
            metavar="[RECIPE...]",
            help="Each gives a puzzle a day. DAYS=RECIPE is for some weekdays only.  "
            "[default: the calendar's own]",
        ),
    ] = None,
    first: Annotated[
        str | None,
        Option(
            "--from",
            metavar="YYYY-MM-DD|today",
            help="The first date.  [default: today with --keep-ahead, else the day after its last]",
        ),
    ] = None,
    days: Annotated[int | None, Option(metavar="N", help="How many dates.")] = None,
    keep_ahead: Annotated[
        int | None,
        Option(metavar="DAYS", help="Keep it filled to this many days after today. 0 stops that."),
    ] = None,
    no_salt: Annotated[
        bool, Option("--no-salt", help="Give a new kept calendar the dates' public seeds, not secret ones.")
    ] = False,
    change_recipes: Annotated[
        bool, Option("--change-recipes", help="From the first date on, the calendar has just these recipes.")
    ] = False,
    where: Where = None,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Build a calendar of daily puzzles, or add to one.

    A puzzle that a date has never changes. --where applies to every recipe, and draws on the bank first.

    \b
    Example:
      puzzlefarm daily slidesmith easy medium hard --name trio --keep-ahead 60
      puzzlefarm daily sudoku mon-fri=hard sat,sun=expert --name paper --from 2027-01-01 --days 90
      puzzlefarm daily --name paper --days 30
      puzzlefarm daily sudoku hard --where hardest=swordfish --name fish --from 2027-01-01 --days 30
    """
    from puzzlefarm.catalog import load_game
    from puzzlefarm.conditions import filtered_name
    from puzzlefarm_publishing.calendars.build import build_calendar
    from puzzlefarm_publishing.calendars.request import DateOptions
    from puzzlefarm_publishing.calendars.weekdays import week_of
    from puzzlefarm_publishing.dates import local_today, today_in
    from puzzlefarm_publishing.editing.transaction import run_edit
    from puzzlefarm_publishing.names import valid_name
    from puzzlefarm_publishing.top_up.calendars import top_up_calendar
    from puzzlefarm_storage.queries.collections import read_collection

    settings, name = settings_from(db=db), valid_name(name)
    options = DateOptions(first, days, keep_ahead, not no_salt)
    if not recipes and (where or change_recipes):
        raise BadInput("--where and --change-recipes apply to recipes. Name the game and its recipes.")
    week = [[filtered_name(one, where) for one in day] for day in week_of(recipes)] if recipes else None
    opened = (
        _open_or_create_bank(
            settings,
            load_game(game),
            [recipe for day in week for recipe in day],
            check_options=lambda: options.resolve(None, local_today(settings)),
        )
        if game and week
        else bank_of(settings)
    )
    with opened as bank:
        try:
            existing = read_collection(bank, name)
            game = game or existing.row.game
        except BadInput:
            if not (game and week):
                raise
            existing = None
        today = today_in(bank, settings)
        dates, keeping = options.resolve(existing, today)
        built = run_edit(
            bank,
            load_game(game),
            settings,
            lambda edit: build_calendar(edit, name, week, dates, keeping, change_recipes),
        )
        if keep_ahead and (
            failure := top_up_calendar(bank, settings, read_collection(bank, name), today).failure
        ):
            log.warning("It cannot be kept filled. %s", failure)
        _print_built(bank, settings, built, as_json)


def drop(name: Name, db: Db = None) -> None:
    """End a collection, which frees its name and its puzzles.

    \b
    Example:
      puzzlefarm drop trial
    """
    from puzzlefarm_storage.queries.collection_changes import drop_collection
    from puzzlefarm_storage.queries.collections import read_collection

    with bank_of(settings_from(db=db)) as bank:
        contents = read_collection(bank, name)
        drop_collection(bank, contents.row)
    log.info(
        "Dropped %r. `puzzlefarm show ID` still finds its %d puzzles.", contents.row.name, len(contents.slots)
    )


def _open_or_create_bank(
    settings: "Settings", game: "AnyGame", recipes: list[str], check_options: Callable[[], object] = object
) -> "Bank":
    """An existing bank may know recipes that the settings do not, so they are checked only for a new one."""
    from puzzlefarm.engine.maker import maker_for
    from puzzlefarm_storage.schema import open_or_create

    def validate() -> None:
        check_options()
        for recipe in recipes:
            maker_for(game.about.name, recipe, settings)

    return open_or_create(settings.db, validate)


def _print_built(bank: "Bank", settings: "Settings", built: "Built", as_json: bool) -> None:
    from puzzlefarm_cli.output.summaries import collection_summary
    from puzzlefarm_publishing.dates import today_in
    from puzzlefarm_publishing.overviews import overview_of
    from puzzlefarm_storage.queries.collections import read_collection

    overview = overview_of(read_collection(bank, built.name), today_in(bank, settings))
    overview["added"] = built.added
    print_json(overview) if as_json else print(collection_summary(overview))
