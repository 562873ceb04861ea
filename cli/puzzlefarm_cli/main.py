"""The entry point. It collects the commands, and turns an error into a message and an exit status.

Each command imports what it needs when it runs, so that help and light commands start at once.
"""

import gc
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import wraps
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from puzzlefarm import __version__
from puzzlefarm.errors import PuzzlefarmError
from puzzlefarm.passwords import without_passwords
from puzzlefarm_cli import interrupts
from puzzlefarm_cli.commands import (
    admin,
    bank,
    editing,
    editions,
    farm,
    games,
    publishing,
    puzzles,
    reverify,
    serving,
)
from puzzlefarm_cli.output import logs

_BAD_USAGE = 2
_PIPE_CLOSED = 141

_GROUPS: dict[str, list[Callable[..., None]]] = {
    "Make and solve puzzles": [
        games.games,
        puzzles.generate,
        puzzles.check,
        puzzles.hint,
        puzzles.solve,
        puzzles.show,
    ],
    "Fill a bank": [farm.run, bank.status, bank.export, bank.import_],
    "Build levels and dailies": [
        publishing.ladder,
        publishing.daily,
        editing.repair,
        editing.veto,
        editing.replace,
        editing.freeze,
        publishing.drop,
    ],
    "Ship and serve them": [editions.pack, editions.book, serving.serve, serving.top_up],
    "Look after a bank": [farm.monitor, admin.doctor, reverify.reverify, admin.backup, admin.restore],
    "Run a farm of many machines": [
        farm.scheduler,
        farm.worker,
        farm.submit,
        admin.pause,
        admin.resume,
        admin.cancel,
        admin.drain,
        admin.block,
        admin.release,
        admin.alive,
    ],
    "Develop a game or a recipe": [games.tune, games.conform, games.gallery, games.compile_],
}
"""Every command, under the heading that it has in `--help` and in docs/commands.md."""


def _name_of(command: Callable[..., None]) -> str:
    return command.__name__.rstrip("_").replace("_", "-")


_COMMANDS = {_name_of(command): command for group in _GROUPS.values() for command in group}


class _GroupedHelp(TyperGroup):
    """Lists the commands under their headings. Typer does that only through Rich, which is slow to import."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, _COMMANDS))
        for heading, group in _GROUPS.items():
            commands = {name: self.commands[name] for name in map(_name_of, group)}
            rows = [(name.ljust(width), one.get_short_help_str(limit=100)) for name, one in commands.items()]
            with formatter.section(heading):
                formatter.write_dl(rows)


def puzzlefarm(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version and exit.")] = False,
) -> None:
    """Make logic puzzles that nobody has to guess at.

    \b
    Example:
      puzzlefarm run seiche six-fish --count 1000
      puzzlefarm --version
    """
    if version or context.invoked_subcommand is None:
        print(f"puzzlefarm {__version__}" if version else context.get_help())
        raise typer.Exit


def _quiet_on_closed_pipe(command: Callable[..., None]) -> Callable[..., None]:
    """Exit with 141 when the output's pipe is closed. Typer would exit with 1, which here means "no"."""

    @wraps(command)
    def guarded(**options: Any) -> None:
        try:
            command(**options)
            sys.stdout.flush()
        except BrokenPipeError:
            raise typer.Exit(_PIPE_CLOSED) from None

    return guarded


def make_app(names: Iterable[str] = _COMMANDS) -> typer.Typer:
    """Build the Typer app with the named commands, which by default are all of them."""
    app = typer.Typer(
        cls=_GroupedHelp,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback(invoke_without_command=True)(puzzlefarm)
    for name in names:
        app.command(name)(_quiet_on_closed_pipe(_COMMANDS[name]))
    return app


def exit_status_of(arguments: Sequence[str]) -> int:
    """Run a command line, log any error that ends it, and return its exit status."""
    logs.write_to_stderr()
    # Register only the named command. Typer takes longer to set up all of them than some take to run.
    named = [name for name in arguments[:1] if name in _COMMANDS]
    app = make_app(named or _COMMANDS)
    try:
        return int(app(list(arguments), prog_name="puzzlefarm", standalone_mode=False) or 0)
    except BaseException as error:
        # Ctrl-C inside a compiler or a driver comes out as all kinds of errors.
        if interrupts.was_interrupted():
            return interrupts.EXIT_STATUS
        if isinstance(error, PuzzlefarmError):
            return _fail(str(error), error.exit_status)
        if isinstance(error, typer.TyperException):
            path = getattr(getattr(error, "ctx", None), "command_path", "puzzlefarm")
            return _fail(f"{error.format_message()}\nSee `{path} --help`.")
        if isinstance(error, OSError):
            return _fail(f"{error.strerror}{f': {error.filename}' if error.filename else ''}.")
        if not isinstance(error, Exception) or os.environ.get("PUZZLEFARM_TRACEBACK"):
            raise
        frame = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{error!r} in {frame.name}, at {frame.filename}:{frame.lineno}"
        return _fail(f"{cause}.\nThis is a fault in that code. PUZZLEFARM_TRACEBACK=1 shows more.")


def _fail(message: str, status: int = _BAD_USAGE) -> int:
    logs.log.critical("%s", without_passwords(message))
    return status


def main() -> None:
    """Run the command line in `sys.argv`, and end the process."""
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    # At its default threshold the collector takes a tenth of the start-up, and more of a worker's time.
    gc.set_threshold(50_000)
    interrupts.install()
    # These variables would override our Celery configuration, and are meant for some other program.
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]
    status = exit_status_of(sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    # Nothing is left to save, and an orderly teardown of numba and Celery takes long or never ends.
    os._exit(status)
