"""Runs `puzzlefarm top-up` for `scheduler` and `serve`, whenever something is due.

It runs as a process of its own. Making puzzles takes seconds, and a game's code may crash, but a scheduler
must keep making rounds and a server must keep answering.
"""

import os
import subprocess
import sys
import time
from collections.abc import Hashable

from puzzlefarm.errors import AnswerIsNo
from puzzlefarm.settings import Settings
from puzzlefarm_cli.output.logs import log
from puzzlefarm_publishing.top_up.run import due_work
from puzzlefarm_storage.bank import Bank

_SECONDS_AFTER_A_SHORTFALL = 3600
_SECONDS_AFTER_A_FAULT = 30


class TopUps:
    """Starts one top-up at a time. Work that is left undone is tried again after a pause, or on a change."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._process: subprocess.Popen[bytes] | None = None
        self._attempted: list[Hashable] = []
        self._retry_at = 0.0

    def poll(self, bank: Bank) -> None:
        """Start a top-up if one is due and none is running. This returns at once, so call it often."""
        if self._process:
            status = self._process.poll()
            if status is None:
                return
            if status < 0:
                log.error("The top-up was ended by signal %d. It will be tried again.", -status)
            is_shortfall = status == AnswerIsNo.exit_status
            pause = _SECONDS_AFTER_A_SHORTFALL if is_shortfall else _SECONDS_AFTER_A_FAULT
            self._process, self._retry_at = None, time.monotonic() + pause
        due = due_work(bank, self._settings)
        if due and (due != self._attempted or time.monotonic() >= self._retry_at):
            # A password in a URL would show in the list of processes if it were an argument.
            variables = {"PUZZLEFARM_DB": self._settings.db, "PUZZLEFARM_BROKER": self._settings.broker}
            command = [sys.executable, "-P", "-m", "puzzlefarm_cli", "top-up", "--log"]
            self._process = subprocess.Popen(command, env=os.environ | variables, stdin=subprocess.DEVNULL)
        self._attempted = due

    def __enter__(self) -> "TopUps":
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            self._process.terminate()
            self._process.wait()
