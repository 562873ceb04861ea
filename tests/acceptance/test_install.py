"""The README's job, from a copy that is installed outside the checkout. It needs the package index."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.servers import program
from tests.shell import ROOT


def call(*arguments, **options):
    done = subprocess.run(arguments, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_the_readmes_job(tmp_path, source):
    uv, git = shutil.which("uv", path=ROOT / ".tools/bin") or program("uv"), program("git")
    if source == "wheel":
        call(uv, "build", "--wheel", "--out-dir", tmp_path, ROOT)
        (requirement,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        call(git, "clone", ROOT, tmp_path / "clone")
        requirement = f"puzzlefarm @ git+file://{tmp_path}/clone"
    else:
        pytest.skip("this is not a git checkout")
    (tmp_path / "locked.txt").write_text(
        call(uv, "export", "--frozen", "--no-hashes", "--no-emit-project", cwd=ROOT)
    )
    call(uv, "venv", "--python", sys.executable, "venv", cwd=tmp_path)
    call(uv, "pip", "install", "--python", "venv", "--constraint", "locked.txt", requirement, cwd=tmp_path)

    job = [tmp_path / "venv/bin/puzzlefarm", "run", "seiche", "six-fish", "--count", "1000", "--json"]
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    report = json.loads(call(*job, cwd=tmp_path, env=env | {"PUZZLEFARM_CACHE": str(tmp_path / "cache")}))
    assert (report["state"], report["outcomes"]["accepted"]) == ("done", 1000)
