"""The editor's pages in a real Chromium: puzzles, lists of boards, the sign-in and edits."""

import re
from datetime import timedelta
from http.client import HTTPConnection
from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect

from puzzlefarm.catalog import load_game
from puzzlefarm.engine.dedupe import traits_from_json
from puzzlefarm.records import json_text
from puzzlefarm_storage.queries.collections import read_collection
from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm
from tests.publishing.studio import Studio, chapter
from tests.shell import fetch

TOKEN, READ_TOKEN = "an-editors-token-0123", "a-readers-token-45678"
NAME = 'a/b <img src=x onerror="alert(1)">&amp;'


class Site:
    """A monitor of a bank that has a ladder, a calendar of two recipes, and stock."""

    def __init__(self, shell, bank, **tokens):
        self.bank, self.farm, self.studio = bank, HandFarm(bank), Studio(bank)
        self.farm.run(count=40)
        self.levels = self.studio.ladder(chapter("First", 20), chapter(NAME, 10), name=NAME)
        self.days = self.studio.daily("plenty", "plenty+top=99", first=-2, days=40)
        shell.env |= tokens
        self.port = shell.monitor("sqlite:///puzzlefarm.db")
        self.url = f"http://127.0.0.1:{self.port}/"

    def request(self, method, path, form=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=30)
        body = form if isinstance(form, bytes | None) else urlencode(form)
        connection.request(method, path, body, {key.replace("_", "-"): one for key, one in headers.items()})
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers

    def ids(self):
        return [record["id"] for record in self.studio.records(NAME)]


@pytest.fixture
def sqlite_bank(shell):
    with open_bank(shell.folder / "puzzlefarm.db", create=True) as bank:
        yield bank


@pytest.fixture
def site(shell, sqlite_bank):
    return Site(shell, sqlite_bank)


@pytest.fixture
def locked(shell, sqlite_bank):
    return Site(shell, sqlite_bank, PUZZLEFARM_TOKEN=TOKEN, PUZZLEFARM_READ_TOKEN=READ_TOKEN)


def shown_ids(page):
    return page.locator(".puzzle").evaluate_all("cards => cards.map(card => card.dataset.id)")


def follow(page, link):
    with page.expect_navigation():
        (page.get_by_role("link", name=link).first if isinstance(link, str) else link).click()


def sign_in(page, token):
    page.fill("[name=token]", token)
    follow(page, page.get_by_role("button", name="Sign in"))
    page.faults[:] = [fault for fault in page.faults if not re.search("status of 40[13]", str(fault))]


def test_every_level_date_and_card_leads_to_its_puzzle(page, site):
    page.goto(site.url)
    follow(page, page.locator(".column").nth(23))
    expect(page.locator("#about")).to_contain_text(site.levels[23]["id"])
    expect(page.locator("#about")).to_contain_text(site.levels[23]["share"])
    expect(page.locator("#uses")).to_contain_text(f"{NAME}, level 24")
    follow(page, "level 25")
    assert page.url == f"{site.url}puzzles/{site.levels[24]['id']}"
    assert page.locator("main img, a[href*='edit?']").count() == 0

    page.goto(site.url)
    follow(page, page.locator(".date").nth(2))
    assert shown_ids(page) == [one["id"] for one in site.days[4:6]]
    follow(page, page.locator(".puzzle a").last)
    expect(page.locator("h2")).to_have_text("sums plenty+top=99")

    page.goto(site.url)
    newest = site.farm.export()[-1]
    expect(page.locator(".puzzle").first).to_contain_text(newest["id"])
    follow(page, page.locator(".puzzle a").first)
    expect(page.locator("#uses")).to_contain_text("It is live in stock. It is not vetoed.")
    page.goto(f"{site.url}puzzles/{newest['share']}")
    expect(page.locator("#about")).to_contain_text(newest["id"])


