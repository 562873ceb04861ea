"""The dashboard, in a real Chromium."""

import re
import signal

import pytest
from playwright.sync_api import expect

from puzzlefarm_jobs.worker_registry import scheduler_heartbeat
from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm
from tests.publishing.studio import Studio, chapter
from tests.servers import PASSWORD, PostgreSQL, free_port, wait_until
from tests.shell import Shell, fetch

HOSTILE = '<img src=x onerror="alert(1)">&amp;'


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    """Provide a monitor's address and its farm, which has data for each section of the page."""
    folder = tmp_path_factory.mktemp("busy")
    with Shell(folder) as shell, open_bank(folder / "puzzlefarm.db", create=True) as bank:
        farm = HandFarm(bank, range_seeds=200)
        farm.run(count=30)
        farm.reverify(max_total=2_000_000)
        farm.run("seiche", "six-fish", count=1500)
        farm.add_worker(HOSTILE)
        farm.sql("UPDATE puzzles SET recipe = :name, share = :name WHERE game = 'sums'", name=HOSTILE)
        for table in ("tallies", "jobs"):
            farm.sql(f"UPDATE {table} SET recipe = :name WHERE game = 'sums'", name=HOSTILE)
        job = farm.submit("seiche", "six-fish", count=10**6)
        farm.start()
        farm.deliver_all()
        farm.admit(job)
        yield f"http://127.0.0.1:{shell.monitor('sqlite:///puzzlefarm.db')}/", farm


def shown_ids(page):
    return page.locator(".puzzle").evaluate_all("cards => cards.map(card => card.dataset.id)")


def test_the_page_shows_jobs_recipes_workers_and_the_last_reverification(page, busy):
    url, farm = busy
    page.goto(url)
    expect(page.locator("#summary .banner")).to_contain_text("The quota of 1,000,000 looks out of reach")
    expect(page.locator("#live-puzzles")).to_have_text(f"{len(farm.export()):,}")
    expect(page.locator(".job").first).to_contain_text("running")
    card = page.locator(".recipe", has_text="seiche six-fish")
    outcomes = [farm.report(job).job.outcomes for job in (2, 3)]
    expect(card.locator("tr", has_text="lookalike")).to_contain_text(
        f"{sum(one['lookalike'] for one in outcomes):,}"
    )
    expect(card.locator("tr", has_text="Banked")).to_contain_text(
        f"{sum(one['accepted'] for one in outcomes):,}"
    )
    expect(card).to_contain_text(re.compile(r"It holds [\d,]+ to [\d,]+ more"))
    expect(card).to_contain_text("Lifetime yield")
    ended = page.locator(".job", has_text="1,500 of 1,500 live at end")
    expect(ended).to_contain_text(f"yield {farm.report(2).yield_:.1%}")
    expect(card.locator("svg.chart")).to_have_count(3)
    expect(page.locator("#workers li", has_text="first")).to_contain_text("working")
    expect(page.locator("#reverification")).to_contain_text("30 checked")


def test_the_page_says_what_limits_the_farm(page, shell):
    with open_bank(shell.folder / "puzzlefarm.db", create=True) as bank:
        farm = HandFarm(bank)
        farm.submit(seeds=range(10**9))
        farm.sql("UPDATE jobs SET seed_wall_seconds = 0.01, wall_seconds = 500, admitter_seconds = 10")
    page.goto(f"http://127.0.0.1:{shell.monitor('sqlite:///puzzlefarm.db')}/")
    expect(page.locator("#usable-cores")).to_have_text("50")
    expect(page.locator("#capacity")).to_have_text(
        "Cores limit the farm: it has 0 cores, and its open work could use 50."
    )
    page.goto("about:blank")


