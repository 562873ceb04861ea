"""The service follows the clock and the bank while it runs."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime

import pytest

from puzzlefarm.settings import Settings
from puzzlefarm_publishing.repair.vetoes import veto_puzzles
from puzzlefarm_service.release_clock import ReleaseClock
from puzzlefarm_storage import bank as bank_module
from puzzlefarm_storage.queries.collection_changes import drop_collection
from puzzlefarm_storage.queries.collections import find_collection
from puzzlefarm_storage.schema import open_bank
from tests.publishing.studio import Studio, chapter
from tests.servers import wait_until
from tests.web import READ, WRITE, served

TODAY = "/v1/calendars/daily/today"


def at(text):
    return datetime.fromisoformat(text).timestamp()


@pytest.fixture
def on_sqlite(tmp_path):
    db = f"sqlite:///{tmp_path}/bank.db"
    with open_bank(db, create=True) as bank:
        yield bank, db


def test_a_date_opens_at_midnight_and_today_is_not_cached_past_it(on_sqlite):
    bank, db = on_sqlite
    _, tomorrow = Studio(bank).daily("plenty", first=date(2100, 1, 4), days=2)
    paths, now = (
        ["/v1/calendars/daily/2100-01-05", f"/v1/puzzles/{tomorrow['id']}"],
        at("2100-01-04T23:59:50-08"),
    )
    with served(bank, db, "daily", now=lambda: now, tokens={}, time_zone="America/Los_Angeles") as anyone:
        reply = anyone.get(TODAY)
        assert (reply.json()["date"], reply.headers["cache-control"]) == ("2100-01-04", "public, max-age=10")
        assert [anyone.get(path).status for path in paths] == [404, 404]
        now += 10
        assert anyone.get(TODAY, if_none_match=reply.headers["etag"]).json()["date"] == "2100-01-05"
        assert [anyone.get(path).status for path in paths] == [200, 200]
        assert anyone.using(WRITE).get("/v1/jobs").status == 401


@pytest.mark.parametrize(("time", "day"), [("09:59:59", 4), ("10:00:00", 5)])
def test_a_date_may_open_as_it_begins_anywhere(time, day):
    clock = ReleaseClock(Settings(open_early=True), lambda: at(f"2100-01-04T{time}Z"))
    assert (clock.today(), clock.last_released()) == (date(2100, 1, 4), date(2100, 1, day))


def test_a_day_on_which_the_clocks_go_forward_is_shorter():
    clock = ReleaseClock(Settings(time_zone="Europe/Berlin"), lambda: at("2027-03-28T00:00+01"))
    assert clock.seconds_left_of(clock.today()) == 23 * 3600


def test_vetoes_and_drops_reach_players(bank, db):
    studio = Studio(bank)
    past, other_past, vetoed, kept = studio.daily("plenty", "slow", first=-1, days=2)
    studio.ladder(chapter("One", 2))
    with served(bank, db, "daily", "main") as anyone:

        def ids_of(path):
            return [one["id"] for one in anyone.get(path).json()["puzzles"]]

        assert ids_of(TODAY) == [vetoed["id"], kept["id"]]
        veto_puzzles(bank, studio.settings, [vetoed["id"], past["id"]])
        replacement = studio.records("daily")[2]
        wait_until(lambda: ids_of(TODAY) == [replacement["id"], kept["id"]])
        yesterday = f"/v1/calendars/daily/{past['date']}"
        assert ids_of(yesterday) == [other_past["id"]]
        for caller in (anyone, anyone.using(READ)):
            for gone in (vetoed, past):
                assert caller.get(f"/v1/puzzles/{gone['id']}").status == 404
                assert caller.post(f"/v1/puzzles/{gone['id']}/hint", {}).status == 404
        veto_puzzles(bank, studio.settings, [other_past["id"]])
        wait_until(lambda: anyone.get(yesterday).status == 404)
        drop_collection(bank, find_collection(bank, "main"))
        wait_until(lambda: anyone.get("/v1/ladders/main/1").status == 404)
        studio.ladder(chapter("One", 1))
        wait_until(lambda: anyone.get("/v1/ladders/main/1").status == 200)


def test_neither_a_long_read_nor_a_waiting_writer_holds_up_a_player(on_sqlite):
    bank, db = on_sqlite
    Studio(bank).daily("plenty", first=0, days=2)
    with served(bank, db, "daily") as anyone, ThreadPoolExecutor() as threads:
        with bank_module._sqlite_in_use:
            assert anyone.get(TODAY).status == 200
        writer = sqlite3.connect(bank.file)
        writer.execute("BEGIN IMMEDIATE")
        job = threads.submit(
            anyone.using(WRITE).post, "/v1/jobs", {"game": "sums", "recipe": "few", "count": 1}
        )
        assert anyone.using(READ).get("/v1/puzzles").json() == {"puzzles": [], "next": None}
        assert anyone.using(READ).get("/v1/jobs").json() == {"jobs": []}
        assert (anyone.get(TODAY).status, job.done()) == (200, False)
        writer.close()
        assert job.result().json()["state"] == "queued"