def test_a_chapter_next_week_and_all_that_a_reverification_hit_are_lists_of_boards(page, site):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(site.url)
    follow(page, page.locator(".chapters a").last)
    assert shown_ids(page) == site.ids()[20:]
    follow(page, page.get_by_role("link", name="All", exact=True))
    follow(page, "Next")
    assert shown_ids(page) == site.ids()[24:]
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    page.goto(f"{site.url}collection?name=daily")
    expect(page.locator(".puzzle h3").first).to_contain_text(f"{site.studio.today} today")
    follow(page, "Next week")
    monday = site.studio.today + timedelta(7 - site.studio.today.weekday())
    assert shown_ids(page) == [one["id"] for one in site.days if one["date"] >= str(monday)][:14]

    site.farm.reverify(max_total=2_200_000)
    hit = [one["id"] for one in site.levels if one["solution"]["total"] > 2_200_000]
    page.goto(site.url)
    follow(page, page.locator("#summary li", has_text="ladder").get_by_role("link"))
    assert shown_ids(page) == hit != []
    page.goto(site.url)
    follow(page, "See what it hit")
    everything = [*site.levels, *site.days, *site.farm.export(state="quarantined")]
    assert set(shown_ids(page)) == {one["id"] for one in everything if one["solution"]["total"] > 2_200_000}
    page.goto(f"{site.url}puzzles/{hit[0]}")
    expect(page.locator(".quarantine").first).to_contain_text("too-large")
    expect(page.locator("#history")).to_contain_text("too-large")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.slow
def test_a_lookalike_is_drawn_beside_its_rival(page, shell, sqlite_bank):
    farm, studio = HandFarm(sqlite_bank, range_seeds=200), Studio(sqlite_bank, "seiche")
    farm.run("seiche", "six-fish", count=100)
    studio.daily("five-fish", days=60)
    farm.reverify("seiche", alike_share=0.3)
    url, game = f"http://127.0.0.1:{shell.monitor('sqlite:///puzzlefarm.db')}/puzzles/", studio.game
    for records in (studio.records("daily"), farm.export() + farm.export(state="quarantined")):
        by_id = {record["id"]: record for record in records}
        page.goto(url + next(id_ for id_ in by_id if "quarantine" in by_id[id_]))
        pond, rival = map(by_id.get, shown_ids(page))
        assert "quarantine" not in rival
        other = np.frombuffer(bytearray(traits_of(rival)), np.uint8)[None]
        assert game.lookalikes().any_alike(traits_of(pond), other, game.about.rules(alike_share=0.3))
        follow(page, page.locator(".puzzle a"))
        expect(page.locator("#about")).to_contain_text("Other features")


def traits_of(record):
    game = load_game("seiche")
    return bytes.fromhex(traits_from_json(game, json_text(record["puzzle"]), json_text(record["solution"])))


def test_an_open_gallery_follows_the_bank_and_keeps_what_is_being_typed(page, site):
    page.goto(f"{site.url}?recipe=sums:plenty")
    expect(page.locator("[name=recipe] option:checked")).to_have_text("sums plenty")
    page.fill("[name=min]", "7")
    site.farm.run(count=41)
    site.farm.run(recipe="few", count=1)
    expect(page.locator(".puzzle").first).to_have_attribute(
        "data-id", site.farm.export(recipe="plenty")[-1]["id"]
    )
    expect(page.locator("[name=min]")).to_have_value("7")


def test_an_editor_signs_in_and_previews_and_makes_each_edit(page, locked):
    page.context.clear_cookies()
    before = locked.ids()
    page.goto(f"{locked.url}puzzles/{before[4]}")
    sign_in(page, "not-the-right-token-0")
    expect(page.get_by_role("alert")).to_be_visible()
    sign_in(page, READ_TOKEN)
    follow(page, "Veto…")
    sign_in(page, TOKEN)

    old, new = shown_ids(page)
    assert (old, locked.ids()) == (before[4], before)
    follow(page, page.locator("#confirm"))
    assert locked.ids() == [*before[:4], new, *before[5:]]
    follow(page, "Back")
    expect(page.locator("#vetoed")).to_be_visible()
    expect(page.locator("#history")).to_contain_text("level 5, as vetoed")
    follow(page, "Undo the veto…")
    follow(page, page.locator("#confirm"))
    follow(page, "Back")
    expect(page.locator("#uses")).to_contain_text("It is not vetoed")

    page.goto(f"{locked.url}puzzles/{before[9]}")
    follow(page, "Replace…")
    choices = shown_ids(page)
    assert len(set(choices) - set(before)) == 4
    follow(page, page.get_by_role("link", name="Choose…").nth(2))
    follow(page, page.locator("#confirm"))
    assert locked.ids()[9] == choices[2]

    follow(page, page.locator(".puzzle a").last)
    follow(page, "Freeze up to here…")
    expect(page.locator("#outcome")).to_contain_text("Frozen: 10 puzzles")
    assert read_collection(locked.bank, NAME).frozen == []
    follow(page, page.locator("#confirm"))
    assert len(read_collection(locked.bank, NAME).frozen) == 10

    page.goto(f"{locked.url}collection?{urlencode({'name': NAME})}")
    follow(page, "Lift the freeze…")
    follow(page, page.locator("#confirm"))
    assert read_collection(locked.bank, NAME).frozen == []
    follow(page, page.get_by_role("button", name="Sign out"))
    expect(page.locator("#sign-in")).to_be_visible()
    page.faults[:] = [fault for fault in page.faults if "401" not in str(fault)]


