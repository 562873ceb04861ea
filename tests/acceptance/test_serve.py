"""`serve` and `scheduler` as real processes, with nobody looking after them."""

import signal
import time

import psutil
import pytest

from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm
from tests.publishing.studio import Studio
from tests.servers import PASSWORD, PostgreSQL, free_port, wait_until
from tests.shell import is_running
from tests.standing import StandingFarm
from tests.web import READ, TOKENS, WRITE, Caller

TODAY = "/v1/calendars/trio/today"


def start(shell, *more):
    anyone = Caller(free_port())
    return shell.start("serve trio --port", anyone.port, *more, **TOKENS), anyone


def test_it_serves_and_tops_up_by_itself_on_sqlite(shell, cli):
    cli("daily sums plenty slow --name trio --keep-ahead 3")
    with open_bank(shell.folder / "puzzlefarm.db") as bank:
        studio = Studio(bank)
        days = studio.records("trio")
        # This is what a calendar looks like when its server has been off for some days.
        HandFarm(bank).sql("DELETE FROM slots")
        server, anyone = start(shell)
        wait_until(lambda: anyone.get(TODAY).status == 200)
        assert studio.records("trio") == days
    served = anyone.get(TODAY).json()
    assert [one["id"] for one in served["puzzles"]] == [
        one["id"] for one in days if one["date"] == served["date"]
    ]
    assert anyone.post(f"/v1/puzzles/{days[0]['id']}/hint", {}).json()["rule"] == "add"
    assert anyone.using(WRITE).get(f"/v1/puzzles/{days[-1]['id']}").json() == days[-1]
    children = server.children()
    server.process.terminate()
    assert WRITE not in server.finish().err
    assert children
    wait_until(lambda: not any(map(is_running, children)))


@pytest.mark.parametrize(
    ("line", "token", "cause"),
    [
        ("serve tri", WRITE, "Did you mean 'trio'?"),
        ("serve trio", "short", "PUZZLEFARM_TOKEN is too short"),
        ("serve trio --db sqlite:///other.db", WRITE, "There is no bank"),
    ],
)
def test_it_refuses_to_start_on_a_mistake(shell, cli, line, token, cause):
    cli("daily sums plenty --name trio --keep-ahead 1")
    assert cause in shell.run(line, "--port", free_port(), status=2, PUZZLEFARM_TOKEN=token).err


@pytest.mark.postgresql
def test_it_waits_for_postgresql_and_serves_through_its_hangs_and_outages(shell, cli):
    with PostgreSQL() as postgresql:
        db = postgresql.new_database()
        for name in ("trio", "private"):
            cli(f"daily sums plenty --name {name} --from today --days 2 --db", db)
        postgresql.stop()
        server, anyone = start(shell, "--db", db)
        wait_until(lambda: "Waiting for it" in server.err)
        postgresql.start()
        wait_until(lambda: anyone.get(TODAY).status == 200)
        reader, day = anyone.using(READ), anyone.get(TODAY).json()
        path, id_ = f"/v1/calendars/trio/{day['date']}", day["puzzles"][0]["id"]
        private = reader.get(path.replace("trio", "private")).json()
        assert reader.get("/v1/puzzles").status == 200
        # The server copies the private calendar at its next refresh, which nothing shows.
        time.sleep(1)

        postmaster = psutil.Process(postgresql.process.pid)
        backends = [postmaster, *postmaster.children()]
        try:
            for backend in backends:
                backend.suspend()
            assert anyone.get(path).json() == day
            assert anyone.post(f"/v1/puzzles/{id_}/hint", {}).status == 200
            assert "does not answer" in reader.get("/v1/puzzles").json(503)["message"]
        finally:
            for backend in filter(is_running, backends):
                backend.send_signal(signal.SIGCONT)

        postgresql.stop()
        wait_until(lambda: anyone.get("/healthz").json() == {"database": "down"})
        assert anyone.get(path).json() == day
        assert reader.get(path.replace("trio", "private")).json() == private
        assert anyone.get(path.replace("trio", "private")) == anyone.get("/none")
        for refusal in map(reader.get, ("/v1/jobs", "/v1/puzzles", "/v1/calendars/trio/1999-01-01")):
            assert (refusal.status, refusal.headers["retry-after"]) == (503, "2")

        postgresql.start()
        cli("veto", id_, "--past", "--db", db)
        # The date has no puzzle between the veto and its replacement.
        wait_until(lambda: (reply := anyone.get(path)).status == 200 and id_ not in reply.body.decode())
        assert [reader.get(one).status for one in ("/v1/jobs", "/v1/puzzles")] == [200, 200]
        assert PASSWORD not in server.err


def test_a_scheduler_tops_up_a_calendar_and_a_quota(shell, postgresql, redis):
    db = postgresql.new_database()
    farm = StandingFarm(shell, db, redis.url)
    by_hand, studio = HandFarm(farm.bank), Studio(farm.bank)
    days = studio.kept("plenty", ahead=3)
    by_hand.run(count=50, keep=True)
    by_hand.sql("DELETE FROM workers")
    by_hand.sql(f"DELETE FROM slots WHERE date = '{days[-1]['date']}'")
    (shell.folder / "puzzlefarm.toml").write_text("[rules.sums]\nmax_total = 1800000")
    shell.run("reverify sums", status=None)
    assert farm.report(1)["live"] < 50
    farm.scheduler()
    farm.worker("one")
    farm.wait(lambda status: (status["jobs"][0]["state"], status["jobs"][-1]["live"]) == ("done", 50))
    wait_until(
        lambda: [one["date"] for one in studio.records("daily")][: len(days)] == [one["date"] for one in days]
    )
    assert not [one for one in studio.records("daily") if "quarantine" in one]
