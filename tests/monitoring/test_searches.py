"""What the page, the metrics and the findings say of a search, and the gallery's filter."""

import html
import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from puzzlefarm.settings import Settings
from puzzlefarm_monitoring.health.jobs import yield_findings
from puzzlefarm_monitoring.metrics import exposition
from puzzlefarm_monitoring.page.dashboard import dashboard_context
from puzzlefarm_monitoring.page.templating import render
from puzzlefarm_storage.queries import gallery
from puzzlefarm_storage.tables import Tally
from tests.monitoring.scrapes import Scrape

RARE, NEVER = "plenty@score=7", "plenty@score.ge.500"


def page_of(farm, **query):
    return render(
        "dashboard.html", dashboard_context(farm.bank, Settings(), query) | {"root": "./", "form_key": None}
    )


def test_metrics_add_up_the_jobs_of_a_search(farm):
    reports = [farm.run(recipe=RARE, count=count) for count in (2, 4)]
    seeds, matches = (sum(one["search"][key] for one in reports) for key in ("seeds", "matches"))
    scrape = Scrape(exposition(farm.bank).decode())
    assert scrape.value("search_seeds_total") == seeds
    assert scrape.value("search_rarity_seeds") == seeds / matches
    bounds = scrape.by("bound", "search_rarity_range_seeds")
    assert bounds["low"] < seeds / matches < bounds["high"]
    assert "Matches in a million tries" in page_of(farm)


@pytest.mark.slow
def test_a_search_with_no_match_shows_its_bound_and_raises_no_finding_about_its_job(farm):
    farm.add_worker("first")
    job = farm.submit(recipe=NEVER, count=1)
    assert "No seed has been searched yet" in page_of(farm)
    while farm.report(job).job.seeds < 500:
        farm.step()
    scrape, page = Scrape(exposition(farm.bank).decode()), page_of(farm)
    assert list(scrape.by("bound", "search_rarity_range_seeds")) == ["low"]
    assert scrape.value("search_nearest", feature="score") == 1
    assert scrape.matching("search_left_seconds") == scrape.matching("finding", recipe=NEVER) == []
    assert "rarer than 1 in" in page
    assert "yield" not in page.lower()


def test_the_yield_of_a_search_is_low_only_beyond_chance():
    def causes(matches):
        timeline = [[0, 10**6 * matches, matches], [3000, 2 * 10**6 * matches, 1.4 * matches]]
        tally = Tally(game="sums", recipe=RARE, definition={"where": ["score=7"]}, timeline=timeline)
        return [finding.cause for finding in yield_findings([tally], 3000)]

    assert causes(100) == []
    assert "its usual 1 match in 1,000,000 tries" in causes(1000)[0]


def test_the_gallery_links_on_from_where_a_rare_filter_stopped(farm, monkeypatch):
    monkeypatch.setattr(gallery, "MOST_EXAMINED", 25)
    monkeypatch.setattr(gallery, "MOST_SECONDS", 3600)
    farm.run(count=90)
    pages = [page_of(farm, where="score>=10, score<20")]
    while link := re.search(r'href="([^"]+)">Look further', pages[-1]):
        assert "Looked at 25 puzzles" in pages[-1]
        pages.append(page_of(farm, **dict(parse_qsl(urlsplit(html.unescape(link[1])).query))))
    wanted = [record["id"] for record in farm.export() if 10 <= record["grade"]["score"] < 20]
    assert len(pages) == 4
    assert re.findall(r'data-id="(.+?)"', "".join(pages)) == wanted[::-1] != []


@pytest.mark.parametrize(
    ("recipe", "where", "state"),
    [
        ("plenty", "score<20", "live"),
        ("plenty@score.lt.10", "", "live"),
        ("plenty@score.lt.10", "score!=1", "live"),
        ("plenty", "score<50", "quarantined"),
    ],
)
def test_the_gallery_and_export_choose_the_same_puzzles(farm, cli, db, recipe, where, state):
    farm.run(count=30)
    farm.run(recipe="plenty@score.lt.10", count=8)
    farm.run(recipe="few", count=3)
    if state == "quarantined":
        farm.reverify(max_total=2_000_000)
    exported = cli(f"export sums {recipe} --state {state} --db {db} {where and f'--where {where}'}").lines()
    page = page_of(farm, recipe=f"sums:{recipe}", where=where, state=state)
    assert re.findall(r'data-id="(.+?)"', page) == [record["id"] for record in reversed(exported)]
    assert len({record["recipe"] for record in exported}) == (2 if state == "live" else 1)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"where": "<b>"}, "is not a filter"),
        ({"where": "depth>3"}, "Its features are score"),
        ({"where": "score>9, score<3"}, "No puzzle can match"),
        ({"where": "score>9", "recipe": "chess"}, "chess"),
    ],
)
def test_a_bad_filter_is_explained_and_stays_in_the_form(farm, query, message):
    farm.run(count=3)
    page = page_of(farm, **query)
    assert message in re.search(r"banner warn\">(.*) These are the newest", page)[1]
    assert f'value="{html.escape(query["where"])}"' in page
