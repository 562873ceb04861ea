"""The commands that keep the bank stocked, and serve it to players."""

from typing import Annotated

from typer import Option

from puzzlefarm.errors import AnswerIsNo
from puzzlefarm_cli.options import AsJson, Db, settings_from
from puzzlefarm_cli.output.logs import log
from puzzlefarm_cli.output.printing import print_json


def top_up(
    as_json: AsJson = False,
    as_log: Annotated[bool, Option("--log", help="Report in the log, as a service does.")] = False,
    db: Db = None,
) -> None:
    """Fill and mend kept calendars, and refill kept quotas.

    `scheduler` and `serve` do this by themselves. Exits 1 if something cannot be done.

    \b
    Example:
      puzzlefarm top-up
    """
    from puzzlefarm_cli.output.summaries import top_up_lines
    from puzzlefarm_publishing.top_up import run
    from puzzlefarm_storage.schema import open_bank

    settings = settings_from(service=as_log, db=db)
    with open_bank(settings.db) as bank:
        done = run.top_up(bank, settings)
    report, lines = done.to_dict(), top_up_lines(done)
    if as_json:
        print_json(report)
    elif as_log:
        for line in lines:
            log.info("%s", line)
    else:
        print("\n".join(lines) or ("Nothing was added." if done.failures else "Nothing was due."))
    if done.failures:
        raise AnswerIsNo("\n".join(report["failures"]))


COMMANDS = (top_up,)
