"""The `reverify` command."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm_cli.options import AsJson, Broker, Db, OnlyGame, Workers, bank_of, settings_from
from puzzlefarm_cli.output.logs import log

if TYPE_CHECKING:
    from puzzlefarm_jobs.reverification.report import ReverificationReport


def reverify(
    game: OnlyGame = None,
    everything: Annotated[
        bool, Option("--all", help="Check every puzzle, even if nothing has changed.")
    ] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Only say what would change, by this process's code.")
    ] = False,
    farm: Annotated[
        bool, Option("--farm", help="Hand the work to the standing farm, and wait for it.")
    ] = False,
    workers: Workers = None,
    as_json: AsJson = False,
    db: Db = None,
    broker: Broker = None,
) -> None:
    """Check banked puzzles again after a game or its rules change.

    It gives the bank the rule settings of puzzlefarm.toml, quarantines what is broken and restores what
    is sound again. Exits 1 if any puzzle is broken; a dry run, if any live one would be.

    \b
    Example:
      puzzlefarm reverify seiche --dry-run
      puzzlefarm reverify --all
    """
    from puzzlefarm_cli.output.progress import reverification_display
    from puzzlefarm_jobs.reverification.report import totals_of
    from puzzlefarm_scheduler import reverify
    from puzzlefarm_storage.queries.reverifications import NEWLY_BROKEN
    from puzzlefarm_storage.tables import ReverificationState
    from puzzlefarm_workers.dry_run import dry_run as preview

    if dry_run and farm:
        raise BadInput("A dry run uses this process's code and settings, so it cannot go to the farm.")
    settings = settings_from(db=db, broker=broker, workers=workers)
    with bank_of(settings, read_only=dry_run) as bank:
        games, all_loaded = reverify.games_to_reverify(bank, game)
        if dry_run or not games:
            reports = [preview(bank, one, settings, everything) for one in games]
        else:
            with reverification_display(settings.log_format) as show:
                serve = reverify.reverify_on_farm if farm else reverify.reverify_here
                reports = serve(bank, settings, games, everything, show)
        _print_reports(reports, dry_run, as_json)
    unfinished = not all_loaded or any(report.row.state != ReverificationState.DONE for report in reports)
    if unfinished or totals_of(reports)[NEWLY_BROKEN if dry_run else "broken"]:
        raise Exit(AnswerIsNo.exit_status)


def _print_reports(reports: Sequence["ReverificationReport"], dry_run: bool, as_json: bool) -> None:
    from puzzlefarm.records import json_text
    from puzzlefarm.rendering.outputs import write_json_array
    from puzzlefarm_cli.output.summaries import reverification_summary
    from puzzlefarm_jobs.reverification.report import totals_of

    warnings = [warning for report in reports for warning in report.row.warnings]
    if as_json:
        games = [report.to_dict() for report in reports]
        head = totals_of(reports) | {"dry_run": dry_run, "warnings": warnings, "games": games}
        # There may be a million puzzles, so they are streamed into the document.
        sys.stdout.write(json_text(head).removesuffix("}") + ',"puzzles":')
        write_json_array((one for report in reports for one in report.puzzles()), sys.stdout)
        print("}")
    else:
        print("\n\n".join(map(reverification_summary, reports)) or "The bank holds no puzzles to check.")
        if dry_run:
            print("This was a dry run: nothing was changed.")
    for warning in warnings:
        log.warning("%s", warning)
