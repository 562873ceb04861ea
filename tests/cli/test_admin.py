import pytest
from sqlalchemy import select, text

from puzzlefarm_jobs.worker_orders import block_worker
from puzzlefarm_storage.schema import open_bank
from puzzlefarm_storage.tables import BankModel
from tests.by_hand import HandFarm
from tests.servers import PASSWORD, free_port
from tests.shell import counts_of


@pytest.fixture
def run(cli, db, monkeypatch):
    monkeypatch.setenv("PUZZLEFARM_DB", db)
    return cli


def states(run):
    return {worker["name"]: worker["state"] for worker in run("status --json").json()["workers"]}


def test_a_paused_job_makes_no_progress_and_resumes_where_it_was(farm, run):
    farm.add_worker("first")
    job = run("submit sums plenty --count 100 --json").json()["job"]
    farm.start()
    farm.step()
    farm.admit(job)
    farm.scheduler.make_round()
    paused = run("pause --json", job).json()
    for _ in range(3):
        farm.step()
    assert farm.report(job).to_dict() == paused == run("pause --json", job).json()
    assert (paused["state"], paused["seeds"]) == ("paused", 20)
    run("resume", job)
    assert farm.finish(job)["state"] == "done"
    assert [record["seed"] for record in farm.export()] == list(range(100))


def test_a_cancelled_job_keeps_its_puzzles_and_only_submitting_revives_it(farm, run):
    farm.add_worker("first")
    job = run("submit sums plenty --count 100 --json").json()["job"]
    farm.start()
    farm.deliver_all()
    farm.admit(job)
    assert run("cancel --json", job).json()["live"] == 20
    assert "cancelled already" in run("resume", job, status=1).err
    again = run("submit sums plenty --count 100 --priority 2 --json").json()
    assert (again["job"], again["state"], again["priority"]) == (job, "queued", 2)


def test_an_unknown_job_or_worker_is_named(farm, run):
    farm.add_worker("rack-7")
    assert "no job 99" in run("pause 99", status=2).err
    assert "no job" in run("cancel", 10**30, status=2).err
    assert "Did you mean 'rack-7'" in run("drain rack7", status=2).err


def test_a_drained_worker_claims_nothing_until_it_is_released(farm, run):
    farm.add_worker("first")
    job = farm.submit(count=30)
    farm.start()
    run("drain first")
    for _ in range(3):
        farm.step()
    assert (states(run), farm.report(job).job.seeds) == ({"first": "draining"}, 0)
    assert "No worker is taking work" in run("status --json").json()["jobs"][0]["reason"]
    run("release first")
    assert farm.finish(job)["state"] == "done"


def test_what_a_blocked_worker_has_staged_is_made_again(farm, run):
    good, _ = farm.add_worker("good"), farm.add_worker("suspect")
    job = farm.submit(seeds=range(40))
    farm.start()
    for message in [message for message in farm.mail if message.queue != good.queue]:
        farm.deliver(message)
    assert {row.worker for row in farm.ranges() if row.state == "staged"} == {"suspect"}
    run("block suspect")
    assert "Release it first" in run("drain suspect", status=1).err
    assert farm.finish(job)["seeds"] == 40
    with farm.bank.reading() as session:
        assert session.exec(text("SELECT DISTINCT worker FROM puzzles")).all() == [("good",)]


def test_doctor_says_what_to_do_about_each_part(farm, run, monkeypatch, tmp_path):
    assert run("doctor --json").json()["ok"]
    (tmp_path / "file").touch()
    monkeypatch.setenv("PUZZLEFARM_CACHE", str(tmp_path / "file" / "cache"))
    result = run("doctor --json --broker", f"redis://:{PASSWORD}@127.0.0.1:{free_port()}/0", status=3)
    faults = {check["part"]: check["message"] for check in result.json()["checks"] if not check["ok"]}
    assert faults.keys() == {"broker", "scheduler", "workers", "cache"}
    assert "PUZZLEFARM_CACHE" in faults["cache"]
    assert PASSWORD not in result.out


