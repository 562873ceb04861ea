"""Replays the Dockerfile without a container engine, with a folder in place of the image's file system.

The steps are read from the Dockerfile itself, and one that is not understood here fails the test. This
machine's Python stands in for the base image's.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from docker.utils.build import exclude_paths

from puzzlefarm.kit.cache import cache_root
from tests.servers import program
from tests.shell import ROOT, Shell

# These would change the machine that runs the tests.
_SYSTEM_COMMANDS = ("apt-get ", "useradd ")


def call(*arguments, **options):
    done = subprocess.run(arguments, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def uv():
    return shutil.which("uv", path=ROOT / ".tools/bin") or program("uv")


def build_image(folder):
    """Gives a shell in the image's working folder, with the image's environment and nothing of the tests'."""
    build = _Build(folder)
    for line in (ROOT / "Dockerfile").read_text().replace("\\\n", " ").splitlines():
        if line.strip() and not line.lstrip().startswith("#"):
            build.replay(*line.split(maxsplit=1))
    shell = Shell(build.workdir, command=shutil.which("puzzlefarm", path=build.env["PATH"]))
    shell.env = build.env | {"HOME": str(build.workdir)}
    assert Path(shell.command).is_relative_to(folder)
    return shell


class _Build:
    def __init__(self, folder):
        self._folder = folder
        self._root = folder / "root"
        self._context = folder / "context"
        self._stage = None
        _copy_context(self._context)

    def replay(self, instruction, text):
        match instruction:
            case "FROM":
                self._begin_stage(text.partition(" AS ")[2] or "last")
            case "ENV":
                for name, value in (pair.split("=", 1) for pair in text.split()):
                    value = f"{self._root}{value}" if value.startswith("/") else value
                    self.env[name] = re.sub(r"\$(\w+)", lambda found: self.env[found[1]], value)
            case "WORKDIR":
                self.workdir = self._inside(text)
                self.workdir.mkdir(parents=True, exist_ok=True)
            case "COPY":
                self._copy(*text.split())
            case "RUN":
                if not text.startswith(_SYSTEM_COMMANDS):
                    self._run(text)
            case "USER" | "CMD":
                pass
            case _:
                raise AssertionError(f"tests/image.py cannot replay {instruction} {text}")

    def _begin_stage(self, name):
        # A virtual environment works only at the path where it was made, so every stage is built in the
        # same folder. The one before is moved away, and only what is copied from it comes back.
        if self._stage:
            self._root.rename(self._folder / f"stage-{self._stage}")
        self._stage, self.workdir = name, self._root
        base = self._root / "usr/local"
        call(uv(), "venv", "--seed", "--no-project", "--python", sys.executable, base)
        # The tests' kernel cache spares compiling every game again. `test_install.py` begins with none.
        self.env = {"PATH": f"{base}/bin:{os.defpath}", "PUZZLEFARM_CACHE": str(cache_root())}

    def _inside(self, path):
        return self._root / path.lstrip("/") if path.startswith("/") else self.workdir / path

    def _copy(self, *words):
        *sources, target = words
        origin = self._context
        if sources[0].startswith("--from="):
            origin = self._folder / f"stage-{sources.pop(0).removeprefix('--from=')}"
        for source in (origin / name.lstrip("/") for name in sources):
            if source.is_dir():
                # Hard links spare copying the hundreds of megabytes of an earlier stage.
                copy = shutil.copy2 if origin == self._context else os.link
                place = self._inside(target)
                shutil.copytree(source, place, symlinks=True, copy_function=copy, dirs_exist_ok=True)
            else:
                shutil.copy2(source, self._inside(target))

    def _run(self, command):
        # The machine's own variables say how to reach the package index. Those for Python would let the
        # checkout in.
        outside = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        outside.pop("VIRTUAL_ENV", None)
        call("sh", "-c", command, cwd=self.workdir, env=outside | self.env | {"UV_PYTHON": sys.executable})


def _copy_context(context):
    """Copy the files that Docker would send to a build, by its own reading of .dockerignore."""
    lines = map(str.strip, (ROOT / ".dockerignore").read_text().splitlines())
    for name in exclude_paths(str(ROOT), [line for line in lines if line and not line.startswith("#")]):
        if (ROOT / name).is_file():
            (context / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, context / name)
