import errno
import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from puzzlefarm.files.drafts import draft_beside
from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm

# The real command, stopped once it has copied some rows, so that the test chooses when it dies.
BACKUP = """
import os, signal, sys
from puzzlefarm_cli.main import exit_status_of
from puzzlefarm_storage import backups

def insert_and_stop(session, table, *rows, insert=backups.insert_rows):
    insert(session, table, *rows)
    if table.name == "puzzles":
        os.kill(os.getpid(), signal.SIGSTOP)

backups.insert_rows = insert_and_stop
{patch}
sys.exit(exit_status_of(["backup", "out/monday.bank"]))
"""
AS_FIRST_RELEASED = """
import contextlib, pathlib, tempfile

@contextlib.contextmanager
def draft_beside(file):
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".puzzlefarm-") as folder:
        yield pathlib.Path(folder, file.name)
        pathlib.Path(folder, file.name).replace(file)

backups.draft_beside = draft_beside
"""


def write(file):
    with draft_beside(file) as draft:
        draft.write_text("whole")


def hidden_in(folder):
    return sorted(folder.glob(".*"))


def aged(folder):
    os.utime(folder, (0, 0))
    return folder


def old_folder(parent):
    return Path(tempfile.mkdtemp(dir=parent, prefix=".puzzlefarm-"))


@pytest.mark.slow
@pytest.mark.parametrize("patch", ["", AS_FIRST_RELEASED], ids=["today", "0.1.0"])
def test_the_draft_of_a_backup_is_removed_once_its_writer_is_killed(cli, tmp_path, patch):
    with open_bank(tmp_path / "puzzlefarm.db", create=True) as bank:
        HandFarm(bank).run(count=5)
    out = tmp_path / "out"
    out.mkdir()
    with subprocess.Popen([sys.executable, "-c", BACKUP.format(patch=patch)]) as writer:
        try:
            assert os.WIFSTOPPED(os.waitpid(writer.pid, os.WUNTRACED)[1])
            (draft,) = hidden_in(out)
            files = sorted(aged(draft).rglob("*"))
            cli("backup out/tuesday.bank")
            assert sorted(draft.rglob("*")) == files != []
        finally:
            writer.send_signal(signal.SIGKILL)
    os.utime(draft)
    cli("backup out/wednesday.bank")
    assert sorted(path.name for path in out.iterdir()) == ["tuesday.bank", "wednesday.bank"]


def test_two_drafts_of_one_process_leave_each_other_alone(tmp_path):
    with draft_beside(tmp_path / "first") as draft:
        draft.write_text("whole")
        write(tmp_path / "puzzlefarm-draft.lock")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {
        "first": "whole",
        "puzzlefarm-draft.lock": "whole",
    }


@pytest.mark.filterwarnings("ignore:.*flock")
@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS])
def test_a_file_system_without_locks_can_be_written_to(monkeypatch, tmp_path, code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr("fcntl.flock", refuse)
    with draft_beside(tmp_path / "first") as draft:
        draft.write_text("whole")
        write(tmp_path / "second")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["whole", "whole"]


def test_a_failed_write_leaves_the_file_as_it_was(tmp_path):
    write(tmp_path / "file")
    with pytest.raises(FileNotFoundError), draft_beside(tmp_path / "file"):
        pass
    assert [file.read_text() for file in tmp_path.iterdir()] == ["whole"]


def test_an_empty_folder_of_the_first_release_is_removed_only_when_it_is_old(tmp_path):
    recent = old_folder(tmp_path)
    aged(old_folder(tmp_path))
    write(tmp_path / "file")
    assert hidden_in(tmp_path) == [recent]


def test_what_only_looks_like_a_draft_is_kept(tmp_path):
    (old_folder(tmp_path) / "notes.txt").write_text("mine")
    with open_bank(old_folder(tmp_path) / "monday.bank", create=True) as bank:
        HandFarm(bank).run(count=1)
    with closing(sqlite3.connect(old_folder(tmp_path) / "other.db")) as other:
        other.execute("CREATE TABLE games (name)")
    (tmp_path / ".puzzlefarm-settings").write_text("mine")
    (tmp_path / ".puzzlefarm-archives").mkdir(0o755)
    (tmp_path / "elsewhere/puzzlefarm-draft").mkdir(parents=True)
    (tmp_path / ".puzzlefarm-shortcut").symlink_to("elsewhere")
    with open_bank(old_folder(tmp_path) / "in-use.db", create=True):
        before = {aged(path) for path in tmp_path.rglob("*")}
        write(tmp_path / "file")
        assert set(tmp_path.rglob("*")) == {*before, tmp_path / "file"}