def test_doctor_notices_tables_that_were_changed(farm, run):
    with farm.bank.writing() as session:
        session.exec(text("DROP INDEX ix_puzzles_id"))
    assert "ix_puzzles_id" in run("doctor", status=1).out


def test_doctor_makes_no_bank(run):
    assert "There is no bank" in run("doctor", status=1).out
    run("status", status=2)


def contents(bank):
    with bank.reading() as session:
        tables = (
            table for table in BankModel.metadata.sorted_tables if table.name not in ("workers", "proofs")
        )
        return {
            table.name: session.connection().execute(select(table).order_by(*table.primary_key)).all()
            for table in tables
        }


@pytest.mark.slow
@pytest.mark.parametrize("target_kind", ["sqlite", "postgresql"])
def test_a_restored_bank_is_whole_and_its_jobs_go_on(farm, run, target_kind, request, tmp_path):
    target = f"sqlite:///{tmp_path}/new.db"
    if target_kind == "postgresql":
        target = request.getfixturevalue("postgresql").new_database()
    farm.run("seiche", "teach-2", count=20)
    farm.reverify("seiche", max_rings=3)
    farm.reverify("seiche", max_rings=8)
    farm.add_worker("suspect")
    block_worker(farm.bank, "suspect")
    job = farm.submit("seiche", "six-fish", count=200)
    farm.start()
    farm.step()
    farm.admit(job)
    farm.scheduler.make_round()
    farm.deliver(farm.mail.pop())
    assert [row.state for row in farm.ranges()] == ["sent", "staged"]

    run("backup", "odd name?.bank")
    run("restore", "odd name?.bank", "--db", target)
    with open_bank(target) as bank:
        assert contents(bank) == contents(farm.bank)
        moved = HandFarm(bank)
        moved.add_worker("first")
        assert counts_of(moved.finish(job)) == counts_of(farm.finish(job))
        assert moved.export() == farm.export()
        assert moved.run(count=1)["job"] == job + 1
    assert run("status --json --db", target).json()["workers"][1]["state"] == "blocked"


def test_backup_and_restore_never_overwrite(farm, run, tmp_path):
    farm.run(count=5)
    run("backup first.bank")
    assert "exists already" in run("backup first.bank", status=2).err
    farm.run(count=9)
    assert "empty database" in run("restore first.bank", status=2).err
    assert len(farm.export()) == 9
    assert run("backup first.bank --force --json").json()["rows"]["puzzles"] == 9
    assert [path.name for path in tmp_path.iterdir()] == ["first.bank"]


@pytest.mark.slow
def test_a_damaged_backup_restores_nothing(farm, run, new_db, tmp_path):
    farm.run(count=500)
    run("backup whole.bank")
    whole, target = (tmp_path / "whole.bank").read_bytes(), new_db()
    (tmp_path / "cut.bank").write_bytes(whole[:-20_000])
    (tmp_path / "holed.bank").write_bytes(whole[:-60_000] + bytes(60_000))
    (tmp_path / "text.bank").write_text("no bank " * 100)
    for name in ("cut.bank", "holed.bank", "text.bank", "missing.bank"):
        assert name in run("restore", name, "--db", target, status=2).err
    assert run("restore whole.bank --json --db", target).json()["rows"]["puzzles"] == 500


@pytest.mark.slow
def test_doctor_notices_a_damaged_sqlite_file(cli, tmp_path):
    with open_bank(tmp_path / "puzzlefarm.db", create=True) as bank:
        HandFarm(bank).run(count=500)
    whole = (tmp_path / "puzzlefarm.db").read_bytes()
    (tmp_path / "puzzlefarm.db").write_bytes(whole[:-60_000] + bytes(60_000))
    assert "is damaged" in cli("doctor", status=1).out