@pytest.mark.slow
def test_with_a_token_set_only_the_metrics_and_the_health_check_are_open(locked):
    puzzle = locked.levels[0]["id"]
    for path in ("/", "/result", f"/puzzles/{puzzle}", "/collection?name=daily", "/static/page.css", "/edit"):
        status, text = fetch(locked.port, path)
        assert (status, puzzle in text) == (401, False)
        as_reader = locked.request("GET", path, Authorization=f"Bearer {READ_TOKEN}")[0]
        assert as_reader == {"/edit": 403, "/result": 204}.get(path, 200)
    assert [fetch(locked.port, path)[0] for path in ("/metrics", "/healthz")] == [200, 200]


@pytest.mark.slow
def test_an_edit_needs_the_editors_session_its_form_key_and_the_preview_as_it_stands(locked, shell):
    before = locked.ids()
    path = f"/edit?action=veto&id={before[3]}"

    def cookie_for(token):
        cookie = locked.request("POST", "/", {"token": token})[2]["Set-Cookie"]
        assert "HttpOnly" in cookie
        assert token not in cookie
        return cookie.partition(";")[0]

    cookie = cookie_for(TOKEN)
    form = dict(
        re.findall(
            r'name="(form_key|preview)" value="([^"]+)"', locked.request("GET", path, Cookie=cookie)[1]
        )
    )
    for status, sent, headers in (
        (401, form, {}),
        (401, form, {"Cookie": cookie[:-2] + "é"}),
        (403, form, {"Cookie": cookie_for(READ_TOKEN)}),
        (403, form, {"Cookie": cookie_for(TOKEN)}),
        (403, {"preview": form["preview"]}, {"Cookie": cookie}),
        (403, form, {"Cookie": cookie, "Sec_Fetch_Site": "same-site"}),
        (200, form | {"preview": "of another day"}, {"Cookie": cookie}),
        (413, b"x" * 100_001, {"Cookie": cookie}),
    ):
        assert locked.request("POST", path, sent, **headers)[0] == status
    locked.request("GET", f"{path}&{urlencode(form)}", Cookie=cookie)
    assert locked.ids() == before
    assert "Done." in locked.request("POST", path, form, Cookie=cookie)[1]
    assert locked.ids()[3] != before[3]
    assert TOKEN not in shell.started[-1].err


@pytest.mark.slow
def test_without_a_token_nothing_can_be_edited_and_bad_addresses_are_explained(site):
    for method in ("GET", "POST"):
        status, text, _ = site.request(method, f"/edit?action=veto&id={site.levels[0]['id']}", {"token": ""})
        assert (status, "read-only" in text) == (403, True)
    for path, status in {
        f"/puzzles/{'0' * 20}": 404,
        "/puzzles/%00": 400,
        "/puzzles/sums:plenty:222222:%00aaaaa": 404,
        "/collection?name=dialy": 404,
        "/collection?name=daily&from=soon": 400,
        f"/collection?name=daily&page={'9' * 5000}": 400,
        "/reverification?id=7": 404,
        "/static/../routes.py": 404,
    }.items():
        assert site.request("GET", path)[0] == status, path
