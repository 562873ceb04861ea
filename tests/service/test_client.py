import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime

import pytest

import puzzlefarm
from puzzlefarm import AnswerIsNo, BadInput
from puzzlefarm_publishing.exports import Selection
from puzzlefarm_publishing.repair.vetoes import veto_puzzles
from tests.publishing.studio import Studio, chapter


@pytest.fixture
def studio(bank):
    return Studio(bank)


@pytest.fixture
def client(bank, db):
    with puzzlefarm.open_bank(db) as opened:
        yield opened


def dicts(records):
    return [record.to_dict() for record in records]


def test_it_reads_dates_levels_and_references(studio, client):
    days, levels = studio.daily("plenty", "slow", first=0, days=2), studio.ladder(chapter("One", 3))
    tomorrow = days[2]["date"]
    assert dicts(client.daily("Daily")) == days[:2]
    assert client.daily("daily", tomorrow) == client.daily("daily", date=date.fromisoformat(tomorrow))
    assert dicts([*client.daily("daily", tomorrow), client.level("main", 3)]) == [*days[2:], levels[2]]
    assert dicts(map(client.get, [days[0]["id"].upper(), days[0]["share"]])) == [days[0]] * 2
    other_seed = days[0]["share"].split(":")
    other_seed[2] = "222222"
    for error, call, *arguments in [
        (BadInput, client.daily, "dayly\0"),
        (BadInput, client.daily, "daily", datetime(2100, 1, 1)),  # noqa: DTZ001
        (BadInput, client.level, "main", "1"),
        (BadInput, client.get, "\0"),
        (AnswerIsNo, client.daily, "daily", "1999-01-01"),
        (AnswerIsNo, client.daily, "main"),
        (AnswerIsNo, client.level, "daily", 1),
        (AnswerIsNo, client.level, "main", 10**30),
        (AnswerIsNo, client.job, 10**30),
        (AnswerIsNo, client.get, ":".join(other_seed)),
        (AnswerIsNo, client.get, "sums:plenty:222222:\0\0\0\0\0\0"),
    ]:
        with pytest.raises(error):
            call(*arguments)


def test_no_copy_of_an_unfit_puzzle_is_given(studio, client, farm):
    farm.run("sums", "plenty", count=200)
    stock, (replaced, broken, sound) = client.find("sums"), studio.ladder(chapter("One", 3))
    unused = client.find("sums", "plenty", unused=True, limit=1)[0].to_dict()
    assert {replaced["id"], broken["id"], sound["id"]} <= {one.id for one in stock}
    veto_puzzles(studio.bank, studio.settings, [replaced["id"], unused["id"]])
    farm.sql(f"UPDATE slots SET problems = 'too-large' WHERE id = '{broken['id']}'")
    for unfit, problem in ((replaced, "vetoed"), (unused, "vetoed"), (broken, "too-large")):
        for reference in (unfit["id"], unfit["share"]):
            with pytest.raises(AnswerIsNo, match=f"is quarantined: {problem}"):
                client.get(reference)
    assert client.find() == [
        one for one in stock if one.id not in (replaced["id"], broken["id"], unused["id"])
    ]
    with pytest.raises(AnswerIsNo, match="no sound level 2"):
        client.level("main", 2)
    # Stock may be quarantined for being like other stock, which does not concern a level.
    farm.sql(f"UPDATE puzzles SET state = 'quarantined', problems = 'lookalike' WHERE id = '{sound['id']}'")
    assert client.get(sound["id"]).to_dict() == sound


def test_a_search_that_runs_out_of_time_goes_on_from_its_cursor(client, farm):
    farm.run("sums", "plenty", count=12)
    selection, pages = Selection("sums", where=["score<50"], limit=100), []
    while not pages or pages[-1].next:
        pages.append(client.page(selection, pages[-1].next if pages else 0, seconds=0))
    assert len(pages) == 12
    assert [one for page in pages for one in page.records] == client.find("sums", where=["score<50"]) != []


def test_a_submitted_job_is_that_of_the_command(client, db, cli):
    report = client.submit("sums", "plenty", seeds="5:50", set={"top": 9}, priority=3)
    assert report == cli("submit sums plenty --seeds 5:50 --set top=9 --json --db", db).json()
    assert client.jobs() == [report]
    with pytest.raises(BadInput, match="count should be greater than or equal to 1"):
        client.submit("sums", "plenty", count=0)


def test_threads_and_their_forks_share_one_client(studio, client):
    days, stop = studio.daily("plenty"), threading.Event()

    def read_all():
        for day in days:
            assert dicts([*client.daily("daily", day["date"]), client.get(day["id"])]) == [day, day]

    def keep_reading():
        read_all()
        while not stop.is_set():
            read_all()

    with ThreadPoolExecutor(4) as threads:
        readers = [threads.submit(keep_reading) for _ in range(4)]
        children = [multiprocessing.get_context("fork").Process(target=read_all) for _ in range(4)]
        for child in children:
            child.start()
        stop.set()
        for child in children:
            child.join(60)
            child.kill()
    assert [child.exitcode for child in children] == [0] * 4
    assert [reader.exception() for reader in readers] == [None] * 4
    read_all()


LOADS = """
import sys, puzzlefarm
puzzlefarm.generate
assert "sqlalchemy" not in sys.modules
with puzzlefarm.open_bank(sys.argv[1]) as bank:
    bank.get(bank.daily("daily")[0].id), bank.find(), bank.jobs()
assert not {"celery", "fastapi", "numba", "starlette"} & sys.modules.keys(), sorted(sys.modules)
"""


def test_reading_loads_no_web_server_queue_or_compiler(cli, tmp_path):
    cli("daily sums plenty --name daily --from today --days 2")
    subprocess.run([sys.executable, "-c", LOADS, "sqlite:///puzzlefarm.db"], check=True)
    with pytest.raises(BadInput, match="There is no bank"):
        puzzlefarm.open_bank(tmp_path / "none.db")
