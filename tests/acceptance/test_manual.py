"""The manual is true: its first examples run, its links lead somewhere, and its gallery is today's."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

import pytest

from puzzlefarm.settings import Settings
from tests.servers import free_port, wait_until
from tests.shell import COMMAND, ROOT, Started, fetch

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# These set up an environment, which is test_install.py's subject.
SETTING_UP = ("make ", "pip ", "source ")
TERMINAL = {"TERM": "dumb", "NO_COLOR": "1", "COLUMNS": "200"}
SERVICE = f"http://127.0.0.1:{Settings().serve_port}"


@dataclass
class Example:
    """A shell line, with the exit status that its page promises and the lines of output that it shows."""

    line: str
    shown: list[str] = field(default_factory=list)

    @property
    def status(self):
        return int(self.line.partition("# exits ")[2] or 0)

    def expect(self, output):
        """The page may leave lines out, and "…" stands for any part of one."""
        lines = iter(output.splitlines())
        for shown in self.shown:
            pattern = ".*".join(map(re.escape, shown.split("…")))
            assert any(re.fullmatch(pattern, line) for line in lines), f"{shown} is not in:\n{output}"


def examples_in(page):
    examples = []
    for language, text in BLOCK.findall(page.read_text()):
        if language == "python":
            examples.append(Example(shlex.join([sys.executable, "-c", text])))
        elif language == "sh":
            examples += [Example(line) for line in text.splitlines() if not line.startswith(SETTING_UP)]
        elif language == "console":
            for line in text.splitlines():
                if line.startswith("$ "):
                    examples.append(Example(line.removeprefix("$ ")))
                else:
                    examples[-1].shown.append(line)
    assert examples, page
    return examples


def follow(page, folder):
    """A server that the page starts listens on a free port, and answers the page's later `curl` lines."""
    port = free_port()
    env = os.environ | TERMINAL | {"PUZZLEFARM_SERVE_PORT": str(port)}
    env["PATH"] = f"{COMMAND.parent}{os.pathsep}{env['PATH']}"
    with ExitStack() as servers:
        for example in examples_in(page):
            if example.line.startswith("puzzlefarm serve "):
                servers.enter_context(serving(example.line, folder, env, port))
            elif example.line.startswith("curl "):
                status, text = fetch(port, example.line.removeprefix(f"curl {SERVICE}"))
                assert status == 200, text
                example.expect(text)
            else:
                run(example, folder, env)


def run(example, folder, env):
    command = ["bash", "-o", "pipefail", "-c", example.line]
    if example.shown:
        # A page shows what a terminal gets, where boards are drawn.
        command = ["script", "--quiet", "--return", "--command", shlex.join(command), os.devnull]
    done = subprocess.run(
        command, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert done.returncode == example.status, f"{example.line}\n{done.stdout}{done.stderr}"
    assert example.status == 0 or done.stdout, f"{example.line} failed with no report\n{done.stderr}"
    example.expect(done.stdout)


@contextmanager
def serving(line, folder, env, port):
    server = Started(shlex.split(line, comments=True), folder, env, "serve")
    try:
        wait_until(lambda: fetch(port, "/healthz")[0] or server.process.poll() is not None)
        assert server.process.poll() is None, server.err
        yield
        server.process.terminate()
        server.finish()
    finally:
        server.kill()


def test_the_readme_and_then_the_quick_start_run_as_they_are_written(tmp_path):
    for page in (ROOT / "README.md", DOCS / "quick-start.md"):
        follow(page, tmp_path)
    assert len((tmp_path / "ponds.csv").read_text().splitlines()) == 1 + 500
    assert (tmp_path / "dailies.pdf").read_bytes().startswith(b"%PDF")


def test_the_guide_to_rare_puzzles_runs_as_it_is_written(tmp_path):
    page = DOCS / "find-rare-puzzles.md"
    (tmp_path / "puzzlefarm.toml").write_text(dict(BLOCK.findall(page.read_text()))["toml"])
    follow(page, tmp_path)
    assert (tmp_path / "rare.db").exists()


def prose_of(page):
    return BLOCK.sub("", page.read_text())


def links_in(page):
    """The file and the anchor of each relative link."""
    for target in re.findall(r"\]\((?!\w+://)([^)]+)\)", prose_of(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors_in(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading_that_exist():
    broken = [
        f"{page.name}: {file.name}#{anchor}"
        for page in PAGES
        for file, anchor in links_in(page)
        if not file.exists() or (anchor and anchor not in anchors_in(file))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    assert set(PAGES[1:]) <= {file for file, _ in links_in(ROOT / "README.md")}


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_the_gallery_is_what_the_command_makes_whatever_the_settings(shell):
    (shell.folder / "puzzlefarm.toml").write_text("[rules.seiche]\nmax_rings = 7")
    # With a cold cache this compiles every game.
    shell.start("gallery --out gallery", PYTHONPATH="").finish(seconds=280)
    made, committed = files_in(shell.folder / "gallery"), files_in(DOCS / "gallery")
    stale = [name for name in made | committed if made.get(name) != committed.get(name)]
    assert stale == [], "Run: puzzlefarm gallery --out docs/gallery"


@pytest.mark.parametrize("name", ["README.md", "sums.svg"])
def test_a_gallery_replaces_its_own_files_and_no_others(cli, tmp_path, name):
    (tmp_path / name).write_text("Mine")
    assert f"{name} exists" in cli("gallery sums --out .", status=2).err
    assert files_in(tmp_path) == {name: b"Mine"}
    for _ in range(2):
        assert cli("gallery sums --out new --json").json() == {"files": ["new/README.md", "new/sums.svg"]}


def test_the_architecture_page_names_real_files_and_every_package():
    page = (ROOT / "docs/architecture.md").read_text()

    def found(name):
        top, _, rest = name.partition("/")
        return next(path for path in (ROOT / top / f"puzzlefarm_{top}" / rest, ROOT / name) if path.exists())

    for name in re.findall(r"`([a-z]+/[\w/.]*)`", page):
        assert found(name)
    listed, top = set(), ""
    for indent, folder in re.findall(r"^( *)(\w+/) ", page.split("## The tree")[1], re.MULTILINE):
        top = top if indent else folder
        listed.add(found(top + folder if indent else top))
    packages = [ROOT / "puzzlefarm", *ROOT.glob("*/puzzlefarm_*")]
    inner = {file.parent for package in packages for file in package.glob("*/*.py")}
    assert listed == {*packages, *inner}
