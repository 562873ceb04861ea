"""Runs `puzzlefarm` as a user does, in a process and a folder of its own."""

import json
import os
import signal
import subprocess
import sys
import urllib.request
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.forks import Fork, can_fork
from tests.servers import free_port, wait_until

ROOT = Path(__file__).parent.parent
PLUGINS = ROOT / "tests/plugins"
GAMES = sorted(path.parent.name for path in ROOT.glob("puzzlefarm/games/*/recipes.toml"))
CALM_JOB = "seiche six-fish --count 2000"
COMMAND = Path(sys.executable).with_name("puzzlefarm")


@dataclass
class Result:
    status: int
    out: str
    err: str

    def json(self):
        return json.loads(self.out)

    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def expect(self, status):
        assert status is None or self.status == status, f"exit status {self.status}\n{self.err}"
        return self


class Started:
    """A command in the background, at the head of a process group."""

    def __init__(self, arguments, folder, env, name, warm=False):
        self._out, self._err = folder / f"{name}.out", folder / f"{name}.err"
        with self._out.open("wb") as out, self._err.open("wb") as err:
            if warm:
                self.process = Fork(arguments, folder, env, self._out, self._err)
            else:
                streams = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": err}
                self.process = subprocess.Popen(
                    arguments, cwd=folder, env=env, start_new_session=True, **streams
                )
        self.pid = self.process.pid

    @property
    def err(self):
        return self._err.read_text()

    def children(self):
        return [child for child in psutil.Process(self.pid).children() if is_running(child)]

    def signal_group(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.pid, number)

    def finish(self, status=0, seconds=120):
        self.process.wait(seconds)
        return Result(self.process.returncode, self._out.read_text(), self.err).expect(status)

    def kill(self):
        if self.process.poll() is None:
            self.signal_group(signal.SIGKILL)
            self.process.wait()


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Shell:
    def __init__(self, folder, command=None, **variables):
        """With a `command`, each line starts that program afresh. Without, it is forked where it can be."""
        folder.mkdir(exist_ok=True)
        self.folder, self.command = folder, command
        self.env = {**os.environ, "PYTHONPATH": str(PLUGINS), **variables}
        self.started = []

    def start(self, line, *more, prefix=(), **variables):
        """`line` is split at spaces, and `more` are further arguments as they are."""
        arguments = [*prefix, self.command or COMMAND, *line.split(), *map(str, more)]
        env = self.env | variables
        warm = not (prefix or self.command) and can_fork(env)
        self.started.append(Started(arguments, self.folder, env, len(self.started), warm))
        return self.started[-1]

    def run(self, line, *more, status=0, **variables):
        return self.start(line, *more, **variables).finish(status)

    def monitor(self, db):
        """The port of a monitor that answers."""
        port = free_port()
        self.start("monitor --port", port, "--db", db)
        wait_until(lambda: fetch(port, "/healthz")[0] == 200)
        return port

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for started in self.started:
            started.kill()


def fetch(port, path):
    """The status and the text of a page on this machine. The status is None while nothing listens."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(f"http://127.0.0.1:{port}{path}", timeout=30) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()
    except OSError:
        return None, ""


def counts_of(report):
    """The part of a job's report that is the same on any farm."""
    return {key: value for key, value in report.items() if key not in ("job", "cpu_seconds")}
