"""The commands that keep the bank stocked, and serve it to players."""

import os
import threading
import time
from typing import Annotated

from typer import Argument, Option

from puzzlefarm.errors import AnswerIsNo, BadInput, PuzzlefarmError
from puzzlefarm_cli import interrupts
from puzzlefarm_cli.options import AsJson, Db, Host, bank_of, settings_from
from puzzlefarm_cli.output.logs import log
from puzzlefarm_cli.output.printing import print_json

_TOP_UP_SECONDS = 3
_LONGEST_STOP_SECONDS = 8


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
    from puzzlefarm_cli.child_calls import ChildCaller
    from puzzlefarm_cli.output.summaries import top_up_lines
    from puzzlefarm_publishing.top_up import run

    settings = settings_from(service=as_log, db=db)
    with bank_of(settings) as bank:
        done = run.top_up(bank, settings, ChildCaller(settings))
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


def serve(
    names: Annotated[
        list[str] | None, Argument(metavar="[NAME]...", help="The collections that are open to all.")
    ] = None,
    port: Annotated[int | None, Option(metavar="P", help="The port to listen on.  [default: 8400]")] = None,
    host: Host = None,
    open_early: Annotated[
        bool, Option("--open-early", help="Open each date as soon as it begins anywhere on Earth.")
    ] = False,
    db: Db = None,
) -> None:
    """Serve dailies, levels and hints over HTTP.

    It also tops up what the bank keeps.

    PUZZLEFARM_TOKEN opens everything else, and PUZZLEFARM_READ_TOKEN all that changes nothing.

    \b
    Example:
      puzzlefarm serve trio --port 8400
    """
    stop = interrupts.stop_on_terminate()
    from puzzlefarm_cli.top_ups import TopUps
    from puzzlefarm_monitoring.server import listen
    from puzzlefarm_monitoring.tokens import Tokens
    from puzzlefarm_service.web.app import make_app
    from puzzlefarm_service.web.backend import Backend
    from puzzlefarm_service.web.server import serving
    from puzzlefarm_storage.bank import Bank
    from puzzlefarm_workers.retry import Outages, wait_for_bank

    settings = settings_from(service=True, db=db, serve_port=port, host=host, open_early=open_early or None)
    tokens, outages = Tokens(), Outages(stop)
    threading.Thread(target=_exit_after_stop, args=(stop,), name="stop", daemon=True).start()
    # A file that is not there is a wrong path, but a database server may start later.
    bank = bank_of(settings) if Bank(settings.db).file else wait_for_bank(settings, stop)
    if bank is None:
        return
    if not names and not tokens.are_set:
        log.warning("No collection is named and no token is set, so no puzzle can be served.")
    with bank, TopUps(settings) as top_ups:
        app = make_app(Backend(bank, settings, names or [], tokens))
        with listen(settings.host, settings.serve_port) as listener, serving(app, listener) as server:
            while not stop.is_set():
                if not server.is_alive():
                    raise PuzzlefarmError("The web server has stopped. The log above says why.")
                try:
                    with outages.retrying():
                        top_ups.poll(bank)
                except Exception as error:
                    # Players must still get the days that are there.
                    log.error("Cannot start a top-up: %s", error, exc_info=not isinstance(error, BadInput))
                stop.wait(_TOP_UP_SECONDS)


def _exit_after_stop(stop: threading.Event) -> None:
    """End the process if it has not stopped in time, as when it waits for a database that hangs."""
    stop.wait()
    time.sleep(_LONGEST_STOP_SECONDS)
    os._exit(0)
