"""The commands that read the bank or add to it, with no workers."""

from typing import Annotated

from typer import Argument, Option

from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm_cli.options import (
    AsJson,
    Db,
    DefaultGame,
    File,
    Format,
    OnlyGame,
    Solved,
    Where,
    bank_of,
    settings_from,
)
from puzzlefarm_cli.output.logs import log
from puzzlefarm_cli.output.printing import print_json, print_records


def status(as_json: AsJson = False, db: Db = None) -> None:
    """List the jobs, workers and collections, and what needs attention.

    \b
    Example:
      puzzlefarm status --json
    """
    from puzzlefarm_cli.output.summaries import status_summary
    from puzzlefarm_jobs.reports.status import read_status
    from puzzlefarm_monitoring.health.farm import read_health
    from puzzlefarm_publishing.overviews import overview_of

    settings = settings_from(db=db)
    with bank_of(settings) as bank:
        # Health looks only at recent jobs, and this lists them all.
        found, health = read_status(bank), read_health(bank, settings)
    findings, overviews = health.findings, [overview_of(one.outline, one.today) for one in health.collections]
    if as_json:
        print_json(
            found.to_dict() | {"collections": overviews, "findings": [one.to_dict() for one in findings]}
        )
    else:
        print(status_summary(found, overviews, findings))


def export(
    game: OnlyGame = None,
    recipe: Annotated[str | None, Argument(metavar="[RECIPE]", help="Only this recipe.")] = None,
    state: Annotated[
        str | None, Option("--state", metavar="STATE", help="live or quarantined.  [default: live]")
    ] = None,
    collection: Annotated[
        str | None, Option(metavar="NAME", help="A ladder or a calendar, in its own order.")
    ] = None,
    where: Where = None,
    unused: Annotated[bool, Option("--unused", help="Only stock that is in no collection.")] = False,
    limit: Annotated[int | None, Option(metavar="N", min=1, max=10**12, help="Only the first N.")] = None,
    first_day: Annotated[
        str | None, Option("--from", metavar="YYYY-MM-DD", help="A calendar's first date to write.")
    ] = None,
    last_day: Annotated[
        str | None, Option("--to", metavar="YYYY-MM-DD", help="A calendar's last date to write.")
    ] = None,
    form: Format = None,
    solved: Solved = False,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Write out banked puzzles, in the order of admission.

    A filter finds a recipe's matching puzzles whether they were banked with that filter, another or none.

    \b
    Example:
      puzzlefarm export seiche six-fish > ponds.jsonl
      puzzlefarm export --collection main --format csv > levels.csv
      puzzlefarm export seiche six-fish --where 'what_ifs>=3' --unused --limit 10
    """
    from puzzlefarm.seeds import parse_date
    from puzzlefarm_publishing.exports import Selection, records_in_stock, records_of_collection
    from puzzlefarm_storage.queries.puzzles import Damaged
    from puzzlefarm_storage.tables import PuzzleState

    settings = settings_from(db=db)
    wanted = (state or PuzzleState.LIVE).lower()
    first, last = (None if day is None else parse_date(day) for day in (first_day, last_day))
    selection = Selection(game, recipe, collection, wanted, where or (), unused, limit, first, last)
    damage: list[Damaged] = []
    with bank_of(settings) as bank:
        if collection is None:
            records, omission = records_in_stock(bank, settings, selection, damage.append), None
        else:
            records, omission = records_of_collection(bank, settings, collection, selection)
        print_records(records, form, as_json, solved)
    if damage:
        raise Damaged(f"{len(damage):,} could not be written. {damage[0]}")
    if omission and state is None:
        raise AnswerIsNo(omission)
    if omission:
        log.warning("%s", omission)


def import_(
    file: File,
    game: DefaultGame = None,
    collection: Annotated[
        str | None, Option(metavar="NAME", help="Adopt them as this ladder or calendar instead.")
    ] = None,
    date_order: Annotated[
        str | None, Option(metavar="ORDER", help="dmy, mdy or ymd, for dates such as 01/03/2027.")
    ] = None,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Bank the puzzles in a file that are sound and new.

    \b
    Example:
      puzzlefarm import ponds.jsonl
      puzzlefarm import shipped.jsonl --collection main
    """
    from itertools import chain, islice

    from puzzlefarm.catalog import game_name
    from puzzlefarm.reading import read_entries
    from puzzlefarm_cli.output.summaries import outcome_table
    from puzzlefarm_jobs.generation.importing import Importer

    settings, default_game = settings_from(db=db), game and game_name(game)
    if date_order and collection is None:
        raise BadInput("--date-order is for a calendar's dates, so it needs --collection.")
    entries = read_entries(file, default_game)
    if collection is None:
        # Read the first entry now, so that a wrong file name fails before a bank is created.
        first = list(islice(entries, 1))
        with bank_of(settings, create=True) as bank:
            importer = Importer(
                bank, settings, on_refusal=lambda verdict: log.warning("%s", verdict.in_words())
            )
            report = importer.run(chain(first, entries), default_game)
    else:
        from puzzlefarm_publishing.adopt import adopt
        from puzzlefarm_publishing.names import valid_name
        from puzzlefarm_publishing.shipped import read_shipped

        name, shipped = valid_name(collection), read_shipped(entries, default_game, date_order)
        with bank_of(settings, create=True) as bank:
            report = adopt(bank, settings, name, shipped)
    if as_json:
        print_json(report.to_dict())
    else:
        print(f"Read {report.read:,} records.\n{outcome_table(report.outcomes)}".rstrip())
