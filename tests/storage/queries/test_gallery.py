from dataclasses import replace
from itertools import pairwise

import pytest

from puzzlefarm_storage.queries import gallery
from puzzlefarm_storage.queries.gallery import GallerySelection, gallery_page
from puzzlefarm_storage.queries.tallies import read_totals


@pytest.mark.slow
@pytest.mark.parametrize(
    "selection",
    [
        GallerySelection(),
        GallerySelection(game="sums", recipe="few", order="hardest"),
        GallerySelection(game="sums", order="easiest", min_score=3, max_score=60),
        GallerySelection(state="quarantined"),
    ],
)
def test_pages_cover_the_selection_in_order_both_ways(farm, selection):
    farm.run(recipe="few", count=30)
    farm.run(count=70)
    farm.reverify(max_total=1_500_000)
    wanted = [
        record
        for record in farm.export(game=selection.game, recipe=selection.recipe, state=selection.state)
        if (selection.min_score or 0) <= record["grade"]["score"] <= (selection.max_score or 100)
    ]
    if selection.order != "newest":
        wanted.sort(key=lambda record: record["grade"]["score"])
    tallies = read_totals(farm.bank).tallies
    pages = [gallery_page(farm.bank, farm.settings, tallies, selection)]
    while pages[-1].later:
        pages.append(
            gallery_page(farm.bank, farm.settings, tallies, replace(selection, beyond=pages[-1].later))
        )
    assert len(pages) > 2
    assert [one.to_dict() for page in pages for one in page.records] == wanted[
        :: 1 if selection.order == "easiest" else -1
    ]
    for page, following in pairwise(pages):
        assert (
            gallery_page(
                farm.bank,
                farm.settings,
                tallies,
                replace(selection, beyond=following.earlier, backwards=True),
            )
            == page
        )


@pytest.mark.slow
@pytest.mark.parametrize(
    "limit", [("MOST_EXAMINED", 7), ("MOST_EXAMINED", 1000), ("MOST_SECONDS", -1)], ids=str
)
def test_a_filter_finds_every_match_once_both_ways_wherever_it_stops(farm, monkeypatch, limit):
    monkeypatch.setattr(gallery, *limit)
    farm.run(recipe="few", count=20)
    farm.run(count=40)
    tallies = read_totals(farm.bank).tallies
    selection = GallerySelection(game="sums", order="easiest", where=["score>=30"])
    records = sorted(farm.export(), key=lambda record: record["grade"]["score"])
    wanted = [record["id"] for record in records if record["grade"]["score"] >= 30]
    pages = [gallery_page(farm.bank, farm.settings, tallies, selection)]
    while pages[-1].later:
        pages.append(
            gallery_page(farm.bank, farm.settings, tallies, replace(selection, beyond=pages[-1].later))
        )
    assert len(pages) > 1
    assert [one.id for page in pages for one in page.records] == wanted
    pages = pages[-1:]
    while cursor := pages[0].earlier:
        pages.insert(
            0,
            gallery_page(
                farm.bank, farm.settings, tallies, replace(selection, beyond=cursor, backwards=True)
            ),
        )
    assert [one.id for page in pages for one in page.records] == wanted


def test_the_spread_of_scores_follows_the_live_puzzles(farm):
    def agree():
        scores = [str(record["grade"]["score"]) for record in farm.export()]
        (tally,) = read_totals(farm.bank).tallies
        return tally.scores == {score: scores.count(score) for score in scores}

    farm.run(count=80)
    assert agree()
    farm.reverify(max_total=1_500_000, score_base=7)
    assert agree()
