"""Runs a top-up's calls in child processes, so that a game which crashes or hangs stops no other game."""

import faulthandler
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import Concatenate

from puzzlefarm.engine.processes import start_pool_child
from puzzlefarm.errors import AnswerIsNo
from puzzlefarm.settings import Settings
from puzzlefarm_cli.output import logs
from puzzlefarm_storage.bank import Bank, P, ResultT

_SEED_TIMEOUTS_A_CALL = 10
"""A call may have to compile its game, and then make the puzzles of many dates."""


class ChildCaller:
    """A `BankCaller` that starts a fresh process for each call, as one with threads cannot safely fork."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def call(
        self, function: Callable[Concatenate[Bank, P], ResultT], *args: P.args, **kwargs: P.kwargs
    ) -> ResultT:
        """Raise `AnswerIsNo` if the process dies or runs out of time."""
        seconds = _SEED_TIMEOUTS_A_CALL * self._settings.seed_timeout
        spawn = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(1, spawn, _start_child, (self._settings, os.getpid(), seconds)) as child:
            try:
                return child.submit(_call, self._settings.db, function, *args, **kwargs).result()
            except BrokenProcessPool:
                raise AnswerIsNo(
                    f"Making its puzzles killed the process, or took over {seconds:g} s. Look for a "
                    "traceback in the top-up's log, or raise seed_timeout if the game is only slow."
                ) from None
            except KeyboardInterrupt:
                # The pool would wait for its child, which ignores Ctrl-C. Other children are forked.
                for process in multiprocessing.active_children():
                    if isinstance(process, spawn.Process):
                        process.kill()
                raise


def _start_child(settings: Settings, parent: int, seconds: float) -> None:
    start_pool_child(parent)
    logs.write_to_stderr(settings.log_format)
    # This watchdog does not need the GIL, so it also ends compiled code that never returns.
    faulthandler.enable()
    faulthandler.dump_traceback_later(seconds, exit=True)


def _call(
    db: str, function: Callable[Concatenate[Bank, P], ResultT], /, *args: P.args, **kwargs: P.kwargs
) -> ResultT:
    with Bank(db) as bank:
        return function(bank, *args, **kwargs)