def test_the_gallery_is_filtered_and_paged(page, busy):
    url, farm = busy
    ponds = farm.export(game="seiche")
    page.goto(url)
    assert shown_ids(page) == [record["id"] for record in ponds[:-13:-1]]
    first = page.locator(".puzzle").first
    expect(first).to_contain_text(ponds[-1]["share"])
    expect(first).to_contain_text(f"score {ponds[-1]['grade']['score']}")
    assert first.locator("polygon[fill='var(--tone-ink)']").count() == 6, "its six fish"

    page.select_option("[name=recipe]", "seiche:six-fish")
    page.fill("[name=min]", "76")
    with page.expect_navigation():
        page.click("button")
    hard = sorted(
        (one for one in ponds if one["grade"]["score"] >= 76), key=lambda one: one["grade"]["score"]
    )
    for link, expected in (("next", hard[12:24]), ("prev", hard[:12])):
        with page.expect_navigation():
            page.click(f"[rel={link}]")
        assert shown_ids(page) == [record["id"] for record in expected]

    page.goto(f"{url}?state=quarantined")
    assert shown_ids(page) == [record["id"] for record in farm.export(state="quarantined")[::-1]]
    expect(page.locator(".puzzle").first).to_contain_text("too-large")


@pytest.mark.parametrize(
    "query", ["recipe=sums", f"min={HOSTILE}", f"after={HOSTILE}", "order=%00", "recipe=%00&max=nan"]
)
def test_what_users_typed_stays_text(page, busy, query):
    assert page.goto(f"{busy[0]}?{query}").status == 200
    for part in ("#jobs", "#recipes", "#workers", "#gallery"):
        expect(page.locator(part)).to_contain_text(HOSTILE)
    assert page.locator("main img").count() == 0


def test_the_page_fits_a_phone_and_follows_light_and_dark(page, busy):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(busy[0])
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    brightness = "parseInt(getComputedStyle(document.body).backgroundColor.slice(4))"
    assert page.evaluate(brightness) > 200
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(brightness) < 50


