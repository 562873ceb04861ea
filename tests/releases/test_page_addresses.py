"""The addresses of the monitor's pages keep their parameters, since people bookmark and share them."""

import re
import socket
from unittest.mock import patch
from urllib.parse import urlencode

import pytest

from puzzlefarm.settings import Settings
from puzzlefarm_monitoring.server import make_site, serve_in_background
from puzzlefarm_storage.schema import open_bank
from tests.releases.banks import FOLDER
from tests.releases.frozen import load, rows_in
from tests.web import TOKENS, WRITE, Caller

BANK = FOLDER / "bank-0004.sqlite"
ROWS = rows_in(BANK)
LEVEL = [row["id"] for row in ROWS["slots"] if row["collection"] == "main" and not row["retired_at"]][-1]
OTHER = "seiche:six-fish:22222E:6c441f"
HITS = ROWS["rechecks"][-1]["reverification"]


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    file = load(BANK, tmp_path_factory.mktemp("page") / "bank.db")
    with open_bank(file) as bank, socket.create_server(("127.0.0.1", 0)) as listener:
        with patch.dict("os.environ", TOKENS):
            server, thread = serve_in_background(make_site(lambda: bank, Settings()), listener)
        yield Caller(listener.getsockname()[1], WRITE)
        server.should_exit = True
        thread.join()


def shown(editor, path, query):
    """The status of a page, and the puzzles that it links to."""
    reply = editor.get(f"{path}?{urlencode(query)}")
    return reply.status, re.findall(r"puzzles/(\w{20})", reply.body.decode())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "query"),
    [
        ("/", {"recipe": "sudoku", "where": "symmetry=mirror"}),
        ("/", {"state": "quarantined", "order": "hardest"}),
        ("/", {"min": 40, "max": 70}),
        ("/", {"after": "0_5"}),
        ("/", {"before": "0_35"}),
        ("/collection", {"name": "main", "chapter": "Lessons"}),
        ("/collection", {"name": "main", "from": 2, "to": 4}),
        ("/collection", {"name": "main", "show": "faults"}),
        ("/reverification", {"id": HITS}),
        ("/edit", {"action": "veto", "id": LEVEL}),
        ("/edit", {"action": "freeze", "name": "main", "place": 4}),
        ("/edit", {"action": "replace", "name": "main", "place": 6, "with": OTHER}),
    ],
)
def test_each_parameter_changes_the_page(editor, path, query):
    whole = shown(editor, path, query)
    assert whole[0] == 200
    for name in query:
        assert shown(editor, path, {key: query[key] for key in query if key != name}) != whole, name


@pytest.mark.parametrize(
    ("path", "query"), [("/collection", {"name": "main"}), ("/reverification", {"id": HITS})]
)
def test_a_list_takes_the_number_of_a_page(editor, path, query):
    assert [shown(editor, path, query | {"page": page})[0] for page in ("1", "first")] == [200, 400]


@pytest.mark.slow
@pytest.mark.parametrize("view", ["", "/play", "/hint", "/steps", "/solution"])
def test_a_puzzle_has_its_page_and_its_views(editor, view):
    assert editor.get(f"/puzzles/{LEVEL}{view}").status == 200
