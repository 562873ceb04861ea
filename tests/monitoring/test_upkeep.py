"""Ladders and calendars, as the metrics and `doctor` see them."""

from datetime import timedelta

from puzzlefarm.settings import Settings
from puzzlefarm_monitoring.doctor import examine
from puzzlefarm_monitoring.metrics import exposition
from puzzlefarm_publishing.overviews import overview_of
from puzzlefarm_storage.queries.collections import read_collections, read_outlines
from tests.monitoring.scrapes import Scrape
from tests.publishing.studio import Studio, chapter

NAME = "<b>&\"'\\n 池"


def scrape(bank):
    return Scrape(exposition(bank).decode())


def diagnoses(db):
    return [one.message for one in examine(Settings(db=db)) if one.part == "collections" and not one.ok]


def test_a_ladder_needs_repair_until_it_is_repaired(bank, db, farm):
    studio = Studio(bank)
    studio.ladder(chapter("All", 10), name=NAME)
    farm.sql("UPDATE slots SET problems = 'too-large' WHERE place IN (2, 3)")
    farm.sql("UPDATE slots SET score = 1000 WHERE place = 6")
    due = scrape(bank).by("fault", "collection_repairs_due", game="sums", collection=NAME)
    assert due == {"quarantined": 2, "out-of-order": 1}
    assert diagnoses(db) == [
        f"The ladder '{NAME}' needs repair: level 2, level 3 are quarantined; level 6 is out of order. "
        "Run `puzzlefarm repair`."
    ]
    whole = [overview_of(contents, studio.today) for contents in read_collections(bank)]
    assert [overview_of(outline, studio.today) for outline in read_outlines(bank)] == whole
    studio.repair()
    after = scrape(bank)
    assert after.by("fault", "collection_repairs_due") == {"quarantined": 0, "out-of-order": 0}
    assert (after.value("collection_puzzles"), after.matching("daily_days_left")) == (10, [])


def test_a_frozen_level_is_not_counted_as_due_for_repair(bank, farm):
    Studio(bank).ladder(chapter("All", 3))
    farm.sql("UPDATE slots SET problems = 'too-large', frozen_rules = '{}' WHERE place = 1")
    found = scrape(bank)
    assert found.value("collection_repairs_due", fault="quarantined") == 0
    assert found.value("finding", kind="frozen-unsound") == 1


def test_days_left_end_at_a_quarantine_and_a_past_date_needs_no_repair(bank, db, farm):
    studio = Studio(bank)
    studio.daily("plenty", first=-2, days=31, name=NAME)
    past, soon, end = (str(studio.today + timedelta(days)) for days in (-1, 3, 29))
    farm.sql("UPDATE slots SET problems = 'too-large' WHERE date = :day", day=past)
    found = scrape(bank)
    assert (found.value("daily_days_left", calendar=NAME), found.value("collection_repairs_due")) == (29, 0)
    (message,) = diagnoses(db)
    assert f"has 29 days left: {end} has no puzzle" in message
    farm.sql("UPDATE slots SET problems = 'too-large' WHERE date = :day", day=soon)
    found = scrape(bank)
    assert (found.value("daily_days_left"), found.value("collection_repairs_due")) == (3, 1)
    studio.repair()
    studio.daily("plenty", first=29, days=1, name=NAME)
    assert diagnoses(db) == []


def test_a_game_that_has_only_collections_awaits_a_check_after_a_change(bank, farm):
    Studio(bank).ladder(chapter("All", 5))
    assert scrape(bank).value("reverify_awaiting_puzzles") == 0
    farm.sql("UPDATE slots SET fingerprint = 'older'")
    farm.sql("UPDATE slots SET problems = 'vetoed' WHERE place = 1")
    assert scrape(bank).value("reverify_awaiting_puzzles") == 4
    farm.add_worker("first")
    farm.reverify()
    after = scrape(bank)
    assert after.value("reverify_awaiting_puzzles") == 0
    assert after.value("reverify_last_success_timestamp_seconds") > 0