def test_a_bank_of_collections_alone_shows_them_on_a_phone_with_names_as_text(page, shell):
    name = f"</title></svg>{HOSTILE}".ljust(80, "池")
    with open_bank(shell.folder / "puzzlefarm.db", create=True) as bank:
        studio = Studio(bank)
        studio.ladder(chapter(name, 5), chapter("Later", 5), name=name)
        studio.daily("plenty", first=-3, days=43)
        page.set_viewport_size({"width": 360, "height": 740})
        page.goto(f"http://127.0.0.1:{shell.monitor('sqlite:///puzzlefarm.db')}/")
        expect(page.locator("#summary")).to_contain_text("All is well")
        HandFarm(bank).sql("UPDATE slots SET problems = 'too-large' WHERE place = 2")
    page.reload()
    expect(page.locator("#summary")).to_contain_text(f"'{name}' needs repair: level 2 is quarantined")
    expect(page.locator("#summary .banner code")).to_have_text("puzzlefarm repair")
    expect(page.locator(".collection h3")).to_have_text([name, "daily"])
    expect(page.locator(".chapters bdi")).to_have_text([name, "Later"])
    assert name in page.locator(".column title").first.text_content()
    expect(page.locator(".climb .quarantined")).to_be_visible()
    expect(page.locator(".days-left")).to_have_text("40")
    expect(page.locator(".years .today")).to_be_visible()
    assert page.locator("main img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_an_empty_bank_says_what_to_do_and_the_page_fills_by_itself(page, shell, farm, db):
    page.goto(f"http://127.0.0.1:{shell.monitor(db)}/")
    expect(page.locator("#summary")).to_contain_text("puzzlefarm run")
    farm.run(count=5)
    scheduler_heartbeat(farm.bank, 3600)
    expect(page.locator("#live-puzzles")).to_have_text("5")
    expect(page.locator("#summary")).to_contain_text("All is well")
    expect(page.locator(".puzzle")).to_have_count(5)


def test_a_refresh_keeps_the_focus_and_says_that_it_waits_for_a_selection(page, shell):
    with open_bank(shell.folder / "puzzlefarm.db", create=True) as bank:
        farm = HandFarm(bank)
        farm.run(count=5)
        page.goto(f"http://127.0.0.1:{shell.monitor('sqlite:///puzzlefarm.db')}/")
        link = page.locator(".recipe h3 a", has_text="plenty")
        link.focus()
        # The new recipe's card goes above the one that has the focus.
        farm.run(recipe="few", count=2)
        expect(page.locator("#live-puzzles")).to_have_text("7")
        expect(link).to_be_focused()

        page.locator("#live-puzzles").select_text()
        farm.run(count=6)
        expect(page.locator("#paused")).to_be_visible()
        assert page.evaluate("getSelection().toString()") == "7"
        page.evaluate("getSelection().removeAllRanges()")
        expect(page.locator("#live-puzzles")).to_have_text("8")
        expect(page.locator("#paused")).to_be_hidden()


@pytest.mark.parametrize(("ending", "status"), [("done", 0), ("paused", 130)])
def test_when_a_run_ends_its_page_shows_the_result_even_in_a_hidden_tab(page, shell, ending, status):
    port = free_port()
    run = shell.start("run sums slow --workers 1 --count 1000000 --port", port)
    wait_until(lambda: "pill running" in fetch(port, "/")[1])
    page.goto(f"http://127.0.0.1:{port}/")
    page.evaluate("Object.defineProperty(document, 'hidden', {value: true, configurable: true})")
    if ending == "done":
        with open_bank(shell.folder / "puzzlefarm.db") as bank:
            HandFarm(bank).sql("UPDATE jobs SET count = 1")
    else:
        run.signal_group(signal.SIGINT)
    run.finish(status)
    expect(page.locator(".job .pill")).to_have_text(ending)
    with page.expect_event("requestfailed"):
        page.evaluate("delete document.hidden")
    page.wait_for_timeout(200)
    expect(page.locator("#ended")).to_be_visible()
    assert page.locator("#stale").is_hidden()
    page.faults[:] = [fault for fault in page.faults if "ERR_CONNECTION_REFUSED" not in str(fault)]


def test_figures_that_a_selection_holds_are_not_called_the_result(page, shell):
    port = free_port()
    run = shell.start("run sums slow --workers 1 --count 1000000 --port", port)
    wait_until(lambda: "pill running" in fetch(port, "/")[1])
    page.goto(f"http://127.0.0.1:{port}/")
    page.locator("#live-puzzles").select_text()
    with page.expect_event("requestfailed"):
        run.signal_group(signal.SIGINT)
        run.finish(130)
    expect(page.locator("#paused")).to_be_visible()
    assert page.locator("#ended").is_hidden()
    page.evaluate("getSelection().removeAllRanges()")
    expect(page.locator("#ended")).to_be_visible()
    expect(page.locator(".job .pill")).to_have_text("paused")
    page.goto("about:blank")
    page.faults[:] = [fault for fault in page.faults if "ERR_CONNECTION_REFUSED" not in str(fault)]


def test_with_the_database_down_nothing_reports_zeros_and_all_recovers(page, shell):
    with PostgreSQL() as server:
        db = server.new_database()
        shell.run("run sums plenty --count 7 --db", db)
        port = shell.monitor(db)
        page.goto(f"http://127.0.0.1:{port}/")
        assert PASSWORD not in page.content()
        server.stop()
        for path in ("/healthz", "/metrics", "/"):
            status, text = fetch(port, path)
            assert (status, "Cannot reach the database" in text, "puzzlefarm_" in text, PASSWORD in text) == (
                503,
                True,
                False,
                False,
            )
        expect(page.locator("#stale")).to_contain_text("out of date. Cannot reach the database")
        expect(page.locator("#live-puzzles")).to_have_text("7")
        server.start()
        expect(page.locator("#stale")).to_be_hidden()
        page.goto("about:blank")
    page.faults[:] = [fault for fault in page.faults if "503" not in str(fault)]
