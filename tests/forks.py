"""Commands in processes that are forked from a warm one, which spares each a second or two of imports."""

import multiprocessing
import os
import re
import subprocess
import sys
from pathlib import Path

from puzzlefarm_cli.main import main
from tests.servers import wait_until

_READ_LATE = re.compile("PYTHONPATH|PYTEST_.*|SUMS_FAULTS|PUZZLEFARM_(?!CACHE).*")
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.warmth"])


def can_fork(env):
    """Not if a variable differs that Python, numba or the cache has already read."""
    changed = {name for name in env.keys() | os.environ.keys() if env.get(name) != os.environ.get(name)}
    return all(map(_READ_LATE.fullmatch, changed)) and not Path(env["PYTHONPATH"], "puzzlefarm").exists()


class Fork:
    """As much of `subprocess.Popen` as the tests use, for a command at the head of a process group."""

    def __init__(self, arguments, folder, env, out, err):
        self.args = list(map(str, arguments))
        self._process = _CONTEXT.Process(target=_command, args=(self.args, folder, env, out, err))
        self._process.start()
        self.pid, self.kill, self.terminate = self._process.pid, self._process.kill, self._process.terminate
        wait_until(self._leads_a_group, pause=0.002)

    def _leads_a_group(self):
        try:
            return os.getpgid(self.pid) == self.pid
        except ProcessLookupError:
            return True

    def poll(self):
        return self._process.exitcode

    returncode = property(poll)

    def wait(self, seconds=None):
        self._process.join(seconds)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self.args, seconds)


def _command(arguments, folder, env, out, err):
    os.setsid()
    for number, file in enumerate((out, err), 1):
        with file.open("wb") as stream:
            os.dup2(stream.fileno(), number)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    # The tests' own folders are left out, as an installed command does not see them.
    root = Path(__file__).parent.parent
    libraries = [one for one in sys.path if one and not Path(one).is_relative_to(root / "tests")]
    sys.path[:], sys.argv[:] = [*filter(None, [env["PYTHONPATH"]]), *libraries], arguments
    main()
